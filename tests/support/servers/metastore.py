"""Starts and stops metastores. A server outlives the process that starts it."""

import os
import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from support.servers.daemon import HOST, Daemon
from support.servers.database_server import DatabaseServer
from support.servers.installation import empty_database, launch_command
from support.servers.mariadb import MariaDb
from support.servers.postgresql import PostgreSql
from support.servers.releases import Release
from support.servers.site_file import write_site
from support.tools import maven
from support.tools.cache import cache_root
from support.tools.console import DevError

_HERE = Path(__file__).parent
# Old releases listen well before they answer. The log tells, whatever the transport and its security.
_STARTED = rb"Started (the new )?(metaserver|HTTPServer)"
_DATABASE_URL = "javax.jdo.option.ConnectionURL"

Database = Literal["derby", "postgresql", "mariadb"]
_DATABASE_SERVERS: Mapping[Database, type[DatabaseServer]] = {"postgresql": PostgreSql, "mariadb": MariaDb}

DERBY_OPTIONS = (
    "-Dderby.system.durability=test",
    # Racing lock requests deadlock before Hive 2.0, which retries them. Derby would take 20 s to notice each.
    "-Dderby.locks.deadlockTimeout=1",
)
# Derby compiles each statement to a Java class, and by default keeps far fewer than a metastore uses. Together these
# save a quarter to a half of a server's processor time.
_CHEAP_OPTIONS = (
    "-Dderby.language.statementCacheSize=5000",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-XX:MetaspaceSize=256m",
    "-XX:ReservedCodeCacheSize=160m",
    "-Xms256m",
    "-Xmn128m",
)


@dataclass(frozen=True)
class Options:
    """How a server differs from the stock one.

    `settings` override those of its hive-site.xml, and `hadoop_settings` are its core-site.xml. It keeps its data in
    `database`. Derby is embedded. The others get a server of their own, whose URL takes `jdbc_parameters`. Unless
    `cheap`, its JVM trades a quick start for speed.
    """

    port: int | None = None
    settings: Mapping[str, str] = field(default_factory=dict)
    hadoop_settings: Mapping[str, str] = field(default_factory=dict)
    jvm_options: Sequence[str] = ()
    libraries: Sequence[maven.Artifact] = ()
    database: Database = "derby"
    jdbc_parameters: Mapping[str, str] = field(default_factory=dict)
    cheap: bool = True


def instance_folder(instance: str) -> Path:
    """The instance `a/b` is inside the instance `a`."""
    return cache_root() / "servers" / instance


class Metastore:
    """One named instance of a release, with its own state folder."""

    def __init__(self, release: Release, instance: str = "default") -> None:
        self.release = release
        self.folder = instance_folder(instance) / release.name
        self._daemon = Daemon(f"Hive {release.version}", self.folder)
        self.database_servers = {
            name: kind(self.folder.with_name(f"{release.name}-{name}")) for name, kind in _DATABASE_SERVERS.items()
        }
        self.log = self._daemon.log

    def uri(self) -> str | None:
        """Returns None unless the server is running."""
        port = self._daemon.port()
        return f"thrift://{HOST}:{port}" if port else None

    def running_uri(self) -> str:
        return f"thrift://{HOST}:{self._daemon.running_port()}"

    def start(self, options: Options | None = None) -> bool:
        """Starts a new metastore. Returns False, and changes nothing, if one is running."""
        chosen = options or Options()
        try:
            return self._daemon.start(lambda port: self._prepare(chosen, port), _STARTED, chosen.port)
        except BaseException:
            self._stop_database()
            raise

    def database(self) -> Database:
        """Where the running server keeps its data."""
        return next((name for name, server in self.database_servers.items() if server.is_running()), "derby")

    def stop(self) -> bool:
        """Returns whether the server was running. Its folder stays until the next start."""
        was_running = self._daemon.stop()
        self._stop_database()
        return was_running

    def interrupt(self) -> None:
        """Makes a start that another thread is waiting for fail now."""
        self._daemon.kill()

    def _stop_database(self) -> None:
        for server in self.database_servers.values():
            server.stop()

    def _prepare(self, options: Options, port: int) -> list[str]:
        """Lays out the state folder and returns the server's command."""
        # A metastore that was killed has left its database running.
        self._stop_database()
        if server := self.database_servers.get(options.database):
            settings = {**server.start(self.release, options.jdbc_parameters), **options.settings}
            options = replace(options, settings=settings, libraries=(*options.libraries, server.driver))
        elif options.jdbc_parameters:
            raise DevError("JDBC parameters need a database server; Derby is embedded")
        if _DATABASE_URL not in options.settings:
            shutil.copytree(empty_database(self.release), self.folder / "database")
        for name in ("conf", "tmp", "warehouse"):
            (self.folder / name).mkdir()
        conf = self.folder / "conf"
        settings = {
            _DATABASE_URL: f"jdbc:derby:{self.folder / 'database'}",
            "hive.metastore.warehouse.dir": f"file:{self.folder / 'warehouse'}",
            **self.release.settings,
            **options.settings,
        }
        write_site(conf / "hive-site.xml", settings)
        write_site(conf / "core-site.xml", options.hadoop_settings)
        logging = ["log4j.properties", "log4j2.xml"]
        for name in logging:
            shutil.copy(_HERE / name, conf)
        # Hive before 2.0 replaces its logging set-up with this file's as it starts.
        shutil.copy(_HERE / "log4j.properties", conf / "hive-log4j.properties")
        jvm_options = [
            *DERBY_OPTIONS,
            *(_CHEAP_OPTIONS if options.cheap else ()),
            f"-Djava.io.tmpdir={self.folder / 'tmp'}",
            f"-Dlog4j.configurationFile={conf / 'log4j2.xml'}",
            *options.jvm_options,
        ]
        jars = maven.fetch("a server's further libraries", options.libraries) if options.libraries else []
        launch = launch_command(self.release, [conf, *jars], jvm_options, cheap=options.cheap)
        return [*launch, "org.apache.hadoop.hive.metastore.HiveMetaStore", "-p", str(port)]


def start_all(servers: Mapping[Metastore, Options]) -> None:
    """Starts as many at a time as there are cores. After a failure, the caller stops those that did start."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        try:
            for start in as_completed([pool.submit(server.start, options) for server, options in servers.items()]):
                start.result()
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            for server in servers:
                server.interrupt()
            raise


@contextmanager
def running(servers: Sequence[Metastore], meanwhile: Callable[[], None] = lambda: None) -> Iterator[dict[str, str]]:
    """Yields the URIs by release name, and then stops only the servers that it started.

    `meanwhile` runs while they are fetched and started.
    """
    started: list[Metastore] = []

    def start(server: Metastore) -> str:
        if server.start():
            started.append(server)
        return server.running_uri()

    try:
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            try:
                starts = pool.map(start, servers)
                meanwhile()
                uris = list(starts)
            finally:
                pool.shutdown(cancel_futures=True)
        yield {server.release.name: uri for server, uri in zip(servers, uris, strict=True)}
    finally:
        for server in started:
            server.stop()

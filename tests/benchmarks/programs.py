"""The programs that are measured, and how to talk to them."""

import json
import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path

from benchmarks import fixture
from support.servers.installation import Installation, install
from support.servers.releases import Release
from support.tools import cmake, conda, java
from support.tools.cache import cached_folder
from support.tools.console import Command, DevError

_SPARK = "pyspark=3.5"
_SOURCES = Path(__file__).with_name("java")


def native(name: str) -> Path:
    return cmake.BUILD / "bin" / name


def java_program(installation: Installation, main_class: str, cheap: bool, sources: Path = _SOURCES) -> list[str]:
    source = sources / f"{main_class}.java"
    classes = java.compiled(installation.jdk_bin, source, installation.class_path)
    return [*installation.java_command(classes, cheap=cheap), main_class]


def with_hive(
    main_class: str, *, cheap: bool = False, release: Release = fixture.RELEASE, sources: Path = _SOURCES
) -> list[str]:
    return java_program(install(release), main_class, cheap, sources)


def java_worker(release: Release) -> list[str]:
    """Hive's own client of that release, as clients/worker.hpp describes a worker."""
    hive = install(release)
    differences = java.compiled(hive.jdk_bin, _SOURCES / release.name / "Release.java", hive.class_path)
    return java_program(Installation(hive.jdk_bin, (differences, *hive.class_path)), "Worker", cheap=False)


def spark() -> Installation:
    """It has Hive 2.3 too: the compiler, Beeline and the JDBC driver."""

    def fill(folder: Path) -> None:
        conda.install("Spark 3.5", [_SPARK], folder / "prefix", dependencies=False)

    jars = sorted(cached_folder("java/spark", _SPARK, fill).glob("prefix/**/pyspark/jars/*.jar"))
    return Installation(java.jdk(fixture.RELEASE.java), tuple(jars))


def with_spark(main_class: str, *, cheap: bool = False, sources: Path = _SOURCES) -> list[str]:
    return java_program(spark(), main_class, cheap, sources)


class Child:
    """A running program that takes lines and gives lines."""

    def __init__(self, process: "subprocess.Popen[str]", name: str, log: Path) -> None:
        self.pid = process.pid
        self._process = process
        self._name = name
        self._log = log

    def read_line(self) -> str:
        assert self._process.stdout
        if line := self._process.stdout.readline():
            return str(line).rstrip("\n")
        raise self._failure()

    def ask(self, line: str) -> str:
        assert self._process.stdin
        try:
            os.write(self._process.stdin.fileno(), f"{line}\n".encode())
        except BrokenPipeError:
            raise self._failure() from None
        return self.read_line()

    def finish(self) -> list[str]:
        """Returns the rest of the output."""
        output, _ = self._process.communicate()
        if self._process.returncode != 0:
            raise self._failure()
        return output.splitlines()

    def _failure(self) -> DevError:
        status = self._process.wait()
        ending = "\n".join(self._log.read_text(errors="replace").splitlines()[-40:])
        return DevError(f"{self._name} exited with {status}\n{ending}")


@contextmanager
def started(name: str, command: Command, environment: Mapping[str, str] | None = None) -> Iterator[Child]:
    """Runs a program in an empty folder and with few variables, so that it finds none of the developer's settings."""
    with tempfile.TemporaryDirectory() as folder:
        log = Path(folder, "errors")
        variables = {"PATH": os.defpath, "HOME": folder, **(environment or {})}
        pipe = subprocess.PIPE
        with (
            log.open("w") as errors,
            subprocess.Popen(
                command, cwd=folder, env=variables, stdin=pipe, stdout=pipe, stderr=errors, text=True
            ) as process,
        ):
            try:
                yield Child(process, name, log)
            finally:
                process.kill()


@contextmanager
def replaying(uri: str, *arguments: str) -> Iterator[str]:
    """Yields the URI of a stand-in for the server; replay/main.cpp explains the arguments."""
    with started("The replay server", [native("bench_replay"), uri, *arguments]) as server:
        replayed = server.read_line()
        try:
            yield replayed
        except DevError:
            # A client fails when the server has, and only the server knows why.
            server.finish()
            raise


def delaying(uri: str, milliseconds: int) -> AbstractContextManager[Child]:
    """Starts a slow network in front of the server; delay.cpp has the lines that it gives and takes."""
    return started("The network", [native("bench_delay"), uri, str(milliseconds)])


@dataclass(frozen=True)
class Served:
    uri: str
    pid: int
    jdbc_url: str = ""
    admin_uri: str = ""


@contextmanager
def serving(
    program: Path, settings: str, environment: Mapping[str, str] | None = None, flags: Command = ()
) -> Iterator[Served]:
    """Runs `polyhive serve` on a free port of loopback, with `settings` as its TOML file."""
    with tempfile.NamedTemporaryFile("w", suffix=".toml") as file:
        print(settings, file=file, flush=True)
        options = ["--config", file.name, "--metastore-listen", "127.0.0.1:0", "--format", "json"]
        with started("polyhive serve", [program, "serve", *options, *flags], environment) as daemon:
            uris = json.loads(daemon.read_line())
            yield Served(uris["metastore"], daemon.pid, uris.get("hiveserver2", ""), uris.get("admin", ""))


def output_lines(name: str, command: Command) -> list[str]:
    with started(name, command) as child:
        return child.finish()


@dataclass(frozen=True)
class Usage:
    seconds: float
    processor_seconds: float
    peak_bytes: int
    lines: int


def usage_of(name: str, command: Command) -> Usage:
    [line] = output_lines(name, [native("bench_process"), *command])
    seconds, processor_seconds, peak_bytes, lines = line.split()
    return Usage(float(seconds), float(processor_seconds), int(peak_bytes), int(lines))

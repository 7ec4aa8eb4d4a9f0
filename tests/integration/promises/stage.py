"""The machine that the manual's examples assume, made of a scratch folder and the real test servers."""

import os
import re
import shlex
import shutil
import struct
import subprocess
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from support.tools.console import DevError, output_of
from support.tools.sanitizers import sanitizer_options

_SALES = """CREATE DATABASE sales;
CREATE TABLE sales.orders (id INT) PARTITIONED BY (day DATE, city STRING);
ALTER TABLE sales.orders ADD PARTITION (day = '2024-01-01', city = 'Oslo')"""


def _address_of(release: str) -> str:
    servers = dict(pair.split("=", 1) for pair in os.environ.get("POLYHIVE_TEST_METASTORES", "").split())
    if release not in servers:
        raise DevError(f"this needs a real Hive {release}; run the tests with ./dev test")
    return servers[release].removeprefix("thrift://")


def _keytab() -> bytes:
    """One random AES key of hive/localhost@EXAMPLE.COM, in version 2 of MIT's format."""
    names = b"".join(struct.pack(">H", len(name)) + name for name in (b"EXAMPLE.COM", b"hive", b"localhost"))
    entry = struct.pack(">H", 2) + names + struct.pack(">IIBHH", 1, 0, 1, 18, 32) + os.urandom(32)
    return b"\x05\x02" + struct.pack(">I", len(entry)) + entry


class Stage:
    """The host `new` is the real Hive 4.2. Every other is the real 2.3."""

    def __init__(self, build: Path, folder: Path) -> None:
        self.folder = folder
        self.printed: list[str] = []
        self._database = f"manual_{uuid.uuid4().hex[:12]}"
        self.environment = sanitizer_options() | {
            "HOME": str(folder),
            "KRB5_CONFIG": str(self.write("krb5.conf", "[libdefaults]\ndns_lookup_kdc = false\n")),
            "LAKE_TOKEN": "token",
            "PATH": f"{build / 'bin'}:{os.defpath}",
            "POLYHIVE_METASTORE": self.localize("thrift://old"),
        }
        (folder / "glue.db").touch()
        (folder / "build").mkdir()
        (folder / "build/release").symlink_to(build)
        shutil.copy(build / "lib/polyhive/hive-2.3.so", self._place("srv/www/modules/hive-2.3.so"))
        self._place("var/log/polyhive/audit.log")
        uris = "<property><name>hive.metastore.uris</name><value>thrift://old</value></property>"
        self.write("etc/hive/conf/hive-site.xml", f"<configuration>{uris}</configuration>")
        self.write("etc/polyhive/token-secret", os.urandom(32).hex())
        for keytab in ("etl.keytab", "etc/polyhive/hive.keytab"):
            self._place(keytab).write_bytes(_keytab())
        key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -noenc -keyout server.key"
        output_of(f"openssl req -x509 -subj /CN=localhost {key} -out server.pem".split(), folder / "etc/polyhive")
        shutil.copy(folder / "etc/polyhive/server.pem", folder / "etc/polyhive/ca.pem")

    def _place(self, name: str) -> Path:
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        return path

    def localize(self, text: str) -> str:
        """Replaces each host, port, system folder and database of an example with one that the test may use."""
        text = re.sub(r"(127\.0\.0\.1|0\.0\.0\.0):\d+", "127.0.0.1:0", text)
        text = re.sub(
            r"\b(thrift|https?)://([\w.-]+)(:\d+)?",
            lambda found: f"{found[1]}://{_address_of('4.2' if found[2] == 'new' else '2.3')}",
            text,
        )
        text = re.sub(r"\bglue:[\w-]+", "local:glue.db", text)
        text = re.sub(r"(?<![\w.])/(?=(etc|var|srv|data|opt)/)", f"{self.folder}/", text)
        return text.replace("sales", self._database)

    def write(self, name: str, text: str) -> Path:
        path = self._place(name)
        path.write_text(self.localize(text))
        return path

    def run(self, script: str, statuses: tuple[int, ...] = (0,), **variables: str) -> str:
        """Returns both outputs of a script, which stops at its first failure."""
        ran = subprocess.run(
            ["bash", "-euc", self.localize(script)],
            cwd=self.folder,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        if ran.returncode not in statuses:
            raise DevError(f"this exits with {ran.returncode}:\n{script}\n{ran.stdout}")
        return ran.stdout

    @contextmanager
    def daemon(self, command: str) -> Iterator[str]:
        """Runs a `polyhive serve` on a free port, and yields its line of addresses."""
        words = [*shlex.split(self.localize(command), comments=True), "--metastore-listen=127.0.0.1:0", "--format=json"]
        with subprocess.Popen(
            words, cwd=self.folder, env=self.environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        ) as process:
            assert process.stdout
            try:
                if addresses := process.stdout.readline():
                    self.printed.append(addresses)
                    yield addresses
            finally:
                process.terminate()
                errors = process.communicate()[1]
        if not addresses or process.returncode != 0:
            raise DevError(f"this exits with {process.returncode}:\n{command}\n{errors}")

    @contextmanager
    def sales(self) -> Iterator[None]:
        """Makes the table `sales.orders` on the old server, and at the end drops its database from both."""
        try:
            self.run(f"polyhive -m thrift://old sql -e {shlex.quote(_SALES)}")
            yield
        finally:
            for host in ("new", "old"):
                self.run(f"polyhive -m thrift://{host} sql -e 'DROP DATABASE IF EXISTS sales CASCADE'")

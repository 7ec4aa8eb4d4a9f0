"""The wheel and the tarball on glibc 2.28, against real servers."""

import json
import subprocess
from pathlib import Path

import pexpect
import pytest

from integration.packages.conftest import install_wheel
from integration.packages.old_root import OldRoot
from integration.packages.support import SECURED, secured_uri
from support.tools.console import ROOT


def _ticket(root: OldRoot, user: str) -> dict[str, str]:
    cache = f"tmp/{user}.tickets"
    subprocess.run(
        [SECURED / "kinit", "-k", "-t", SECURED / f"{user}.keytab", "-c", root.folder / cache, user], check=True
    )
    return {"KRB5CCNAME": f"/{cache}"}


def _settings(root: OldRoot, server: str, *lines: str) -> list[str]:
    root.write("/etc/polyhive.toml", "\n".join(["[metastores.it]", f'uri = "{secured_uri(server)}"', *lines]))
    return ["--config", "/etc/polyhive.toml", "-m", "it"]


def test_every_module_is_there_and_works(root: OldRoot, program: Path) -> None:
    names = {module["name"] for module in json.loads(root.output_of(program, "modules", "--format=json"))}
    assert names == {module.stem for module in (ROOT / "build/portable/lib/polyhive").glob("*.so")}
    assert {"hive-0.12", "hive-4.2", "local", "glue"} < names
    for module in sorted(name for name in names if name.startswith("hive-")):
        site = ["--hive-site", SECURED / "conf/tls", "--hive-version", module]
        assert "default" in root.output_of(program, *site, "databases").split()
    script = (
        "CREATE TABLE t (a DOUBLE) PARTITIONED BY (k FLOAT); ALTER TABLE t ADD PARTITION (k = 1.5); SHOW PARTITIONS t"
    )
    root.write("/tmp/script.sql", script.encode("utf-16"))
    assert "k=1.5" in root.output_of(program, "-m", "local:lake.db", "sql", "-f", "script.sql")


@pytest.mark.parametrize("server", ["kerberos", "kerberos-old"])
def test_a_ticket_and_the_site_files_are_enough(root: OldRoot, program: Path, server: str) -> None:
    site = str(SECURED / "conf" / server)
    assert "unauthenticated" in root.run(program, "databases", HIVE_CONF_DIR=site).stderr
    assert "default" in root.output_of(program, "databases", HIVE_CONF_DIR=site, **_ticket(root, "alice")).split()


@pytest.mark.parametrize("level", ["authentication", "integrity", "privacy"])
def test_a_keytab_gets_a_token_that_logs_in(root: OldRoot, program: Path, level: str) -> None:
    protection = f'security.protection = "{level}"'
    keytab = ['security.authentication = "kerberos"', f'security.keytab = "{SECURED / "alice.keytab"}"']
    call = ["call", "get_delegation_token", '{"owner": "alice"}', "--format=json"]
    token = root.output_of(program, *_settings(root, "kerberos", *keytab, protection), *call).strip()
    for isolation in ("library", "process"):
        by_token = ['security.authentication = "token"', f"security.token = {token}", f'isolation = "{isolation}"']
        assert "default" in root.output_of(program, *_settings(root, "kerberos", *by_token, protection), "databases")


@pytest.mark.parametrize("bundle", ["/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/certs/ca-certificates.crt"])
def test_tls_trusts_the_systems_certificates(root: OldRoot, program: Path, bundle: str) -> None:
    settings = _settings(root, "tls", "tls.enabled = true", 'transport = { framed = true, protocol = "compact" }')
    assert "certificate" in root.run(program, *settings, "databases").stderr
    root.write(bundle, (SECURED / "ca.pem").read_text())
    assert "default" in root.output_of(program, *settings, "databases").split()
    assert "certificate" in root.run(program, *settings, "databases", SSL_CERT_FILE="/dev/null").stderr


def test_the_daemon_issues_tokens_and_takes_them(root: OldRoot, program: Path) -> None:
    root.write(
        "/etc/daemon.toml",
        f"""[server.security]
        authentication = "kerberos"
        keytab = "{SECURED / "hive.keytab"}"
        token_secret = "{"x" * 32}"
        """,
    )
    root.write("/tmp/lake.db", "")
    serve = ["serve", "--config=/etc/daemon.toml", "-m", "local:lake.db", "--metastore-listen=127.0.0.1:0"]
    with subprocess.Popen(root.command(program, *serve, "--format=json"), stdout=subprocess.PIPE, text=True) as daemon:
        try:
            assert daemon.stdout
            uri = json.loads(daemon.stdout.readline())["metastore"].replace("127.0.0.1", "localhost")

            def call(security: str, *words: str) -> str:
                root.write("/etc/client.toml", f'[metastores.it]\nuri = "{uri}"\nsecurity = {{ {security} }}')
                return root.output_of(program, "--config=/etc/client.toml", "-m", "it", *words, **_ticket(root, "bob"))

            token = call(
                'authentication = "kerberos"', "call", "get_delegation_token", '{"owner": "bob"}', "--format=json"
            )
            assert call(f'authentication = "token", token = {token.strip()}', "databases").split()[-1] == "default"
        finally:
            daemon.terminate()


def test_the_shell_finds_the_systems_terminals(root: OldRoot, program: Path) -> None:
    root.write("/usr/share/terminfo/x/xterm", Path("/lib/terminfo/x/xterm").read_bytes())
    root.write("/tmp/lake.db", "")
    first, *others = root.command(program, "-m", "local:lake.db", "sql", TERM="xterm")
    shell = pexpect.spawn(first, others, encoding="utf-8")
    shell.expect("> ")
    assert "term" not in shell.before
    shell.send("SHO\t DATABASES;\r")
    shell.expect_exact("\ndefault\r\n")
    shell.close()


@pytest.mark.parametrize("release", ["3.11", "3.12", "3.13", "3.14"])
def test_each_python_logs_in_beside_its_own_openssl(root: OldRoot, release: str) -> None:
    script = """if True:
        import ssl, polyhive
        ssl.create_default_context()
        client = polyhive.Client()
        try:
            client.get_table("default", "absent")
        except polyhive.errors.NotFoundError:
            print(client.get_database("default").name)
    """
    python = install_wheel(root, release) / "python"
    site = str(SECURED / "conf/kerberos-old")
    assert root.output_of(python, "-c", script, HIVE_CONF_DIR=site, **_ticket(root, "alice")) == "default\n"

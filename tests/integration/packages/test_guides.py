"""Follows the manual from the packages, outside the checkout."""

import os
import re
import shutil
import subprocess
import uuid
from pathlib import Path

import pytest

from dev.package.command import DIST
from integration.packages.support import SECURED, TARBALL, secured_uri
from support.tools import duckdb
from support.tools.console import ROOT, output_of


def _commands(page: str) -> list[str]:
    return re.findall(r"(?ms)^```sh\n(.*?)^```", (ROOT / "docs" / page).read_text())


def _shell(script: str, folder: Path, **variables: str) -> str:
    environment = {"PATH": os.defpath, "HOME": str(folder), **variables}
    ran = subprocess.run(["bash", "-euc", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


@pytest.fixture
def tree(tmp_path: Path) -> Path:
    output_of(["tar", "xf", TARBALL, "-C", tmp_path])
    return tmp_path / TARBALL.name.removesuffix(".tar.gz")


def test_the_guide_to_embedding(tmp_path: Path) -> None:
    shutil.copy(TARBALL, tmp_path)
    printed = _shell("".join(_commands("guides/embed-in-an-engine.md")), tmp_path).splitlines()
    assert printed[-4:-2] == ["id int", "day date"]
    assert printed[-2].endswith("/orders/day=2024-01-02/rows.txt")
    assert printed[-1] == "still to apply: id > 3"


def test_the_guide_to_a_vendors_build(tmp_path: Path) -> None:
    shutil.copy(TARBALL, tmp_path)
    uri = dict(pair.split("=") for pair in os.environ["POLYHIVE_TEST_METASTORES"].split())["2.3"]
    database = f"guide_{uuid.uuid4().hex[:12]}"
    *steps, own_call = _commands("guides/load-a-vendor-build.md")
    sql = "polyhive -m thrift://metastore:9083 sql -e"
    table = f"""{sql} "CREATE DATABASE sales; CREATE TABLE sales.orders (id INT) PARTITIONED BY (city STRING);
        ALTER TABLE sales.orders ADD PARTITION (city = 'Oslo') PARTITION (city = 'Rome')"
        trap '{sql} "DROP DATABASE sales CASCADE"' EXIT
    """
    script = "".join([*steps, table, own_call]).replace("thrift://metastore:9083", uri).replace("sales", database)
    printed = _shell(script, tmp_path)
    assert re.findall(r"(?m)(\S+) +indexes +(\w+)", printed) == [("hive-2.3", "works"), ("acme-2.3", "unsupported")]
    assert printed.split()[-1] == "1"


def test_duckdbs_shell_loads_the_extension_from_its_archive(tmp_path: Path) -> None:
    shutil.copy(next(DIST.glob("*duckdb*")), tmp_path)
    queries = re.findall(r"(?ms)^```sql\n(.*?)^```", (ROOT / "docs/guides/tables-from-duckdb.md").read_text())
    (tmp_path / "guide.sql").write_text("".join(queries) + "FROM lake.sales.absent;")
    script = f"{_commands('reference/duckdb.md')[0].strip()} -csv -noheader <guide.sql 2>&1 || true"
    printed = _shell(script, tmp_path, PATH=f"{duckdb.shell().parent}:{os.defpath}")
    assert printed.startswith("2,24.25\n24.25\nCatalog Error")


def test_a_c_program_of_the_last_release_runs_on_the_tarball(tree: Path, tmp_path: Path) -> None:
    caller = ROOT / "tests/integration/embedding/frozen_caller"
    headers = [f"-I{caller}", f"-I{ROOT}/tests/unit/loader/modules/frozen_abi_1"]
    output_of(["cc", caller / "caller.c", *headers, f"-L{tree}/lib", "-lpolyhive", f"-Wl,-rpath,{tree}/lib"], tmp_path)
    _shell("mkdir data && ./a.out data", tmp_path)


def test_an_engine_keeps_its_own_openssl_and_kerberos(tree: Path, tmp_path: Path) -> None:
    """The system's are older than the bundled ones, and would be used for only some of their symbols."""
    security = f'authentication = "kerberos", keytab = "{SECURED / "alice.keytab"}"'
    (tmp_path / "config.toml").write_text(
        f'[metastores.it]\nuri = "{secured_uri("kerberos")}"\nsecurity = {{{security}}}'
    )
    variables = {"LD_PRELOAD": "libcrypto.so.3:libkrb5.so.3:libsasl2.so.2", "KRB5_CONFIG": str(SECURED / "krb5.conf")}
    listing = f"{tree}/bin/polyhive databases"
    script = f"{listing} --config config.toml -m it; {listing} --hive-site {SECURED}/conf/tls"
    assert _shell(script, tmp_path, **variables).split().count("default") == 2

"""DuckDB's shell, on servers that the package's few modules do not reach. It runs under `support.secured` and `s3`."""

import os
import re
import signal
import subprocess
import uuid
from contextlib import closing
from pathlib import Path

import pytest

from integration.duckdb_extension.support import Lake, build, in_shell, shell_command
from integration.python.forwarder import Forwarder
from integration.python.support import uri_of
from support.s3 import minio
from support.tools.console import ROOT


@pytest.mark.parametrize("page", ["README.md", "docs/reference/duckdb.md"])
def test_the_manuals_queries_join_tables_of_hive_1_and_4(page: str, tmp_path: Path) -> None:
    name = f"duck_{uuid.uuid4().hex[:12]}"
    (tmp_path / "polyhive").mkdir()
    (tmp_path / "polyhive/config.toml").write_text(f'[metastores.prod]\nuri = "{uri_of("4.2")}"\n')
    both = f"ATTACH '{uri_of('1.2')}' AS old (TYPE polyhive); ATTACH '{uri_of('4.2')}' AS new (TYPE polyhive);"
    script = "".join(re.findall(r"(?ms)^```sql\n(.*?)^```", (ROOT / page).read_text()))
    script = script.replace("thrift://old:9083", uri_of("1.2")).replace("thrift://new:9083", uri_of("4.2"))
    in_shell(
        f"""{both} CREATE SCHEMA old.{name}; CREATE SCHEMA new.{name};
        CREATE TABLE old.{name}.orders PARTITIONED BY (day) AS FROM (VALUES (1, 5, DATE '2023-12-31'),
            (1, 7, DATE '2024-01-01'), (1, 2, DATE '2024-01-02'), (2, 1, DATE '2024-01-02')) AS t(shop, total, day);
        CREATE TABLE new.{name}.shops AS SELECT 1 AS shop, 'Oslo' AS city"""
    )
    try:
        assert in_shell(script.replace("sales", name), XDG_CONFIG_HOME=str(tmp_path))[0] == "Oslo,9"
    finally:
        in_shell(f"{both} DROP SCHEMA old.{name} CASCADE; DROP SCHEMA new.{name} CASCADE")


def test_a_ticket_and_the_site_files_reach_a_kerberized_metastore(tmp_path: Path) -> None:
    files = Path(os.environ["POLYHIVE_TEST_SECURED"])
    variables = {"KRB5CCNAME": str(tmp_path / "tickets"), "HIVE_CONF_DIR": str(files / "conf/kerberos-old")}
    attach = "ATTACH '' AS lake (TYPE polyhive);"
    refused = subprocess.run(shell_command(attach), env=os.environ | variables, capture_output=True, text=True)
    assert re.search("Permission Error: .*unauthenticated", refused.stderr)

    subprocess.run(
        [files / "kinit", "-k", "-t", files / "alice.keytab", "alice"], env=os.environ | variables, check=True
    )
    table = f"lake.default.duck_{uuid.uuid4().hex[:12]}"
    in_shell(f"{attach} CREATE TABLE {table} AS SELECT 7 AS id", **variables)
    assert in_shell(f"{attach} FROM {table}; DROP TABLE {table}", **variables) == ["7"]


def test_tables_on_s3_are_written_and_read_with_the_metastores_settings(tmp_path: Path) -> None:
    endpoint = os.environ["POLYHIVE_TEST_S3"]
    settings = ", ".join(
        f""""storage.settings.{key}" '{value}'""" for key, value in minio.storage_settings(endpoint).items()
    )
    attach = f"ATTACH 'local:{tmp_path}/store' AS lake (TYPE polyhive, {settings});"
    query = "SELECT range AS id, md5(range::VARCHAR) AS hash, ['a b', 'c+%'][range % 2 + 1] AS k FROM range(300000)"
    in_shell(f"{attach} CREATE TABLE lake.t PARTITIONED BY (k) WITH (location = 's3a://{minio.BUCKET}/t') AS {query}")
    assert in_shell(f"{attach} SELECT count(*) FROM (FROM lake.t INTERSECT ALL {query})") == ["300000"]


def test_ctrl_c_ends_a_call(lake: Lake) -> None:
    with closing(Forwarder(lake.uri)) as forwarder:
        forwarder.withhold("get_table")
        script = f"ATTACH '{forwarder.uri}' AS lake (TYPE polyhive); FROM lake.{lake.database}.t"
        with subprocess.Popen(shell_command(script)) as shell:
            assert forwarder.has_withheld.wait(60)
            shell.send_signal(signal.SIGINT)
            assert shell.wait(60) == 1  # The call's own time limit is longer, and the signal would give -2.


def test_the_extension_exports_only_its_entry() -> None:
    command = ["nm", "--dynamic", "--defined-only", "--just-symbols", f"{build()}/lib/polyhive.duckdb_extension"]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout == "polyhive_duckdb_cpp_init\n"

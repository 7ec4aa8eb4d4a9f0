"""An old and a current Trino, with its Hive and Iceberg catalogs."""

import json
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

import pytest
from pyarrow import fs

from integration.clients.conversation import audited_daemon
from integration.clients.engines import Failure, Outcome, Statement, require_same_metadata
from integration.clients.support import call, polyhive, real_server, serving, sql
from integration.clients.trino_runs import check, properties_for, server_for_trino
from integration.clients.trino_scripts import OWNER, SCRIPTS, Script
from support.s3 import minio
from support.trino.installation import RELEASES
from support.trino.server import Trino, running
from support.trino.session import Session


@pytest.fixture(scope="module", params=RELEASES)
def trino(request: pytest.FixtureRequest) -> Iterator[Trino]:
    with running(RELEASES[request.param]) as server:
        yield server


@pytest.fixture(scope="module")
def hive_3_1() -> Iterator[str]:
    with server_for_trino("3.1") as uri:
        yield uri


@pytest.fixture(scope="module")
def hive_4_2() -> Iterator[str]:
    with server_for_trino("4.2") as uri:
        yield uri


@pytest.mark.parametrize("name", SCRIPTS)
def test_trino_does_on_3_1_what_it_does_directly(
    trino: Trino, hive_3_1: str, name: str, database: str, tmp_path: Path
) -> None:
    server, script = hive_3_1, SCRIPTS[name]
    check(trino, server, script, f"{database}_a", tmp_path)
    with audited_daemon(server, tmp_path) as daemon:
        check(trino, daemon.uri, script, f"{database}_b", tmp_path)
    assert "create_table" in daemon.answered()
    # A data file holds the id of its query, compressed.
    require_same_metadata(server, f"{database}_a", f"{database}_b", ["totalSize"])


@pytest.mark.parametrize("name", ["hive", "iceberg", "roles"])
def test_trino_works_on_4_2(trino: Trino, hive_4_2: str, name: str, database: str, tmp_path: Path) -> None:
    with serving(hive_4_2) as daemon:
        check(trino, daemon.uri, SCRIPTS[name], database, tmp_path)


def test_trinos_hive_tables_work_on_4_2_directly(trino: Trino, hive_4_2: str, database: str, tmp_path: Path) -> None:
    check(trino, hive_4_2, SCRIPTS["hive"], database, tmp_path)


def test_4_2_lets_trino_create_no_acid_table_either_way(trino: Trino, database: str, tmp_path: Path) -> None:
    server = real_server("4.2")
    sql(server, f"CREATE DATABASE {database}")
    create = Statement("CREATE TABLE t (id int) WITH (transactional = true)", Failure("Processor has no capabilities"))
    with serving(server) as daemon:
        for uri in (server, daemon.uri):
            check(trino, uri, Script("hive", {}, lambda _: [create]), database, tmp_path)


def test_trino_keeps_iceberg_tables_and_views_in_a_file(trino: Trino, database: str, tmp_path: Path) -> None:
    with serving(f"local:{tmp_path}/store.db") as daemon:
        check(trino, daemon.uri, SCRIPTS["iceberg"], database, tmp_path)


def test_a_file_is_a_whole_metastore_for_trino_on_s3(trino: Trino, tmp_path: Path) -> None:
    if not trino.release.needs_s3:
        pytest.skip("this release would reach S3 through Hadoop, with other properties")
    uri, home = f"local:{tmp_path}/store.db", f"{minio.BUCKET}/warehouse/sales"
    with ExitStack() as stack:
        endpoint = stack.enter_context(minio.running("trino-s3"))
        settings = {**minio.storage_settings(endpoint), "s3.deletable_roots": f"s3://{minio.BUCKET}/warehouse"}
        more = f'storage.journal = "{tmp_path}/journal"\n[metastores.main.storage.settings]\n'
        more += "".join(f'"{key}" = "{value}"\n' for key, value in settings.items())
        (tmp_path / "config.toml").write_text(f'[metastores.main]\nuri = "{uri}"\n{more}')
        daemon = stack.enter_context(serving(uri, more))
        catalog = stack.enter_context(trino.catalog("hive", daemon.uri, properties_for(endpoint)))
        session = Session(trino.port, OWNER, catalog, "sales")
        store = fs.S3FileSystem(
            access_key=minio.KEY, secret_key=minio.SECRET, region=minio.REGION, endpoint_override=endpoint
        )

        def ours(*words: str) -> str:
            done = polyhive("main", "--config", str(tmp_path / "config.toml"), *words)
            assert done.returncode == 0, done.stderr
            return done.stdout

        def stored() -> set[tuple[str, int]]:
            found = store.get_file_info(fs.FileSelector(home, recursive=True, allow_not_found=True))
            return {(f"s3://{each.path}", each.size) for each in found if each.is_file}

        session.rows(f"CREATE SCHEMA sales WITH (location = 's3://{home}')")
        session.rows("CREATE TABLE t (id int, city varchar) WITH (format = 'TEXTFILE', partitioned_by = ARRAY['city'])")
        session.rows("INSERT INTO t VALUES (1, 'Sao Paulo'), (2, 'a=b+c%d/e'), (3, 'oslo')")
        (tmp_path / "rows.txt").write_text("4\n5\n")
        load = f"LOAD DATA LOCAL INPATH '{tmp_path}/rows.txt' OVERWRITE INTO TABLE sales.t PARTITION"
        ours("sql", "-e", f"{load} (city = 'oslo'); {load} (city = 'x + 1%')")
        assert session.rows("SELECT city, sum(id) FROM t GROUP BY 1 ORDER BY 1") == [
            ["Sao Paulo", 1],
            ["a=b+c%d/e", 2],
            ["oslo", 9],
            ["x + 1%", 9],
        ]
        planned = {(each["path"], each["size"]) for each in json.loads(ours("files", "sales.t"))}
        assert planned == stored() == {tuple(row) for row in session.rows('SELECT "$path", "$file_size" FROM t')}
        session.rows("DELETE FROM t WHERE city = 'oslo'")
        assert stored() == {each for each in planned if "city=oslo" not in each[0]}
        session.rows("DROP TABLE t")
        assert stored() == set()


def test_a_view_of_trinos_shows_its_query_and_columns(trino: Trino, database: str, tmp_path: Path) -> None:
    server = real_server("2.3")
    sql(server, f"CREATE DATABASE {database}")
    create = Statement("CREATE VIEW v AS SELECT 1 AS n, CAST(ROW('a') AS ROW(b varchar)) AS r")
    check(trino, server, Script("hive", {}, lambda _: [create]), database, tmp_path)
    scan = call(server, "get_scan_info", database=database, table="v")
    assert [(column["name"], column["type"]) for column in scan["columns"]] == [("n", "int"), ("r", "struct<b:string>")]
    assert "ROW ('a')" in polyhive(server, "sql", "-e", f"SHOW CREATE TABLE {database}.v").stdout


def test_trino_inserts_beside_timestamp_statistics_only_in_their_old_form(
    trino: Trino, database: str, tmp_path: Path
) -> None:
    server = real_server("4.2")
    sql(server, f"CREATE DATABASE {database}; CREATE EXTERNAL TABLE {database}.t (seen TIMESTAMP) STORED AS ORC")
    bound = {"seconds_since_epoch": 86400}
    figures = {"timestamp": {"low": bound, "high": bound, "null_count": 0, "distinct_count": 1}}
    statistics = {"columns": [{"column": "seen", "type": "timestamp", "data": figures}]}
    call(server, "set_table_statistics", database=database, table="t", statistics=statistics)

    def inserting(expected: Outcome) -> Script:
        insert = Statement("INSERT INTO t VALUES TIMESTAMP '2024-01-01 10:00:00'", expected)
        return Script("hive", SCRIPTS["hive"].properties, lambda _: [insert])

    check(trino, server, inserting(Failure("Invalid column statistics data")), database, tmp_path)
    with serving(server, "old_timestamp_statistics = true") as daemon:
        check(trino, daemon.uri, inserting(["1"]), database, tmp_path)

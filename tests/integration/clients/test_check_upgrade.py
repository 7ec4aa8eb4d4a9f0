"""`polyhive check-upgrade` between real servers. test_move.py has it with real engines."""

import base64
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pytest
from hive_metastore import ThriftHiveMetastore, ttypes
from thrift.protocol.TBinaryProtocol import TBinaryProtocol
from thrift.Thrift import TMessageType, TType
from thrift.transport.TTransport import TMemoryBuffer

from integration.clients.support import call, real_server, recording, sql, thrift_client
from integration.clients.tap import tapped
from integration.clients.upgrades import check_upgrade, rows_of, run

_HEADING = '{"format":"polyhive-recording","version":1}\n'


@pytest.fixture
def copied(database: str) -> tuple[str, str, str]:
    """A database on 2.3 and its copy on 4.2, as the first arguments of a command."""
    a, b = real_server("2.3"), real_server("4.2")
    sql(
        a,
        f"CREATE DATABASE {database}; USE {database}; CREATE TABLE plain (id INT, seen TIMESTAMP);"
        " CREATE TABLE orders (id INT) PARTITIONED BY (city STRING) STORED AS PARQUET;"
        " ALTER TABLE orders ADD PARTITION (city = 'Oslo') PARTITION (city = 'a/b')",
    )
    rows_of("copy", a, b, database)
    return a, b, database


def _record(server: str, file: Path, **by_user: Callable[[Any], object]) -> Path:
    with recording(server, file) as daemon:
        for user, action in by_user.items():
            with thrift_client(daemon.uri) as client:
                client.set_ugi(user, [])
                action(client)
    return file


def test_the_profiles_say_what_real_engines_do_on_4_2(copied: tuple[str, str, str]) -> None:
    check = check_upgrade(*copied)
    # The other tests in this folder show each of these with the engine itself.
    assert check.verdicts() == {
        **dict.fromkeys(("flink-hive-2.3", "iceberg-java", "pyiceberg", "spark-3.5", "spark-4"), "needs_daemon"),
        **dict.fromkeys(("flink-hive-3.1", "trino-434", "trino-476"), "works"),
        "hive-3.1": "fails",
    }
    get_table = check.methods("spark-3.5")["get_table"]
    assert (get_table["verdict"], get_table["tried"]) == ("needs_daemon", 2)
    assert "Invalid method name: 'get_table'" in get_table["reason"]
    assert check.methods("hive-3.1")["drop_partitions_req"]["verdict"] == "fails"
    assert not check.found("blocking", "worth_a_look")
    assert (check.report["verdict"], check.status) == ("fails", 3)

    chosen = check_upgrade(*copied, "--client", "trino-476")
    assert (chosen.report["verdict"], chosen.status) == ("works", 0)


def test_each_recorded_user_gets_a_verdict_and_only_reads_are_sent(
    copied: tuple[str, str, str], tmp_path: Path
) -> None:
    a, b, database = copied

    def modern(client: Any) -> None:
        client.get_all_databases()
        client.get_partitions_by_names(database, "orders", ["city=Oslo"])
        client.alter_table(database, "plain", client.get_table_req(ttypes.GetTableRequest(database, "plain")).table)
        client.get_open_txns()

    file = _record(
        a,
        tmp_path / "calls.jsonl",
        modern=modern,
        old=lambda client: client.get_table(database, "orders"),
        writer=lambda client: client.create_function(ttypes.Function("f", database, "F", "ana", 1, 0, 1, [])),
    )
    rows_of("copy", a, b, database, "--mirror")
    heard: list[str] = []
    with tapped(b, (), heard) as uri:
        check = check_upgrade(a, uri, database, "--calls", file, "--jobs", "2", "--rate", "500")
    assert check.verdicts() == {"modern": "works", "old": "needs_daemon", "writer": "unknown"}
    assert check.methods("old")["get_table"]["example"] == f"get_table({database}.orders)"
    assert check.methods("modern")["alter_table"]["tried"] == 0
    assert "get_table" in heard
    assert not {"alter_table", "create_function", "get_open_txns"} & set(heard)

    sql(b, f"ALTER TABLE {database}.plain SET TBLPROPERTIES ('team' = 'sales')")
    assert check_upgrade(a, b, database, "--calls", file).verdicts()["modern"] == "works"
    sql(b, f"ALTER TABLE {database}.orders PARTITION (city = 'Oslo') SET LOCATION '{tmp_path}'")
    moved = check_upgrade(a, b, database, "--calls", file)
    assert moved.verdicts()["modern"] == "fails"
    assert "sd/location" in moved.methods("modern")["get_partitions_by_names"]["reason"]


def _add_index(server: str, database: str, folder: Path) -> None:
    """Adds the index `by_id` of the table `plain`. The generated client is too new to have this method."""
    with thrift_client(server) as client:
        held, out = client.get_table(database, "plain"), client._oprot
        held.tableName, held.tableType, held.sd.location = "by_id", "INDEX_TABLE", str(folder)
        out.writeMessageBegin("add_index", TMessageType.CALL, 0)
        out.writeFieldBegin("", TType.STRUCT, 1)
        for number, text in {1: "by_id", 2: "org.example.Handler", 3: database, 4: "plain", 7: "by_id"}.items():
            out.writeFieldBegin("", TType.STRING, number)
            out.writeString(text)
        for number, value in ((8, held.sd), (2, held)):  # The last field of the index, and the second argument.
            out.writeFieldBegin("", TType.STRUCT, number)
            value.write(out)
            out.writeFieldStop()
        out.trans.flush()
        out.readMessageBegin()
        out.skip(TType.STRUCT)


def test_known_traps_are_named(copied: tuple[str, str, str], tmp_path: Path) -> None:
    a, b, database = copied
    seconds = {"integer": {"low": 0, "high": 86400, "null_count": 0, "distinct_count": 2}}
    columns = [{"column": "seen", "type": "timestamp", "data": seconds}]
    call(a, "set_table_statistics", database=database, table="plain", statistics={"columns": columns})
    sql(
        a,
        f"USE {database}; CREATE TABLE ledger (id INT) CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC"
        " TBLPROPERTIES ('transactional' = 'true'); CREATE TABLE stock (id INT);"
        " CREATE TABLE events (id INT) TBLPROPERTIES ('table_type' = 'ICEBERG', 'metadata_location' = 'file:/m.json')",
    )
    _add_index(a, database, tmp_path)
    rows_of("copy", a, b, f"{database}.stock", "--take-ownership")
    rows_of("copy", a, b, database, "--mirror", status=3)
    sql(a, f"CREATE TABLE {database}.late (id INT) COMMENT '订单表'")

    check = check_upgrade(a, b, database, "--client", "trino-434")
    assert check.found("blocking") == {("damaged_text", "late")}
    assert check.found("worth_a_look") == {("timestamp_statistics", "plain")}
    assert check.found("expected") >= {
        *(("acid_table", "ledger"), ("index", "by_id"), ("table_format", "events")),
        *(("translated_table", "stock"), ("set_by_copy", "orders")),
    }
    assert check.verdicts() == {"trino-434": "needs_daemon"}
    assert "timestampStats" in check.methods("trino-434")["get_table_statistics_req"]["reason"]
    # Derby keeps all text, which the checks that write can show.
    assert check_upgrade(a, b, database, "--client", "pyiceberg", "--write").found("blocking") == {("missing", "late")}
    sql(a, f"DROP TABLE {database}.plain")  # Hive's own cascade trips over the table of an index.


def test_the_terminal_shows_a_summary_in_which_names_stay_text(copied: tuple[str, str, str], tmp_path: Path) -> None:
    file = _record(copied[0], tmp_path / "calls.jsonl", eve=lambda client: client.get_table(copied[2], "plain"))
    file.write_text(file.read_text().replace('"eve"', json.dumps("eve\x1b[2J")))
    done = run("check-upgrade", *copied, "--calls", file)
    assert "eve\\x1b[2J  needs_daemon  get_table(" in done.stdout
    assert "needs_daemon: Of 1 client, 1 needs the daemon. Findings: 0 blocking, 0 worth a look" in done.stdout
    assert done.returncode == 3


def _line_with(send: Callable[[Any], object]) -> str:
    protocol = TBinaryProtocol(TMemoryBuffer())
    send(ThriftHiveMetastore.Client(protocol))
    return json.dumps({"method": "get_database", "request": base64.b64encode(protocol.trans.getvalue()).decode()})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        (_HEADING, "has no calls"),
        (_HEADING + '{"method":"get_ta', "line 2: it is not a line of a recording, or is cut short"),
        (_HEADING + '{"method":7}', "line 2: "),
        (_HEADING + _line_with(lambda client: client.send_drop_database("d", True, True)), "is not a read"),
    ],
)
def test_a_bad_recording_is_refused_before_anything_is_sent(text: str, cause: str, tmp_path: Path) -> None:
    (tmp_path / "calls.jsonl").write_text(text)
    done = run("check-upgrade", f"local:{tmp_path}/a.db", f"local:{tmp_path}/b.db", "--calls", tmp_path / "calls.jsonl")
    assert cause in done.stderr
    assert done.returncode == 2


def test_the_calls_that_several_recordings_missed_add_up(tmp_path: Path) -> None:
    heading = '{"format":"polyhive-recording","version":1,"missed":2}\n'
    one = heading + _line_with(lambda client: client.send_get_database("default")) + "\n"
    (tmp_path / "joined").write_text(one * 2)
    (tmp_path / "single").write_text(one)
    server = real_server("2.3")
    check = check_upgrade(server, server, "default", "--calls", tmp_path / "joined", "--calls", tmp_path / "single")
    assert "no room for 6 calls" in str(check.report["findings"])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_recordings_may_be_joined_and_saved_by_an_editor(encoding: str, tmp_path: Path) -> None:
    one = _HEADING + _line_with(lambda client: client.send_get_database("default")) + "\n\n"
    (tmp_path / "calls.jsonl").write_text(one * 2, encoding=encoding, newline="\r\n")
    server = real_server("2.3")
    check = check_upgrade(server, server, "default", "--calls", tmp_path / "calls.jsonl")
    assert (check.report["verdict"], check.methods("")["get_database"]["calls"]) == ("works", 2)

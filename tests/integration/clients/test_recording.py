"""`polyhive serve --record`, with a real Thrift client."""

import base64
import json
import os
import stat
import subprocess
from contextlib import suppress
from pathlib import Path
from typing import Any

import pytest
from hive_metastore import ttypes
from thrift.Thrift import TException

from integration.clients.support import eventually, real_server, recording, sql, thrift_client

_SECRET = "s3cr3t-value"


def _calls(file: Path) -> list[Any]:
    heading, *calls = map(json.loads, file.read_text().splitlines())
    assert heading == {"format": "polyhive-recording", "version": 1, "missed": 0}
    return calls


def _refusal(uri: str, file: Path) -> str:
    words = ["serve", "-m", uri, "--metastore-listen", "127.0.0.1:0", "--record", str(file)]
    done = subprocess.run([os.environ["POLYHIVE_TEST_PROGRAM"], *words], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    return done.stderr


def test_a_recording_folds_repeats_and_holds_no_secret(database: str, tmp_path: Path) -> None:
    server, file = real_server("2.3"), tmp_path / "calls.jsonl"
    sql(server, f"CREATE DATABASE {database}; CREATE TABLE {database}.t (id INT)")
    context = ttypes.EnvironmentContext({"password": _SECRET})
    with recording(server, file) as daemon, thrift_client(daemon.uri) as client:
        client.set_ugi("ana", ["staff"])
        for _ in range(3):
            table = client.get_table_req(ttypes.GetTableRequest(database, "t")).table
        table.parameters["jdbc.password"] = _SECRET
        client.alter_table(database, "t", table)
        client.get_fields_with_environment_context(database, "t", context)
        client.get_config_value("hive.some.password", _SECRET)
        client.get_table_names_by_filter(database, f'hive_filter_field_params__key LIKE "{_SECRET}"', -1)
        client.get_table_req(ttypes.GetTableRequest(database, "t", validWriteIdList=f"{database}.t:1:1::"))
        with suppress(TException):
            client.renew_delegation_token(_SECRET)
        client.get_open_txns()

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    calls = _calls(file)
    [kept] = [call for call in calls if "request" in call]
    assert _SECRET.encode() not in base64.b64decode(kept.pop("request"))
    assert kept == {
        "user": "ana",
        "groups": ["staff"],
        "addresses": ["127.0.0.1"],
        "method": "get_table_req",
        "count": 3,
    }
    assert _SECRET not in file.read_text()
    assert len(calls) == 9
    assert "Table.parameters" in next(call for call in calls if call["method"] == "alter_table")["fields"]


def test_a_recording_is_written_while_the_daemon_runs_and_is_continued_by_the_next(tmp_path: Path) -> None:
    uri, file = f"local:{tmp_path}/store.db", tmp_path / "calls.jsonl"
    for count in (1, 2):
        with recording(uri, file) as daemon, thrift_client(daemon.uri) as client:
            client.get_all_databases()
            if count == 1:
                eventually(lambda: bool(_calls(file)))
                assert "another daemon records to" in _refusal(uri, file)
        assert [(call["method"], call["count"]) for call in _calls(file)] == [("get_all_databases", count)]


def test_a_recording_of_format_1_is_continued_with_all_that_it_holds(tmp_path: Path) -> None:
    # Every later build must read this file, so it is never edited.
    stored = Path(__file__).with_name("recording_format_1.jsonl").read_text()
    file = tmp_path / "calls.jsonl"
    file.write_text(stored)
    with recording(f"local:{tmp_path}/store.db", file) as daemon, thrift_client(daemon.uri) as client:
        client.get_all_databases()
    kept = [line for line in file.read_text().splitlines() if json.loads(line).get("method") != "get_all_databases"]
    assert sorted(kept) == sorted(stored.splitlines())
    assert len(file.read_text().splitlines()) == len(kept) + 1


def test_further_reads_of_one_shape_are_only_counted(tmp_path: Path) -> None:
    file = tmp_path / "calls.jsonl"
    with recording(f"local:{tmp_path}/store.db", file) as daemon, thrift_client(daemon.uri) as client:
        for number in range(1200):
            client.get_databases(f"pattern{number}")
    assert len(_calls(file)) == 1000
    assert sum(call["count"] for call in _calls(file)) == 1200


def test_calls_go_on_when_the_file_cannot_be_written(tmp_path: Path) -> None:
    folder = tmp_path / "gone"
    folder.mkdir()
    with recording(f"local:{tmp_path}/store.db", folder / "calls.jsonl") as daemon, thrift_client(daemon.uri) as client:
        folder.rename(tmp_path / "moved")
        assert client.get_all_databases() == ["default"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("my notes\n", "line 1: it is not a line of a recording"),
        ('{"format":"polyhive-recording","version":2}', "format 2"),
        ('{"format":"polyhive-recording","version":1.5}', '"version" is not a whole number'),
        ('{"format":"polyhive-recording","version":1,"missed":1e109}', '"missed" is not a whole number'),
    ],
)
def test_a_file_that_is_no_recording_is_not_written_over(text: str, cause: str, tmp_path: Path) -> None:
    file = tmp_path / "notes.txt"
    file.write_text(text)
    assert cause in _refusal(f"local:{tmp_path}/store.db", file)
    assert file.read_text() == text

import os
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

import pytest
from polyhive.model import Partition

import polyhive
from integration.python.support import RELEASES, Scratch, parquet_table, uri_of


def test_the_examples_of_the_manual_run_in_their_order(scratch: Scratch) -> None:
    page = (Path(__file__).parents[2] / "python.md").read_text()
    program = "".join(re.findall(r"(?ms)^```python\n(.*?)^```", page))
    (other,) = (uri_of(release) for release in RELEASES if release != scratch.release)
    program = program.replace("thrift://metastore:9083", scratch.uri).replace("thrift://new:9083", other)
    program = program.replace('"sales"', repr(scratch.name))

    orders = parquet_table(scratch.name, "orders")
    orders.partition_keys[0].type = "date"
    scratch.client.create_table(table=orders)
    try:
        scratch.client.add_partitions(
            database=scratch.name, table="orders", partitions=[Partition(values=["2024-01-01"])]
        )
        exec(program, {})
        assert scratch.client.get_table(database=scratch.name, table="orders").parameters["comment"] in page
        assert polyhive.Client(other).table_exists(database=scratch.name, table="orders")
    finally:
        polyhive.Client(other).drop_database(database=scratch.name, cascade=True, if_exists=True)
        scratch.client.drop_table(database=scratch.name, table="orders")


@pytest.mark.parametrize("guide", ["tables-from-python.md", "tables-from-duckdb.md"])
def test_a_guide_prints_what_it_shows(
    guide: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]
) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    names: dict[str, Any] = {}
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```", (Path(__file__).parents[2] / guide).read_text())
    assert blocks[-1][0] == "text"
    for language, text in blocks:
        if language == "python":
            exec(text, names)
        elif language == "sql":
            if (rows := names["connection"].sql(text)) is not None:
                print(rows.fetchall())
        elif language == "text":
            assert capsys.readouterr().out == text
        elif "pip install " not in text:
            subprocess.run(["bash", "-euc", text], check=True)


def test_the_readmes_example_reads_a_table(scratch: Scratch) -> None:
    (program,) = re.findall(r"(?ms)^```python\n(.*?)^```", (Path(__file__).parents[2] / "README.md").read_text())
    orders = parquet_table(scratch.name, "orders")
    orders.partition_keys[0].type = "date"
    scratch.client.create_table(table=orders)
    names: dict[str, Any] = {}
    try:
        exec(program.replace("thrift://metastore:9083", scratch.uri).replace('"sales"', repr(scratch.name)), names)
        assert names["rows"].column_names[-1] == "day"
    finally:
        scratch.client.drop_table(database=scratch.name, table="orders")

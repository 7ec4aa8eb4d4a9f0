"""DuckDB's extension, beside DuckDB's own reading of folders with names such as day=2024-01-01."""

import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from benchmarks import fixture, programs
from benchmarks.contest import require_same
from benchmarks.results import POLYHIVE, Results, Series, Target
from benchmarks.run import Run
from support.servers.metastore import Metastore
from support.tools import cmake, duckdb
from support.tools.console import say

_GLOB = "read_parquet"
_PARTITIONS, _ROWS_EACH = 10_000, 1000
_FIRST_DAY = date(2000, 1, 1)
_ROUNDS = 12  # The first fills the replay server and warms DuckDB, and is left out.
_WORKS = {
    "DuckDB, one day of 10,000": ("day = DATE '2024-01-01'", Target("ahead", 5)),
    "DuckDB, all 10,000 days": ("true", Target("within", 1.1)),
}


def _make_table(shell: programs.Child, uri: str, folder: Path) -> None:
    say(f"Making {_PARTITIONS:,} partitions")
    model = folder / "model.parquet"
    rows = f"SELECT range AS id, range % 97 AS amount, md5(range::VARCHAR) AS note FROM range({_ROWS_EACH})"
    shell.ask(f"COPY ({rows}) TO '{model}'; SELECT 'written';")
    for number in range(_PARTITIONS):
        partition = folder / f"t/day={_FIRST_DAY + timedelta(number)}"
        partition.mkdir(parents=True)
        (partition / "data.parquet").hardlink_to(model)
    create = (
        "CREATE EXTERNAL TABLE t (id BIGINT, amount BIGINT, note STRING) PARTITIONED BY (day DATE)"
        f" STORED AS PARQUET LOCATION 'file:{folder}/t'; MSCK REPAIR TABLE t"
    )
    programs.output_lines(POLYHIVE, [programs.native("polyhive"), "--timeout", "30m", "-m", uri, "sql", "-e", create])


def _time_queries(shell: programs.Child, folder: Path, results: Results) -> None:
    tables = {POLYHIVE: "lake.t", _GLOB: f"read_parquet('{folder}/t/*/*.parquet', hive_partitioning = true)"}
    for work, (condition, target) in _WORKS.items():
        times: dict[str, list[float]] = {name: [] for name in tables}
        for _ in range(_ROUNDS):
            answers = {}
            for name, table in tables.items():
                began = time.perf_counter()
                answers[name] = shell.ask(f"SELECT sum(id), sum(amount), max(day) FROM {table} WHERE {condition};")
                times[name].append(time.perf_counter() - began)
            require_same("sums", answers)
        results.add(work, [Series(name, "", "s", times[name][1:]) for name in times], {_GLOB: target})


def measure(run: Run) -> None:
    cmake.build("polyhive_duckdb", with_duckdb=True)
    server = Metastore(fixture.RELEASE, f"{run.instance}/duckdb")
    server.stop()
    command = [*duckdb.shell_with(cmake.BUILD), "-bail", "-csv", "-noheader"]
    with tempfile.TemporaryDirectory() as folder, programs.started("DuckDB", command) as shell:
        try:
            server.start(fixture.SERVER)
            _make_table(shell, server.running_uri(), Path(folder))
            with programs.replaying(server.running_uri()) as replayed:
                shell.ask(f"ATTACH '{replayed}' AS lake (TYPE polyhive, READ_ONLY); SELECT 'attached';")
                _time_queries(shell, Path(folder), run.results)
        finally:
            server.stop()

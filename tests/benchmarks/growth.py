"""Processor time and peak memory of whole processes on `local:`, at a usual size and at ten times it.

A work prepares a folder for a size. Each run has an empty working folder, so `local:new` is a new metastore every time.
"""

import json
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from benchmarks import programs
from benchmarks.contest import require_same
from benchmarks.results import POLYHIVE, Comparison, Results, Series, Target, Unit
from support.tools.console import Command, say

_TIMES = 10
_ROUNDS = 3
# Linear growth gives 10. The allowance is for noise and for sorting; quadratic growth would give 100.
_LINEAR = Target("within", 1.25 * _TIMES)

# `local:` only stores such a location, and makes no folder for it.
_PARTITIONED = "CREATE EXTERNAL TABLE t (id BIGINT) PARTITIONED BY (n INT) LOCATION 's3a://bucket/t'"


@dataclass(frozen=True)
class Job:
    """`lines` is the size of the output that shows the work to have been done."""

    command: Command
    lines: int


def _polyhive(*words: str | Path) -> Command:
    return [programs.native("polyhive"), "--timeout", "30m", "--format", "jsonl", *words]


def _written(path: Path, text: str) -> Path:
    path.write_text(text)
    return path


def _sql(folder: Path, statements: Iterable[str], uri: str = "local:new") -> Command:
    return _polyhive("-m", uri, "sql", "-f", _written(folder / "script.sql", ";\n".join(statements)))


def _call(folder: Path, uri: str, operation: str, **request: object) -> Command:
    file = _written(folder / "request.json", json.dumps({"database": "default", "table": "t", **request}))
    return _polyhive("-m", uri, "call", operation, f"@{file}")


def _store(folder: Path, statements: Iterable[str]) -> str:
    uri = f"local:{folder / 'store'}"
    programs.output_lines(POLYHIVE, _sql(folder, statements, uri))
    return uri


def _store_of_partitions(folder: Path, count: int) -> str:
    uri = _store(folder, [_PARTITIONED])
    partitions = [{"values": [str(n)]} for n in range(count)]
    programs.output_lines(POLYHIVE, _call(folder, uri, "add_partitions", partitions=partitions))
    return uri


def _tables(count: int) -> list[str]:
    return [f"CREATE EXTERNAL TABLE t{n} (id BIGINT, note STRING) LOCATION 's3a://bucket/t{n}'" for n in range(count)]


def _listing(folder: Path, count: int) -> Job:
    return Job(_polyhive("-m", _store_of_partitions(folder, count), "partitions", "default.t"), count)


def _wide_table(folder: Path, count: int) -> Job:
    columns = ", ".join(f"c{n} STRING COMMENT 'column {n}'" for n in range(count))
    statements = [
        f"CREATE TABLE t ({columns})",
        f"ALTER TABLE t REPLACE COLUMNS ({columns.replace('column ', 'field ')})",
        "ALTER TABLE t ADD COLUMNS (more INT)",
        "DESCRIBE t",
    ]
    return Job(_sql(folder, statements), count + 1)


def _alternatives(folder: Path, count: int) -> Job:
    condition = " OR ".join(f"n BETWEEN {2 * n} AND {2 * n}" for n in range(count))
    return Job(_call(folder, _store_of_partitions(folder, 100), "list_partition_names", filter=condition), 50)


def _list_of_values(folder: Path, count: int) -> Job:
    condition = f"n IN ({', '.join(str(2 * n) for n in range(count))})"
    return Job(_call(folder, _store_of_partitions(folder, count), "list_partition_names", filter=condition), count // 2)


def _script_of_queries(folder: Path, count: int) -> Job:
    return Job(_sql(folder, (f"SELECT {n}, current_database()" for n in range(count))), count)


def _script_of_tables(folder: Path, count: int) -> Job:
    return Job(_sql(folder, [*_tables(count), "SHOW TABLES"]), count)


def _statement(folder: Path, count: int) -> Job:
    partitions = " ".join(f"PARTITION (n = {n})" for n in range(count))
    return Job(_sql(folder, [_PARTITIONED, f"ALTER TABLE t ADD {partitions}", "SHOW PARTITIONS t"]), count)


def _settings(folder: Path, count: int) -> Job:
    uri = _store(folder, _tables(1))
    names = [f"m{n}" for n in range(count // 10)]
    lines = [f"default = '{names[0]}'", "[metastores]", *(f"{name} = {{ uri = '{uri}' }}" for name in names)]
    lines += [f"[[routes]]\ndatabases = 'd{n}_*'\nmetastore = '{names[n % len(names)]}'" for n in range(count)]
    return Job(_polyhive("--config", _written(folder / "config.toml", "\n".join(lines)), "tables", "default"), 1)


def _commit(_: Path, count: int) -> Job:
    return Job([programs.native("bench_dynamic_load"), "local:new", "sales", str(count)], 1)


def _copy(folder: Path, count: int) -> Job:
    # The database has a line too.
    return Job(_polyhive("copy", _store(folder, _tables(count)), "local:new"), count + 1)


def _diff(folder: Path, count: int) -> Job:
    uri = _store(folder, _tables(count))
    (folder / "twin").write_bytes((folder / "store").read_bytes())
    return Job(_polyhive("diff", uri, f"local:{folder / 'twin'}"), 0)


@dataclass(frozen=True)
class Work:
    name: str
    usual: int
    prepare: Callable[[Path, int], Job]


WORKS = (
    Work("partitions listed", 10_000, _listing),
    Work("columns of a table", 1_000, _wide_table),
    Work("alternatives of a filter", 5_000, _alternatives),
    Work("partitions and values of IN", 5_000, _list_of_values),
    Work("queries of a script", 5_000, _script_of_queries),
    Work("tables made by a script", 200, _script_of_tables),
    Work("partitions of a statement", 1_000, _statement),
    Work("routes in the settings", 1_000, _settings),
    Work("partitions of a commit", 300, _commit),
    Work("tables copied", 200, _copy),
    Work("tables compared", 200, _diff),
)


def _usages(work: Work) -> dict[int, list[programs.Usage]]:
    """By size. The sizes take turns, so that a change in the machine's speed falls on both."""
    with tempfile.TemporaryDirectory() as usual, tempfile.TemporaryDirectory() as large:
        folders = {work.usual: Path(usual), _TIMES * work.usual: Path(large)}
        jobs = {size: work.prepare(folder, size) for size, folder in folders.items()}
        usages: dict[int, list[programs.Usage]] = {size: [] for size in jobs}
        for _ in range(_ROUNDS):
            for size, job in jobs.items():
                usages[size].append(usage := programs.usage_of(POLYHIVE, job.command))
                require_same("counts", {work.name: job.lines, "lines": usage.lines})
    return usages


def measure(results: Results) -> None:
    figures: tuple[tuple[str, Unit, Callable[[programs.Usage], float]], ...] = (
        ("time", "s", lambda usage: usage.processor_seconds),
        ("memory", "B", lambda usage: usage.peak_bytes),
    )
    for work in WORKS:
        say(f"Ten times the {work.name}")
        usages = _usages(work)
        for figure, unit, read in figures:
            usual, large = (Series(POLYHIVE, f"{n:,}", unit, [read(usage) for usage in usages[n]]) for n in usages)
            results.measured += [(f"{work.name.capitalize()}, {figure}", series) for series in (usual, large)]
            results.comparisons.append(Comparison(f"{large.way} {work.name}, {figure}", large, usual, _LINEAR))

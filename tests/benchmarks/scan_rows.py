"""Planning scans: beside Spark on a real server, beside pyarrow on S3, and of a million files."""

import json
import sys
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path

from benchmarks import fixture, programs, s3_listing_server
from benchmarks.contest import require_same
from benchmarks.results import POLYHIVE, Comparison, Series, Target
from benchmarks.run import Run
from support.servers.metastore import Metastore
from support.tools import packages
from support.tools.console import Command, say

_SPARK, _PYARROW = "Spark 3.5", "pyarrow"
_PARTITIONS, _FILES_EACH = 10_000, 10
_ROUNDS = 4  # The first warms the server and the clients, and is left out.
_CREATE = "CREATE EXTERNAL TABLE {} (id BIGINT, note STRING) PARTITIONED BY (n INT) STORED AS PARQUET LOCATION '{}'"


def _polyhive(uri: str, *words: str | Path) -> Command:
    return [programs.native("polyhive"), "--timeout", "30m", "--format", "jsonl", "-m", uri, *words]


def _fill(folder: Path, count: int) -> None:
    """Makes files with names as long as Spark's. They are links of one file, which are quicker to make."""
    folder.mkdir(parents=True)
    first, *others = (folder / f"part-{n:05}-0b0c6a39-6a3e-4d5c-9f2b-3c1d7e8a9f10.c000.parquet" for n in range(count))
    first.write_bytes(b"PAR1")
    for path in others:
        path.hardlink_to(first)


def _time_plans(uri: str, with_java: bool) -> list[Series]:
    with ExitStack() as stack:
        ours = stack.enter_context(programs.started(POLYHIVE, [programs.native("bench_plan"), uri, "default", "t"]))
        entrants = {(POLYHIVE, ""): ours}
        if with_java:
            spark = stack.enter_context(programs.started(_SPARK, [*programs.with_spark("SparkListing"), uri, "t"]))
            entrants |= {(_SPARK, way): spark for way in ("driver", "job")}
        samples: dict[tuple[str, str], list[float]] = {entrant: [] for entrant in entrants}
        for _ in range(_ROUNDS):
            for (client, way), program in entrants.items():
                seconds, files, *_ = program.ask(way).split()
                require_same("numbers of files", {"made": _PARTITIONS * _FILES_EACH, client: int(files)})
                samples[client, way].append(float(seconds))
    return [Series(*entrant, "s", times[1:]) for entrant, times in samples.items()]


def _planning(run: Run) -> None:
    server = Metastore(fixture.RELEASE, f"{run.instance}/planning")
    server.stop()
    with tempfile.TemporaryDirectory() as folder:
        try:
            server.start(fixture.SERVER)
            uri = server.running_uri()
            say(f"Making {_PARTITIONS:,} partitions")
            for number in range(_PARTITIONS):
                _fill(Path(folder, f"n={number}"), _FILES_EACH)
            programs.output_lines(POLYHIVE, _polyhive(uri, "sql", "-e", _CREATE.format("t", f"file:{folder}")))
            programs.output_lines(POLYHIVE, _polyhive(uri, "repair", "default.t"))
            measured = _time_plans(uri, run.with_java)
        finally:
            server.stop()
    work = f"Planning {_PARTITIONS * _FILES_EACH:,} files, real server"
    run.results.add(work, measured, {_SPARK: Target("ahead", 5)})


def _stream_files(folder: Path, count: int) -> list[programs.Usage]:
    """All partitions have the same folder of 100 files, so a million need not be made."""
    uri, location = f"local:{folder / 'store'}", f"file:{folder / 'data'}"
    programs.output_lines(POLYHIVE, _polyhive(uri, "sql", "-e", _CREATE.format(f"t{count}", location)))
    partitions = [{"values": [str(n)], "storage": {"location": location}} for n in range(count // 100)]
    request = folder / "request.json"
    request.write_text(json.dumps({"database": "default", "table": f"t{count}", "partitions": partitions}))
    programs.output_lines(POLYHIVE, _polyhive(uri, "call", "add_partitions", f"@{request}"))
    usages = [programs.usage_of(POLYHIVE, _polyhive(uri, "files", f"default.t{count}")) for _ in range(3)]
    for usage in usages:
        require_same("counts", {"files": count, "lines": usage.lines})
    return usages


def _files(run: Run) -> None:
    with tempfile.TemporaryDirectory() as folder:
        _fill(Path(folder, "data"), 100)
        usages = {count: _stream_files(Path(folder), count) for count in (100_000, 1_000_000)}
    peaks = [Series(POLYHIVE, f"{n:,}", "B", [usage.peak_bytes for usage in usages[n]]) for n in usages]
    times = [Series(POLYHIVE, f"{n:,}", "s", [usage.seconds / n for usage in usages[n]]) for n in usages]
    for figure, measured, rival, factor in (
        ("peak memory", peaks, Series("The limit", "", "B", [200e6]), 1),
        ("time per file", times, times[0], 1.25),
    ):
        run.results.measured += [(f"Streaming files, {figure}", series) for series in measured]
        work = f"Streaming {measured[1].way} files, {figure}"
        run.results.comparisons.append(Comparison(work, measured[1], rival, Target("within", factor)))


def _s3(run: Run) -> None:
    partitions = s3_listing_server.PARTITIONS
    objects = partitions * s3_listing_server.FILES_EACH
    python = packages.python_environment(packages.PYPI_CLIENTS_TEST) / "python"
    with ExitStack() as stack:
        uri = f"local:{stack.enter_context(tempfile.TemporaryDirectory())}/store"
        added = " ".join(f"PARTITION (n = {number})" for number in range(partitions))
        statements = f"{_CREATE.format('t', 's3://lake/t')}; ALTER TABLE t ADD {added}"
        programs.output_lines(POLYHIVE, _polyhive(uri, "sql", "-e", statements))
        store = stack.enter_context(programs.started("The store", [sys.executable, s3_listing_server.__file__]))
        endpoint = store.read_line()
        variables = {"AWS_ENDPOINT_URL": endpoint, "AWS_EC2_METADATA_DISABLED": "true"}
        variables |= {"AWS_ACCESS_KEY_ID": "made-up", "AWS_SECRET_ACCESS_KEY": "made-up"}
        commands: dict[str, Command] = {
            POLYHIVE: [programs.native("bench_plan"), uri, "default", "t"],
            _PYARROW: [python, Path(__file__).with_name("s3_discovery.py"), endpoint, "lake/t"],
        }
        entrants = {name: stack.enter_context(programs.started(name, commands[name], variables)) for name in commands}
        times: dict[str, list[float]] = {name: [] for name in entrants}
        requests: dict[str, list[float]] = {name: [] for name in entrants}
        for _ in range(_ROUNDS):
            for name, program in entrants.items():
                seconds, files, *_ = program.ask("").split()
                require_same("numbers of files", {"made": objects, name: int(files)})
                times[name].append(float(seconds))
                requests[name].append(int(store.ask("")))
    work = f"Planning {objects:,} objects on S3"
    run.results.add(work, [Series(name, "", "s", times[name][1:]) for name in times], {_PYARROW: Target("ahead", 2)})
    counts = [Series(name, "", "requests", requests[name]) for name in requests]
    limit = Series("Partitions plus pages", "", "requests", [partitions + objects // s3_listing_server.PAGE])
    run.results.add(f"{work}, requests", [*counts, limit], {limit.client: Target("within", 1)})


ROWS: Mapping[str, Callable[[Run], None]] = {"planning": _planning, "files": _files, "s3": _s3}

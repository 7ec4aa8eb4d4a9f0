"""The work of the library and the command themselves, mostly on a server that takes no time."""

from collections.abc import Callable, Mapping
from typing import TypeVar

from benchmarks import fixture, growth, handover, programs
from benchmarks.contest import FLOOR, GENERATED, JAVA, Schedule, contest, require_same
from benchmarks.results import POLYHIVE, Comparison, Series, Target
from benchmarks.run import Run
from support.servers.installation import install
from support.servers.metastore import Metastore, running
from support.servers.releases import RELEASES
from support.tools.console import Command, say

_SPARK = "Spark's loader"
_SECOND_RELEASE = RELEASES["1.2"]

_NATIVE_LISTINGS = {POLYHIVE: ["list"], GENERATED: ["get_partitions", "get_partitions_by_names"]}
_JAVA_LISTINGS = ["listPartitions", "listPartitionSpecs", "getPartitionsByNames"]
_REPLAYED = Schedule(warm_up=3, java_warm_up=8, rounds=7, runs=3)

_T = TypeVar("_T")


def _listing(run: Run) -> None:
    ways = {**_NATIVE_LISTINGS, FLOOR: ["whole_buffer", "small_buffer"], JAVA: _JAVA_LISTINGS}
    with run.replaying() as uri:
        measured = contest(uri, run.entrants(ways), _REPLAYED)
    targets = {FLOOR: Target("within", 1.5), GENERATED: Target("ahead", 8), JAVA: Target("ahead", 17)}
    run.results.add("Listing, replayed", measured, targets)


def _distinct(run: Run) -> None:
    with run.replaying("distinct") as uri:
        measured = contest(uri, _NATIVE_LISTINGS, _REPLAYED)
    run.results.add("Listing, no two descriptors alike", measured, {GENERATED: Target("ahead", 3)})


def _memory(run: Run) -> None:
    ways = {POLYHIVE: ["keep"], GENERATED: ["keep"], JAVA: [f"keep:{way}" for way in _JAVA_LISTINGS]}
    schedule = Schedule(warm_up=1, java_warm_up=1, rounds=1, runs=3)
    with run.replaying() as uri:
        measured = contest(uri, run.entrants(ways), schedule, unit="B", per=fixture.ORDERS.partitions)
    run.results.add("Memory kept per partition", measured, {JAVA: Target("ahead", 10)})


def _stream(run: Run, count: int) -> list[programs.Usage]:
    with run.replaying(str(count // fixture.ORDERS.partitions)) as uri:
        table = f"{fixture.DATABASE}.{fixture.ORDERS.name}"
        command: Command = [programs.native("polyhive"), "-m", uri, "partitions", table, "--format", "jsonl"]
        # The server takes the first run to make its list of names.
        programs.output_lines(POLYHIVE, [*command, "--limit", "1"])
        usages = [programs.usage_of(POLYHIVE, command) for _ in range(3)]
    for usage in usages:
        require_same("counts", {"partitions": count, "lines": usage.lines})
    return usages


def _streaming(run: Run) -> None:
    usages = {count: _stream(run, count) for count in (100_000, 1_000_000)}
    peaks = [Series(POLYHIVE, f"{n:,}", "B", [usage.peak_bytes for usage in usages[n]]) for n in usages]
    times = [Series(POLYHIVE, f"{n:,}", "s", [usage.seconds / n for usage in usages[n]]) for n in usages]
    for figure, measured, rival, factor in (
        ("peak memory", peaks, Series("The limit", "", "B", [150e6]), 1),
        # Linear time gives 1. The allowance is for noise and for sorting the names; quadratic time would give 10.
        ("time per partition", times, times[0], 1.25),
    ):
        run.results.measured += [(f"Streaming, {figure}", series) for series in measured]
        work = f"Streaming {measured[1].way}, {figure}"
        run.results.comparisons.append(Comparison(work, measured[1], rival, Target("within", factor)))


def _table(run: Run) -> None:
    ways = {client: ["table"] for client in (POLYHIVE, GENERATED, JAVA)}
    with programs.replaying(run.uri) as uri:
        measured = contest(uri, run.entrants(ways), Schedule(warm_up=1000, java_warm_up=30_000, rounds=10, runs=500))
    run.results.add("One get_table, replayed", measured, {JAVA: Target("ahead", 1), GENERATED: Target("within", 1.1)})


def _cache(run: Run) -> None:
    schedule = Schedule(warm_up=1000, java_warm_up=0, rounds=10, runs=200)
    cached, real = contest(run.uri, {POLYHIVE: ["cached", "table"]}, schedule)
    work = "One get_table, cached"
    run.results.measured += [(work, cached), (work, real)]
    run.results.comparisons.append(Comparison(work, cached, real, Target("ahead", 200)))


def _in_turns(
    commands: Mapping[tuple[str, str], Command], measure: Callable[[str, Command], _T]
) -> dict[tuple[str, str], list[_T]]:
    """Runs whole processes, by client and way. The first round fills the caches, and is left out."""
    rounds = [{entrant: measure(entrant[0], command) for entrant, command in commands.items()} for _ in range(6)]
    return {entrant: [outcomes[entrant] for outcomes in rounds[1:]] for entrant in commands}


def _whole_process(run: Run, work: str, uri: str, factor: int) -> dict[tuple[str, str], list[programs.Usage]]:
    commands: dict[tuple[str, str], Command] = {(POLYHIVE, ""): [programs.native("polyhive"), "-m", uri, "databases"]}
    if run.with_java:
        for way, cheap in (("default JVM", False), ("quick-start JVM", True)):
            commands[JAVA, way] = [*programs.with_hive("ListDatabases", cheap=cheap), uri]
    # It comes first, and so warms the server's code for new connections.
    floor = contest(uri, {FLOOR: ["databases"]}, Schedule(warm_up=100, java_warm_up=0, rounds=5, runs=3))
    usages = _in_turns(commands, programs.usage_of)
    require_same("numbers of databases", {str(entrant): {u.lines for u in usages[entrant]} for entrant in usages})
    times = [Series(*entrant, "s", [usage.seconds for usage in usages[entrant]]) for entrant in usages]
    run.results.add(work, [*times, *floor], {JAVA: Target("ahead", factor)})
    return usages


def _process(run: Run) -> None:
    usages = _whole_process(run, "Whole process, real server", run.uri, 50)
    with programs.replaying(run.uri) as replayed:
        _whole_process(run, "Whole process, replayed", replayed, 150)
    peaks = [Series(*entrant, "B", [usage.peak_bytes for usage in usages[entrant]]) for entrant in usages]
    run.results.add("Whole process, peak memory", peaks, {JAVA: Target("ahead", 10)})


def _second_version(run: Run, work: str, first_uri: str, second_uri: str) -> None:
    second = [_SECOND_RELEASE.version, second_uri]
    commands: dict[tuple[str, str], Command] = {
        (POLYHIVE, ""): [programs.native("bench_second_version"), fixture.RELEASE.version, first_uri, *second]
    }
    if run.with_java:
        jars = install(_SECOND_RELEASE).class_path
        commands[_SPARK, ""] = [*programs.with_spark("SparkSecondVersion"), first_uri, *second, *jars]
    outputs = _in_turns(commands, programs.output_lines)
    require_same("databases", {entrant[0]: [lines[1:] for lines in outputs[entrant]] for entrant in outputs})
    measured = [Series(*entrant, "s", [float(lines[0]) for lines in outputs[entrant]]) for entrant in outputs]
    run.results.add(work, measured, {_SPARK: Target("ahead", 100)})


def _version(run: Run) -> None:
    with running([Metastore(_SECOND_RELEASE, run.instance)]) as uris:
        real = uris[_SECOND_RELEASE.name]
        _second_version(run, "Second version, real server", run.uri, real)
        with programs.replaying(real) as replayed:
            _second_version(run, "Second version, replayed", run.uri, replayed)


def _load_once(uri: str, database: str, count: int) -> float:
    """Returns the seconds per partition."""
    [line] = programs.output_lines(POLYHIVE, [programs.native("bench_dynamic_load"), uri, database, str(count)])
    seconds, calls, found = line.split()
    require_same("counts", {"staged": count, "loaded": int(found)})
    say(f"{count:,} partitions took {float(seconds):.1f} s and {calls} server calls")
    return float(seconds) / count


def _load(run: Run) -> None:
    small, large = 500, 5_000
    # The first two warm the server's JIT. The large one is in the middle, so that drift falls on both sides of it.
    counts = [small, small, small, small, large, small, small]
    # An empty server of its own spares dropping the partitions, which takes longer than loading them.
    server = Metastore(fixture.RELEASE, f"{run.instance}/load")
    server.stop()
    try:
        server.start(fixture.SERVER)
        taken = [(n, _load_once(server.running_uri(), f"load_{turn}", n)) for turn, n in enumerate(counts)][2:]
    finally:
        server.stop()
    few, many = (Series(POLYHIVE, f"{n:,}", "s", [time for count, time in taken if count == n]) for n in (small, large))
    run.results.measured += [("Dynamic load, time per partition", series) for series in (few, many)]
    work = f"Dynamic load of {many.way}, time per partition"
    run.results.comparisons.append(Comparison(work, many, few, Target("within", 1.25)))


ROWS: Mapping[str, Callable[[Run], None]] = {
    "listing": _listing,
    "distinct": _distinct,
    "memory": _memory,
    "streaming": _streaming,
    "table": _table,
    "cache": _cache,
    "process": _process,
    "version": _version,
    "load": _load,
    "handover": lambda run: handover.measure(run.results),
    "growth": lambda run: growth.measure(run.results),
}

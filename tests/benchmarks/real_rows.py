"""Work on real servers, where most of the time is the server's and the network's."""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, replace

from benchmarks import fixture, programs
from benchmarks.contest import FLOOR, JAVA, Entrants, Schedule, Ways, entered, require_same
from benchmarks.results import POLYHIVE, Series, Target
from benchmarks.run import Run
from support.servers.releases import Release

# Polyhive's time when the same replies are replayed, and so the part of its time that is its own.
SHARE = "Polyhive's share"

DELAYS_MS = (1, 20)

_JAVA_FILTERS = ["listPartitionsByFilter", "listPartitionSpecs", "getPartitionsByNames"]
_BARE_FILTERS = ["get_partitions_by_filter", "get_partitions_ps", "get_partitions_by_names"]
# The server's JIT needs warming too.
_LONG = Schedule(warm_up=2, java_warm_up=2, rounds=5, runs=1)
_SHORT = Schedule(warm_up=30, java_warm_up=30, rounds=5, runs=3)


@dataclass(frozen=True)
class _Work:
    name: str
    ways: Ways
    schedule: Schedule
    target: float
    condition: str = ""


def _works(release: Release) -> list[_Work]:
    projects = release == fixture.NEWEST_RELEASE
    whole = [*_JAVA_FILTERS, "listPartitions", *(["getPartitionsWithSpecs"] if projects else [])]
    equal = {POLYHIVE: ["list"], JAVA: [*_JAVA_FILTERS, "listPartitions"], FLOOR: _BARE_FILTERS}
    return [
        _Work("Listing", {POLYHIVE: ["list"], JAVA: whole, FLOOR: ["get_partitions_by_names"]}, _LONG, 1.5),
        *([_Work("Listing, three fields", {POLYHIVE: ["project"], JAVA: ["project"]}, _LONG, 1.5)] if projects else []),
        _Work("Equality filter", equal, _SHORT, 1.2, fixture.EQUALITY_FILTER),
        _Work("Range filter", {**equal, JAVA: _JAVA_FILTERS}, _SHORT, 1.2, fixture.RANGE_FILTER),
    ]


def _measure(run: Run, entrants: Entrants, release: Release, work: _Work) -> None:
    """On loopback, and then with each delay, for which only each rival's two best ways go on."""
    uri = run.server(release).running_uri()
    name, targets = f"{work.name}, Hive {release.name}", {JAVA: Target("ahead", work.target)}
    measured = entrants.compete(uri, work.ways, work.schedule, condition=work.condition)
    with programs.replaying(uri) as replayed:
        [own] = entrants.compete(replayed, {POLYHIVE: work.ways[POLYHIVE]}, work.schedule, condition=work.condition)
    run.results.add(name, [*measured, replace(own, client=SHARE)], targets)

    best_first = sorted(measured, key=lambda series: series.median)
    finalists = {
        client: [series.way for series in best_first if series.client == client][:2] if len(ways) > 2 else ways
        for client, ways in work.ways.items()
    }
    warm = replace(work.schedule, warm_up=2, java_warm_up=1, runs=1)
    for delay in DELAYS_MS:
        with programs.delaying(uri, delay) as network:
            measured = entrants.compete(network.read_line(), finalists, warm, condition=work.condition)
        run.results.add(f"{name}, {delay} ms away", measured, targets)


def _real(run: Run) -> None:
    for release in fixture.RELEASES:
        clients = run.entrants({POLYHIVE: [], JAVA: [], FLOOR: []})
        with entered(clients, run.server(release).running_uri(), release) as entrants:
            for work in _works(release):
                _measure(run, entrants, release, work)


def _history(run: Run) -> None:
    ways = {POLYHIVE: ["list"], JAVA: ["listPartitionsByFilter", "listPartitionSpecs"], FLOOR: _BARE_FILTERS[::2]}
    work = _Work(f"One day of {fixture.HISTORY.partitions:,}", ways, _SHORT, 1, fixture.RANGE_FILTER)
    for release in fixture.RELEASES:
        server = run.server(release)
        fixture.add_table(server, fixture.HISTORY)
        with entered(run.entrants(ways), server.running_uri(), release, fixture.HISTORY) as entrants:
            _measure(run, entrants, release, work)


def _diff(run: Run) -> None:
    for release in fixture.RELEASES:
        fixture.add_catalog(run.server(release))
    with ExitStack() as stack:
        networks = [
            stack.enter_context(programs.delaying(run.server(each).running_uri(), 0)) for each in fixture.RELEASES
        ]
        uris = [network.read_line() for network in networks]
        usage = programs.usage_of(
            POLYHIVE, [programs.native("polyhive"), "diff", *uris, fixture.CATALOG, "--format=jsonl"]
        )
        calls = [int(network.ask("")) / fixture.CATALOG_TABLES for network in networks]
    require_same("numbers of differences", {"made": 0, "found": usage.lines})
    work = f"Diff of {fixture.CATALOG_TABLES:,} tables"
    run.results.add(work, [Series(POLYHIVE, "", "s", [usage.seconds])], {})
    run.results.add(f"{work}, peak memory", [Series(POLYHIVE, "", "B", [usage.peak_bytes])], {})
    limit = Series("The limit", "", "requests", [3])
    for release, count in zip(fixture.RELEASES, calls, strict=True):
        targets = {limit.client: Target("within", 1)} if release == fixture.NEWEST_RELEASE else {}
        measured = [Series(POLYHIVE, "", "requests", [count]), *([limit] if targets else [])]
        run.results.add(f"{work}, calls a table on Hive {release.name}", measured, targets)


# The large table and the many tables come last, so that they weigh on no other row.
ROWS: Mapping[str, Callable[[Run], None]] = {"real": _real, "history": _history, "diff": _diff}

"""Many clients that call `get_table` at once, directly and through each proxy."""

from contextlib import ExitStack
from dataclasses import dataclass

from benchmarks import fixture, footprint, programs, waggle_dance
from benchmarks.contest import require_same
from benchmarks.results import POLYHIVE, Results, Series, Target
from benchmarks.stage import DIRECT, Stage, back_and_forth

_CLIENTS = 64
_ROUNDS = 6
_TURN_SECONDS = 2.5
# Waggle Dance's JIT needs the longest, and the server's is warmed by all three.
_WARM_UP_SECONDS = {DIRECT: 15, waggle_dance.NAME: 25, POLYHIVE: 3}


@dataclass(frozen=True)
class _Turn:
    """The last two are of the process that the clients are connected to."""

    calls_a_second: float
    percentile_99: float
    resident_bytes: int
    processor_seconds_a_call: float


def _take_turns(routes: dict[str, programs.Served]) -> dict[str, list[_Turn]]:
    checksums: dict[str, str] = {}
    with ExitStack() as stack:
        program, subject = programs.native("bench_crowd"), [fixture.DATABASE, fixture.ORDERS.name, str(_CLIENTS)]
        crowds = {
            route: stack.enter_context(programs.started(f"The clients of {route}", [program, served.uri, *subject]))
            for route, served in routes.items()
        }

        def run(route: str, seconds: float) -> _Turn:
            pid = routes[route].pid
            before = footprint.processor_seconds(pid)
            checksums[route], calls, taken, percentile = crowds[route].ask(str(seconds)).split()
            used = footprint.processor_seconds(pid) - before
            require_same("checksums", checksums)
            return _Turn(int(calls) / float(taken), float(percentile), footprint.resident_bytes(pid), used / int(calls))

        for route, seconds in _WARM_UP_SECONDS.items():
            if route in routes:
                run(route, seconds)
        turns: dict[str, list[_Turn]] = {route: [] for route in routes}
        for route in back_and_forth(list(routes), _ROUNDS):
            turns[route].append(run(route, _TURN_SECONDS))
    return turns


def _report(results: Results, work: str, turns: dict[str, list[_Turn]]) -> None:
    proxies = [route for route in turns if route != DIRECT]
    rates = [Series(route, "", "/s", [turn.calls_a_second for turn in turns[route]]) for route in turns]
    tails = [Series(route, "", "s", [turn.percentile_99 for turn in turns[route]]) for route in turns]
    memory = [Series(route, "", "B", [turn.resident_bytes for turn in turns[route]]) for route in proxies]
    costs = [Series(route, "", "s", [turn.processor_seconds_a_call for turn in turns[route]]) for route in proxies]
    results.add(f"{work}, calls a second", rates, {waggle_dance.NAME: Target("ahead", 1)})
    results.add(f"{work}, 99th percentile", tails, {waggle_dance.NAME: Target("ahead", 1)})
    results.add(f"{work}, the proxy's memory", memory, {waggle_dance.NAME: Target("ahead", 10)})
    results.add(f"{work}, the proxy's processor time for a call", costs, {})


def measure(stage: Stage) -> None:
    rival = {waggle_dance.NAME: stage.rival} if stage.rival else {}
    with stage.daemon() as daemon:
        _report(stage.results, f"{_CLIENTS} clients", _take_turns({POLYHIVE: daemon, DIRECT: stage.server, **rival}))

    # The real server takes nearly all of the processors. In front of one that takes no time, the proxy decides.
    with ExitStack() as stack:
        replayed = stack.enter_context(programs.replaying(stage.server.uri))
        routes = {POLYHIVE: stack.enter_context(stage.daemon(backend=replayed))}
        if stage.rival:
            routes[waggle_dance.NAME] = stack.enter_context(waggle_dance.serving(replayed))
        _report(stage.results, f"{_CLIENTS} clients, replayed", _take_turns(routes))

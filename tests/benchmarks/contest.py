"""Has warm clients do the same work in turns, so that a change in the machine's speed falls on them all."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass

from benchmarks import fixture, programs
from benchmarks.results import POLYHIVE, Series, Unit
from support.servers.releases import Release
from support.tools.console import DevError

FLOOR = "The floor"
GENERATED = "Generated C++"
JAVA = "Java"

_NATIVE_WORKERS = {POLYHIVE: "bench_polyhive", GENERATED: "bench_generated", FLOOR: "bench_floor"}

# By client, the works of its worker that give the same answer.
Ways = Mapping[str, Sequence[str]]


@dataclass(frozen=True)
class Schedule:
    """Each client first warms up with so many runs of each of its ways, and then has `runs` in each round."""

    warm_up: int
    java_warm_up: int
    rounds: int
    runs: int


def worker(
    client: str, uri: str, release: Release = fixture.RELEASE, table: fixture.Table = fixture.ORDERS
) -> AbstractContextManager[programs.Child]:
    """Starts a client of a table; clients/worker.hpp has the lines that it takes."""
    command = programs.java_worker(release) if client == JAVA else [str(programs.native(_NATIVE_WORKERS[client]))]
    return programs.started(client, [*command, uri, fixture.DATABASE, table.name])


def require_same(what: str, answers: Mapping[str, object]) -> None:
    first, *others = answers.values()
    if any(answer != first for answer in others):
        raise DevError(f"the {what} differ: " + "; ".join(f"{name}: {answer}" for name, answer in answers.items()))


@dataclass(frozen=True)
class Entrants:
    """Workers by client, which stay warm from one contest to the next."""

    workers: Mapping[str, programs.Child]

    def compete(
        self, uri: str, ways: Ways, schedule: Schedule, *, condition: str = "", unit: Unit = "s", per: int = 1
    ) -> list[Series]:
        """A client that has no worker is left out. Samples are divided by `per`."""
        samples: dict[tuple[str, str], list[float]] = {
            (client, way): [] for client in ways if client in self.workers for way in ways[client]
        }
        checksums: dict[str, str] = {}

        def run(client: str, way: str, runs: int) -> list[float]:
            checksum, *values = self.workers[client].ask(f"{way} {runs} {condition}").split()
            if client != FLOOR:
                checksums[f"{client}, {way}"] = checksum
                require_same("checksums", checksums)
            return [float(value) / per for value in values]

        for client, way in samples:
            self.workers[client].ask(f"at {uri}")
            run(client, way, schedule.java_warm_up if client == JAVA else schedule.warm_up)
        for _ in range(schedule.rounds):
            for (client, way), values in samples.items():
                values += run(client, way, schedule.runs)
        return [
            Series(client, way.removeprefix("keep:") if len(ways[client]) > 1 else "", unit, values)
            for (client, way), values in samples.items()
        ]


@contextmanager
def entered(
    clients: Iterable[str], uri: str, release: Release = fixture.RELEASE, table: fixture.Table = fixture.ORDERS
) -> Iterator[Entrants]:
    with ExitStack() as stack:
        yield Entrants({client: stack.enter_context(worker(client, uri, release, table)) for client in clients})


def contest(uri: str, ways: Ways, schedule: Schedule, *, unit: Unit = "s", per: int = 1) -> list[Series]:
    """One contest on the orders, between new workers."""
    with entered(ways, uri) as entrants:
        return entrants.compete(uri, ways, schedule, unit=unit, per=per)

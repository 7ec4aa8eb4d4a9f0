"""One run of the benchmarks: what its rows share."""

from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field

from benchmarks import fixture, programs
from benchmarks.contest import JAVA, Ways
from benchmarks.results import Results
from support.servers.metastore import Metastore
from support.servers.releases import Release


@dataclass(frozen=True)
class Run:
    """`cleanup` ends the servers that the run has started."""

    instance: str
    with_java: bool
    cleanup: ExitStack
    results: Results = field(default_factory=Results)
    _servers: dict[str, Metastore] = field(default_factory=dict)

    def server(self, release: Release) -> Metastore:
        """The real server with the orders. It starts when a row first asks for it."""
        if release.name not in self._servers:
            self._servers[release.name] = self.cleanup.enter_context(fixture.serving(release, self.instance))
        return self._servers[release.name]

    @property
    def uri(self) -> str:
        return self.server(fixture.RELEASE).running_uri()

    def replaying(self, *variant: str) -> AbstractContextManager[str]:
        return programs.replaying(self.uri, fixture.DATABASE, fixture.ORDERS.name, *variant)

    def entrants(self, ways: Ways) -> Ways:
        return {client: ways[client] for client in ways if self.with_java or client != JAVA}

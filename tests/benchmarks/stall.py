"""The daemon's memory while many callers have asked for the whole listing and read none of it."""

import select
import socket
import struct
import time
from collections import Counter
from contextlib import ExitStack
from typing import Literal
from urllib.parse import urlsplit

from benchmarks import fixture, footprint, programs
from benchmarks.contest import GENERATED, require_same, worker
from benchmarks.detour import Turns, compare_routes
from benchmarks.results import POLYHIVE, Comparison, Series, Target
from benchmarks.stage import DIRECT, Stage
from support.tools.console import DevError, say

_READERS = 40
_PEAK_LIMIT = 400e6
_REMAINDER_LIMIT = 100e6
_SMALL_CALLS = Turns(warm_up=50, rounds=10, runs=20)
# The daemon and the server are at rest once they have used less than this share of a core for so long.
_RESTING_SHARE, _RESTING_SECONDS = 0.1, 2
_PATIENCE_SECONDS = 300
# Otherwise the daemon would get its memory back by hanging up on the readers.
_SETTINGS = '[server]\nrequest_timeout = "1h"'

_CALL, _REPLY = 0x80010001, 0x80010002
_I16, _STRING, _STRUCT, _LIST = 6, 11, 12, 15


def _string(text: str) -> bytes:
    return struct.pack(">I", len(text)) + text.encode()


class _Listing:
    """A request for every partition in Thrift's binary protocol, and how its reply must begin."""

    def __init__(self, method: str, *condition: str) -> None:
        def header(kind: int) -> bytes:
            return struct.pack(">I", kind) + _string(method) + struct.pack(">I", 0)

        texts = [fixture.DATABASE, fixture.ORDERS.name, *condition]
        fields = [struct.pack(">BH", _STRING, number) + _string(text) for number, text in enumerate(texts, 1)]
        no_limit = struct.pack(">BHh", _I16, len(texts) + 1, -1)
        self._request = b"".join([header(_CALL), *fields, no_limit, b"\0"])
        self._beginning = header(_REPLY) + struct.pack(">BHBI", _LIST, 0, _STRUCT, fixture.ORDERS.partitions)

    def ask(self, uri: str) -> socket.socket:
        address = urlsplit(uri)
        reader = socket.socket()
        # With a fixed buffer, the kernel cannot take the reply off the daemon's hands.
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 64 << 10)
        reader.connect((address.hostname, address.port))
        reader.sendall(self._request)
        return reader

    def state(self, reader: socket.socket, patience: float = 0) -> Literal["waiting", "answered", "refused"]:
        """Looks at what has arrived, and leaves it unread."""
        if not select.select([reader], [], [], patience)[0]:
            return "waiting"
        try:
            arrived = reader.recv(len(self._beginning), socket.MSG_PEEK)
        except ConnectionError:
            return "refused"
        return "answered" if arrived == self._beginning else "refused"


def _await_rest(*processes: programs.Served) -> None:
    def used() -> float:
        return sum(footprint.processor_seconds(process.pid) for process in processes)

    for _ in range(_PATIENCE_SECONDS // _RESTING_SECONDS):
        before = used()
        time.sleep(_RESTING_SECONDS)
        if used() - before < _RESTING_SHARE * _RESTING_SECONDS:
            return
    raise DevError(f"the daemon and the server were still working after {_PATIENCE_SECONDS} s")


def _measure(stage: Stage, work: str, listing: _Listing) -> None:
    with stage.daemon(_SETTINGS) as daemon:
        with ExitStack() as stack:
            readers = [stack.enter_context(listing.ask(daemon.uri)) for _ in range(_READERS)]
            _await_rest(daemon, stage.server)
            with worker(GENERATED, daemon.uri) as newcomer:
                routes = {POLYHIVE: daemon.uri, DIRECT: stage.server.uri}
                small_calls = compare_routes(newcomer, "table", routes, _SMALL_CALLS)
            states = Counter(map(listing.state, readers))
            say(f"{work}: " + ", ".join(f"{count} {state}" for state, count in sorted(states.items())))
            if not states["answered"]:
                raise DevError("the daemon began to answer no reader, so its memory shows nothing")
        _await_rest(daemon, stage.server)
        peak, remainder = footprint.peak_resident_bytes(daemon.pid), footprint.resident_bytes(daemon.pid)
        with listing.ask(daemon.uri) as reader:
            state = listing.state(reader, _PATIENCE_SECONDS)
            require_same("outcomes of a later listing", {"expected": "answered", "found": state})
    for figure, size, limit in (("peak memory", peak, _PEAK_LIMIT), ("memory afterwards", remainder, _REMAINDER_LIMIT)):
        ours, bound = Series(POLYHIVE, "", "B", [size]), Series("The limit", "", "B", [limit])
        stage.results.measured.append((f"{work}, {figure}", ours))
        stage.results.comparisons.append(Comparison(f"{work}, {figure}", ours, bound, Target("within", 1)))
    stage.results.add(f"{work}, a get_table meanwhile", small_calls, {DIRECT: Target("within", 2)})


def measure(stage: Stage) -> None:
    work = f"{_READERS} stalled readers"
    _measure(stage, f"{work}, relayed", _Listing("get_partitions"))
    _measure(stage, f"{work}, translated", _Listing("get_partitions_by_filter", fixture.FILTER_OF_ALL))

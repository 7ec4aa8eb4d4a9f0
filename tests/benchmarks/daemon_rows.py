"""The daemon's rows. They run as a program of their own, with their servers and clients in one network namespace."""

import json
import pickle
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

from benchmarks import crowd, detour, fixture, network, stall, waggle_dance
from benchmarks.programs import Served
from benchmarks.results import Results
from benchmarks.stage import Stage
from support.servers.metastore import Metastore
from support.servers.wrapper import owning
from support.tools.console import DevError, exit_with, say

# The crowd comes first, so that no listing has grown Waggle Dance's heap when its memory is read.
ROWS: Mapping[str, Callable[[Stage], None]] = {"crowd": crowd.measure, "daemon": detour.measure, "stall": stall.measure}

# The server holds a whole listing for each stalled reader.
_SERVER_HEAP = "-Xmx4g"


def _needs_rival(rows: Sequence[str], with_java: bool) -> bool:
    return with_java and set(rows) != {"stall"}


def measure(rows: Sequence[str], instance: str, with_java: bool) -> Results:
    # Nothing can be fetched from inside the namespace.
    fixture.fetch()
    if _needs_rival(rows, with_java):
        waggle_dance.install()
    with tempfile.NamedTemporaryFile() as file:
        task = json.dumps({"rows": rows, "instance": f"{instance}-daemon", "with_java": with_java})
        with subprocess.Popen([*network.UNSHARE, sys.executable, "-B", "-m", __name__, task, file.name]) as child:
            try:
                if status := child.wait():
                    raise DevError(f"the daemon's rows, which run under `unshare`, exited with {status}")
            finally:
                child.terminate()
                child.wait()
        results: Results = pickle.load(file)
    return results


def _measure_inside(rows: Sequence[str], instance: str, with_java: bool) -> Results:
    network.start_loopback()
    with owning(instance):
        metastore = Metastore(fixture.RELEASE, instance)
        fixture.start(metastore, _SERVER_HEAP)
        server = Served(metastore.running_uri(), json.loads((metastore.folder / "process.json").read_text())["pid"])
        with waggle_dance.serving(server.uri) if _needs_rival(rows, with_java) else nullcontext() as rival:
            stage = Stage(server, rival, with_java)
            for name in rows:
                say(f"Measuring {name}")
                ROWS[name](stage)
    return stage.results


def _main() -> int:
    task, output = sys.argv[1:]
    Path(output).write_bytes(pickle.dumps(_measure_inside(**json.loads(task))))
    return 0


if __name__ == "__main__":
    exit_with(_main)

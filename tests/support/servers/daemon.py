"""A server process on loopback. It outlives the process that starts it, and any other can find it by its folder."""

import json
import os
import random
import re
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from support.servers.process import Process
from support.tools.cache import locked
from support.tools.console import Command, DevError, say

HOST = "127.0.0.1"

_START_SECONDS = 300
_RECORD = "process.json"
# From 32768 up, Linux gives ports to any socket that asks.
_PORTS = range(12000, 32768)
_UNTRIED_PORTS = iter(random.sample(_PORTS, len(_PORTS)))


def free_port() -> int:
    """Returns a port that stays free while a server starts, and never the same one twice."""
    for port in _UNTRIED_PORTS:
        with socket.socket() as probe, suppress(OSError):
            probe.bind((HOST, port))
            return port
    raise DevError("no port is free")


class Daemon:
    def __init__(self, title: str, folder: Path) -> None:
        self.title = title
        self.folder = folder
        self.log = folder / "server.log"
        self._record = folder / _RECORD

    def port(self) -> int | None:
        """Returns None unless the server is running."""
        if recorded := self._recorded():
            process, port = recorded
            if process.is_running() and self._listens(process, port):
                return port
        return None

    def running_port(self) -> int:
        if port := self.port():
            return port
        raise DevError(f"{self.title} is not running; see {self.log}")

    def start(self, prepare: Callable[[int], Command], started: bytes, port: int | None = None) -> bool:
        """Returns False, and changes nothing, if the server is running.

        `prepare` fills the emptied folder and returns the command that serves the given port. The server is ready once
        it listens and its log matches the pattern `started`.
        """
        with locked(self.folder):
            if self.port():
                return False
            self.kill()
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir()
            port = port or free_port()
            command = prepare(port)
            say(f"Starting {self.title}, logging to {self.log}")
            process = self._spawn(command)
            try:
                self._record.write_text(json.dumps({"pid": process.pid, "birth": process.birth, "port": port}))
                self._await_ready(process, port, started)
            except BaseException:
                process.kill()
                raise
            return True

    def stop(self) -> bool:
        """Sends SIGKILL, and returns whether the server was running. Its folder stays until the next start."""
        with locked(self.folder):
            return self.kill()

    def kill(self) -> bool:
        """Like `stop`, but does not wait for a start in progress to finish."""
        recorded = self._recorded()
        if not recorded or not recorded[0].is_running():
            return False
        recorded[0].kill()
        return True

    def _recorded(self) -> tuple[Process, int] | None:
        try:
            record = json.loads(self._record.read_text())
        except (FileNotFoundError, json.JSONDecodeError):
            return None
        return Process(record["pid"], record["birth"]), record["port"]

    def _spawn(self, command: Command) -> Process:
        # These would lead a server to the site files or the realm of the developer's own cluster.
        foreign = ("HIVE_", "HADOOP_", "METASTORE_", "KRB5")
        environment = {k: v for k, v in os.environ.items() if not k.startswith(foreign)}
        with self.log.open("a") as log:
            child = subprocess.Popen(
                command,
                cwd=self.folder,
                env=environment,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        return Process.of(child.pid)

    def _listens(self, process: Process, port: int) -> bool:
        """Ends a server that other machines could reach: it has no authentication, or its secrets are public."""
        listeners = process.listeners()
        for address, exposed in (*listeners, *process.datagram_listeners()):
            if not address.is_loopback:
                process.kill()
                raise DevError(
                    f"{self.title} listened on {address}:{exposed}, which is not loopback, so it was stopped"
                )
        return any(listening == port for _, listening in listeners)

    def _await_ready(self, process: Process, port: int, started: bytes) -> None:
        deadline = time.monotonic() + _START_SECONDS
        while not (self._listens(process, port) and re.search(started, self.log.read_bytes())):
            if not process.is_running():
                raise self._start_failure("exited while starting")
            if time.monotonic() > deadline:
                raise self._start_failure(f"was not ready within {_START_SECONDS} s")
            time.sleep(0.2)

    def _start_failure(self, what: str) -> DevError:
        ending = "\n".join(self.log.read_text(errors="replace").splitlines()[-30:])
        return DevError(f"{self.title} {what}. {self.log} ends:\n{ending}")


def stop_all(folder: Path) -> bool:
    """Stops every server in or below the folder, and returns whether any was running."""
    stopped = False
    for parent, children, files in os.walk(folder):
        if _RECORD in files:
            stopped |= Daemon("A server", Path(parent)).stop()
            children.clear()
    return stopped

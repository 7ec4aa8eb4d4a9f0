"""The options of ./dev bench, and its runs from start to report."""

import argparse
import signal
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack

from benchmarks import daemon_rows, duckdb_rows, fixture, page, real_rows, report, rows, scan_rows
from benchmarks.results import Results, median_of_runs
from benchmarks.run import Run
from support.servers.metastore import Metastore
from support.servers.wrapper import instance_name
from support.tools import cmake
from support.tools.console import say

_NATIVE = "native"
_ROWS: Mapping[str, Callable[[Run], None]] = {
    **rows.ROWS,
    **real_rows.ROWS,
    **scan_rows.ROWS,
    "duckdb": duckdb_rows.measure,
}
_ALL_ROWS = [*_ROWS, *daemon_rows.ROWS]


def _selection(text: str) -> list[str]:
    words = text.split(",")
    if unknown := set(words) - {*_ALL_ROWS, _NATIVE}:
        raise argparse.ArgumentTypeError(f"'{min(unknown)}' is none of {', '.join([*_ALL_ROWS, _NATIVE])}")
    return words


def add_arguments(parser: argparse.ArgumentParser) -> None:
    mode = parser.add_mutually_exclusive_group()
    mode.add_argument(
        "--only",
        type=_selection,
        default=[],
        metavar="NAME,...",
        help=f"some of the rows {', '.join(_ALL_ROWS)}; `{_NATIVE}` leaves out the Java rivals",
    )
    mode.add_argument(
        "--write",
        action="store_true",
        help=f"run the rows of docs/reference/performance.md {page.RUNS} times, and rewrite it",
    )
    mode.add_argument("--serve", action="store_true", help="start the real servers, print their URIs and leave them")
    mode.add_argument("--replay", action="store_true", help="print the URIs of replay servers, and serve until Ctrl-C")
    parser.add_argument(
        "--instance", default="bench", type=instance_name, help="the real servers' name; running ones are used and left"
    )


def _serve(instance: str) -> None:
    for release in fixture.RELEASES:
        server = Metastore(release, instance)
        fixture.start(server)
        print(release.name, server.running_uri())


def _replay(instance: str) -> None:
    with ExitStack() as cleanup:
        run = Run(instance, with_java=False, cleanup=cleanup)
        for row, variant in (("listing", ()), ("distinct", ("distinct",)), ("streaming", ("100",))):
            print(row, cleanup.enter_context(run.replaying(*variant)), flush=True)
        signal.pause()


def _measure(chosen: Collection[str], instance: str, with_java: bool) -> Results:
    with ExitStack() as cleanup:
        run = Run(instance, with_java, cleanup)
        for name in (name for name in _ROWS if name in chosen):
            say(f"Measuring {name}")
            _ROWS[name](run)
    if names := [name for name in daemon_rows.ROWS if name in chosen]:
        run.results.extend(daemon_rows.measure(names, instance, with_java))
    print(report.as_text(run.results), flush=True)
    return run.results


def _write(instance: str) -> None:
    # Each run needs new servers: the partitions of `history` slow down Java's filters on every other table.
    for release in fixture.RELEASES:
        Metastore(release, instance).stop()
    results = median_of_runs([_measure(page.ROWS, instance, with_java=True) for _ in range(page.RUNS)])
    print(f"\nThe medians of {page.RUNS} runs\n\n{report.as_text(results)}")
    page.write(results)


def bench(options: argparse.Namespace) -> None:
    cmake.build("polyhive_benchmarks")
    if options.serve:
        _serve(options.instance)
    elif options.replay:
        _replay(options.instance)
    elif options.write:
        _write(f"{options.instance}_write")
    else:
        _measure(set(options.only) - {_NATIVE} or _ALL_ROWS, options.instance, _NATIVE not in options.only)

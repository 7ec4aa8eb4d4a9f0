"""Writes the table and the chart of docs/reference/performance.md."""

import os
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from benchmarks import chart
from benchmarks.contest import FLOOR, GENERATED, JAVA
from benchmarks.real_rows import DELAYS_MS, SHARE
from benchmarks.report import number, quantity, target_text
from benchmarks.results import Comparison, Results
from benchmarks.stage import DIRECT
from support.tools.console import ROOT, DevError

RUNS = 3
ROWS = ("listing", "memory", "table", "process", "real", "history", "planning", "duckdb", "daemon")

_PAGE = ROOT / "docs/reference/performance.md"
_CHART = _PAGE.with_suffix(".svg")
_BEGIN, _END = (f"<!-- Written by ./dev bench --write: {edge} -->\n" for edge in ("begin", "end"))

# The comparisons that users choose by, as the start of their work's name and their rival.
_SHOWN = (
    ("Listing, Hive", JAVA),
    ("Listing, three fields", JAVA),
    ("Equality filter", JAVA),
    ("Range filter", JAVA),
    ("One day of", JAVA),
    ("Listing, replayed", JAVA),
    ("Listing, replayed", GENERATED),
    ("Memory kept", JAVA),
    ("One get_table, replayed", GENERATED),
    ("Whole process", JAVA),
    ("Planning", "Spark 3.5"),
    ("DuckDB", "read_parquet"),
    ("Daemon", DIRECT),
)


def _machine() -> str:
    model = re.search(r"^model name\s*: (.+)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2**30
    return (
        f"Measured on {len(os.sched_getaffinity(0))} cores of {model[1] if model else platform.machine()} with"
        f" {memory:.0f} GiB, under {platform.freedesktop_os_release()['PRETTY_NAME']}."
    )


def _cells(results: Results, shown: Comparison) -> list[str]:
    def least(client: str) -> str:
        medians = [series.median for work, series in results.measured if (work, series.client) == (shown.work, client)]
        return quantity(shown.ours.unit, min(medians)) if medians else ""

    def away(delay: int) -> str:
        work = f"{shown.work}, {delay} ms away"
        return "".join(number(each.ratio) for each in results.comparisons if each.work == work)

    return [
        shown.work,
        quantity(shown.ours.unit, shown.ours.median),
        f"{shown.rival.client}: {quantity(shown.rival.unit, shown.rival.median)}",
        f"**{number(shown.ratio)}** ({' to '.join(map(number, shown.spread))})",
        target_text(shown) + ("" if shown.met else ", missed"),
        *map(away, DELAYS_MS),
        least(FLOOR),
        least(SHARE),
    ]


def _table(results: Results, shown: Sequence[Comparison]) -> str:
    heading = [
        "Work",
        "Polyhive",
        "Rival",
        "Ratio",
        "Target",
        *(f"{n} ms away" for n in DELAYS_MS),
        "Floor",
        "Our share",
    ]
    rows = [heading, ["---"] * len(heading), *(_cells(results, each) for each in shown)]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def write(results: Results) -> None:
    shown = [
        each
        for start, rival in _SHOWN
        for each in results.comparisons
        if each.work.startswith(start) and not each.work.endswith(" away") and each.rival.client == rival
    ]
    before, begin, rest = _PAGE.read_text().partition(_BEGIN)
    _, end, after = rest.partition(_END)
    if not (begin and end):
        raise DevError(f"{_PAGE} lacks the markers {_BEGIN.strip()} and {_END.strip()}")
    parts = [_table(results, shown), f"![Each ratio against its target]({_CHART.name})", _machine()]
    _PAGE.write_text(before + begin + "\n" + "\n\n".join(parts) + "\n\n" + end + after)
    _CHART.write_text(chart.draw(shown))

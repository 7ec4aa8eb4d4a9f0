"""Results as tables for the terminal."""

from collections.abc import Sequence

from benchmarks.results import Comparison, Results, Unit

_SCALES = {
    "s": ((1, "s"), (1e-3, "ms"), (1e-6, "µs")),
    "B": ((1e6, "MB"), (1, "B")),
    "/s": ((1, "a second"),),
    "requests": ((1, "requests"),),
}

Table = Sequence[Sequence[str]]


def number(value: float) -> str:
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def quantity(unit: Unit, *values: float) -> str:
    """One value, or a range."""
    scale, name = next((entry for entry in _SCALES[unit] if values[-1] >= entry[0]), _SCALES[unit][-1])
    return f"{' to '.join(number(value / scale) for value in values)} {name}"


def target_text(comparison: Comparison) -> str:
    target = comparison.target
    return f"{'at most' if target.kind == 'within' else 'at least'} {target.factor:g}"


def _ratios(results: Results) -> Table:
    return [("Work", "Polyhive", "Against", "Its figure", "Ratio", "Spread", "Target", "Result")] + [
        (
            each.work,
            quantity(each.ours.unit, each.ours.median),
            each.rival.label,
            quantity(each.rival.unit, each.rival.median),
            number(each.ratio),
            " to ".join(map(number, each.spread)),
            target_text(each),
            "met" if each.met else "MISSED",
        )
        for each in results.comparisons
    ]


def _measurements(results: Results) -> Table:
    return [("Work", "Client", "Median", "Quartiles", "Samples")] + [
        (
            work,
            series.label,
            quantity(series.unit, series.median),
            quantity(series.unit, *series.quartiles),
            f"{len(series.samples):,}",
        )
        for work, series in results.measured
    ]


def _aligned(table: Table) -> str:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in table)


def _tally(results: Results) -> str:
    return f"{sum(each.met for each in results.comparisons)} of {len(results.comparisons)} targets are met."


def as_text(results: Results) -> str:
    ratios = [_aligned(_ratios(results)), _tally(results)] if results.comparisons else []
    return "\n\n".join([_aligned(_measurements(results)), *ratios])

"""Samples, and how they compare with the targets."""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

POLYHIVE = "Polyhive"

Unit = Literal["s", "B", "/s", "requests"]


@dataclass(frozen=True)
class Series:
    """What one client took, in one of its ways to do the work. Less is better, except in a rate."""

    client: str
    way: str
    unit: Unit
    samples: Sequence[float]

    @property
    def label(self) -> str:
        return f"{self.client}, {self.way}" if self.way else self.client

    @property
    def median(self) -> float:
        return statistics.median(self.samples)

    @property
    def quartiles(self) -> tuple[float, float]:
        if len(self.samples) == 1:
            return self.median, self.median
        first, _, third = statistics.quantiles(self.samples, method="inclusive")
        return first, third


@dataclass(frozen=True)
class Target:
    """Polyhive is within `factor` times the rival's figure, or ahead of it by that factor."""

    kind: Literal["within", "ahead"]
    factor: float


@dataclass(frozen=True)
class Comparison:
    work: str
    ours: Series
    rival: Series
    target: Target
    ratios_of_runs: Sequence[float] = ()  # If it sums up several runs. Only figures from one run may be divided.

    def _pair(self) -> tuple[Series, Series]:
        pair = (self.ours, self.rival) if self.target.kind == "within" else (self.rival, self.ours)
        return pair[::-1] if self.ours.unit == "/s" else pair

    @property
    def ratio(self) -> float:
        above, below = self._pair()
        return statistics.median(self.ratios_of_runs or [above.median / below.median])

    @property
    def spread(self) -> tuple[float, float]:
        """The lowest and highest ratio of several runs, or in one run the ratios of opposite quartiles."""
        if self.ratios_of_runs:
            return min(self.ratios_of_runs), max(self.ratios_of_runs)
        above, below = (series.quartiles for series in self._pair())
        return above[0] / below[1], above[1] / below[0]

    def margin(self, ratio: float) -> float:
        """How many times better than the target a ratio is."""
        return self.target.factor / ratio if self.target.kind == "within" else ratio / self.target.factor

    @property
    def met(self) -> bool:
        return self.margin(self.ratio) >= 1


@dataclass
class Results:
    measured: list[tuple[str, Series]] = field(default_factory=list)
    comparisons: list[Comparison] = field(default_factory=list)

    def add(self, work: str, measured: Sequence[Series], targets: dict[str, Target]) -> None:
        """Compares Polyhive with the best way of each rival that has a target and was measured."""
        self.measured += [(work, series) for series in measured]
        worst_first = sorted(measured, key=lambda series: series.median if series.unit == "/s" else -series.median)
        best = {series.client: series for series in worst_first}
        self.comparisons += [
            Comparison(work, best[POLYHIVE], best[rival], target) for rival, target in targets.items() if rival in best
        ]

    def extend(self, other: "Results") -> None:
        self.measured += other.measured
        self.comparisons += other.comparisons


def _across(series: Sequence[Series]) -> Series:
    """Has each run's median as a sample. It names a way only if that was the same in all."""
    ways = {each.way for each in series}
    return replace(series[0], way=ways.pop() if len(ways) == 1 else "", samples=[each.median for each in series])


def median_of_runs(runs: Sequence[Results]) -> Results:
    """The runs must be of the same rows."""
    measured: dict[tuple[str, str], list[Series]] = {}
    for work, series in (entry for run in runs for entry in run.measured):
        measured.setdefault((work, series.label), []).append(series)
    comparisons = [
        replace(
            alike[0],
            ours=_across([each.ours for each in alike]),
            rival=_across([each.rival for each in alike]),
            ratios_of_runs=[each.ratio for each in alike],
        )
        for alike in zip(*(run.comparisons for run in runs), strict=True)
    ]
    return Results([(work, _across(series)) for (work, _), series in measured.items()], comparisons)

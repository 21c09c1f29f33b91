"""The geometry of the dashboards' charts. Places are in percent, so text keeps its size."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import accumulate

from evaluation.reports.analysis.system_grades import SystemGrades
from evaluation.reports.charts.criteria import Standing, Standings, tones
from evaluation.reports.formats.json import Data
from evaluation.reports.tables.table import Estimate, TopicName
from evaluation.stats import Undefined
from evaluation.stats.intervals import Summary
from ordering.learning.history import Tick

# A narrower part of a bar has no room for its label on a phone.
LEAST_SHARE_LABELLED = 0.12
SHADES = 4
TICKS_IN_ONE = 4
TOPICS_CHARTED = 10


@dataclass(frozen=True)
class Segment:
    tone: int
    start: str
    width: str
    middle: str
    label: str


@dataclass(frozen=True)
class Dot:
    """A mean and its interval."""

    at: str
    low: str
    high: str


def stacked_bar(system: SystemGrades) -> list[Segment]:
    given = system.distribution
    ends = accumulate(grade.share for grade in given)
    return [
        Segment(
            tone=tone,
            start=_percent(end - grade.share),
            width=_percent(grade.share),
            middle=_percent(end - grade.share / 2),
            label=f"{grade.share:.0%}" if grade.share >= LEAST_SHARE_LABELLED else "",
        )
        for grade, tone, end in zip(given, tones(len(given)), ends, strict=True)
        if grade.count
    ]


@dataclass(frozen=True)
class StandingsChart:
    standings: Standings
    rows: list[tuple[Standing, Dot]]
    ticks: list[Tick]


def standings_chart(standings: Standings, most: int) -> StandingsChart:
    def at(value: float) -> str:
        return _percent((value - standings.worst) / (standings.best - standings.worst))

    rows = []
    for row in standings.rows[:most]:
        ends = (row.value, row.value) if isinstance(row.ci, Undefined) else row.ci
        rows.append((row, Dot(*map(at, (row.value, *ends)))))
    ticks = [Tick(at(value), label) for value, label in standings.ticks.items()]
    return StandingsChart(standings, rows, ticks)


def correlation_dot(estimate: Estimate) -> Dot | None:
    if isinstance(estimate.mean, Undefined):
        return None
    ends = (estimate.mean, estimate.mean) if isinstance(estimate.ci, Undefined) else estimate.ci
    return Dot(*(_percent((value + 1) / 2) for value in (estimate.mean, *ends)))


@dataclass(frozen=True)
class TauChart:
    # A name, its mean and its dot. People come last, if they have a mean.
    rows: list[tuple[str, float, Dot]]
    ticks: list[Tick]
    has_people: bool


def tau_dots(standings: list[tuple[str, Data]]) -> TauChart:
    """The axis runs up to 1, from as far below 0 as the intervals need."""
    scored = [(name, data["tau"]) for name, data in standings if data["tau"]["mean"] is not None]
    ends = [tau["ci"] or (tau["mean"], tau["mean"]) for _, tau in scored]
    first = math.floor(min([0, *(low for low, _ in ends)]) * TICKS_IN_ONE)
    lowest = first / TICKS_IN_ONE

    def at(value: float) -> str:
        return _percent((value - lowest) / (1 - lowest))

    return TauChart(
        rows=[
            (name, tau["mean"], Dot(*map(at, (tau["mean"], *pair))))
            for (name, tau), pair in zip(scored, ends, strict=True)
        ],
        ticks=[
            Tick(at(n / TICKS_IN_ONE), "" if n % 2 else f"{n / TICKS_IN_ONE:g}".replace("-", "−"))
            for n in range(first, TICKS_IN_ONE + 1)
        ],
        has_people=standings[-1][1]["tau"]["mean"] is not None,
    )


@dataclass(frozen=True)
class SharesChart:
    """A share over all topics, above the topics where it is lowest."""

    mean: float
    dot: Dot
    rows: list[tuple[TopicName, float, str]]
    topics: int


def shares_chart(
    summary: Summary, topics: Iterable[tuple[TopicName, float | Undefined]], *, least: float
) -> SharesChart | None:
    """Of a measure that runs from `least` to 1. For τ, the share is that of agreeing pairs."""
    if isinstance(summary.mean, Undefined):
        return None

    def share(value: float) -> float:
        return (value - least) / (1 - least)

    ends = (summary.mean, summary.mean) if isinstance(summary.ci, Undefined) else summary.ci
    scored = [(name, share(value)) for name, value in topics if not isinstance(value, Undefined)]
    scored.sort(key=lambda row: (row[1], row[0].id))
    return SharesChart(
        mean=share(summary.mean),
        dot=Dot(*(_percent(share(value)) for value in (summary.mean, *ends))),
        rows=[(name, value, _percent(value)) for name, value in scored[:TOPICS_CHARTED]],
        topics=len(scored),
    )


def shade(tau: float) -> str:
    """The CSS class of a cell in the τ matrix."""
    return "shade-negative" if round(tau, 2) < 0 else f"shade-{min(int(tau * SHADES), SHADES - 1)}"


def _percent(share: float) -> str:
    return f"{share:z.2%}"


@dataclass(frozen=True)
class Curve:
    name: str
    # Across and down, in a box of 100 by 100.
    points: list[tuple[str, str]]


@dataclass(frozen=True)
class PrecisionChart:
    curves: list[Curve]
    across: list[Tick]
    up: list[Tick]


def precision_chart(result: Data) -> PrecisionChart | None:
    curves = {name: m["precision"] for name, m in result["methods"].items() if m["precision"]}
    if not curves:
        return None
    lengths = list(next(iter(curves.values())))
    across = {n: f"{100 * (i + 0.5) / len(lengths):.2f}" for i, n in enumerate(lengths)}
    highest = max(max(curve.values()) for curve in curves.values())
    top = next(top for top in (0.2, 0.4, 0.6, 0.8, 1.0) if highest <= top)
    return PrecisionChart(
        curves=[
            Curve(name, [(across[n], f"{100 - 100 * p / top:z.2f}") for n, p in curve.items()])
            for name, curve in curves.items()
        ],
        across=[Tick(f"{at}%", n) for n, at in across.items()],
        up=[Tick(f"{100 - 25 * n}%", f"{top * n / 4:.2f}") for n in range(5)],
    )

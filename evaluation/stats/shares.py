"""Shares of grades, and the chance of a better grade, over new topics and new judges."""

import math
from dataclasses import dataclass

import numpy as np

from evaluation.stats.clustered import ClusteredMeans, Design, Floats
from evaluation.stats.summary import LEVEL, Interval
from evaluation.stats.undefined import Undefined

SIGNIFICANCE = 0.05
POWER = 0.8
MOST_GROWTH = 100
ALWAYS_TIED = Undefined("The two systems got the same grade every time.")
EVENLY_SPLIT = Undefined("Wins and losses cancel out on every topic and for every judge.")
TOO_CLOSE = Undefined(f"The two are so close that {MOST_GROWTH} times the grades would not do.")


@dataclass(frozen=True)
class Superiority:
    """The chance that the first system gets the better grade, a tie counting half."""

    value: float
    ci: Interval | Undefined
    t: float | Undefined
    df: float | Undefined
    p: float | Undefined


def share_intervals(hits: np.ndarray, design: Design) -> list[Interval | Undefined]:
    """`hits` has a row for each grade given and a column of 0 and 1 for each share."""
    if why := design.too_small:
        return [why] * hits.shape[1]
    low, high = share_bounds(design.means(hits), design.topics)
    return [Interval(*ends) for ends in zip(low.tolist(), high.tolist(), strict=True)]


def superiority(outcomes: Floats, design: Design) -> Superiority:
    """`outcomes` holds 1 for a win, ½ for a tie and 0 for a loss, within a topic and a judge."""
    value = float(outcomes.mean())
    why = design.too_small or (ALWAYS_TIED if (outcomes == 0.5).all() else None)
    if why:
        return Superiority(value, why, why, why, why)
    found = design.means(outcomes[:, None])
    if value == 0.5 and not found.error[0]:
        return Superiority(value, EVENLY_SPLIT, EVENLY_SPLIT, EVENLY_SPLIT, EVENLY_SPLIT)
    low, high = share_bounds(found, design.topics)
    t, p = against_half(found, design.topics)
    ci = Interval(float(low[0]), float(high[0]))
    return Superiority(value, ci, float(t[0]), float(found.df[0]), float(p[0]))


def share_bounds(found: ClusteredMeans, topics: int) -> tuple[Floats, Floats]:
    """Wilson's interval at the effective sample size, with Student's t."""
    from scipy.special import stdtrit

    pull = stdtrit(found.df, (1 + LEVEL) / 2) ** 2 / _effective_size(found, topics)
    centre = (found.mean + pull / 2) / (1 + pull)
    margin = np.sqrt(pull * found.mean * (1 - found.mean) + pull**2 / 4) / (1 + pull)
    return (centre - margin).clip(0, found.mean), (centre + margin).clip(found.mean, 1)


def against_half(found: ClusteredMeans, topics: int) -> tuple[Floats, Floats]:
    """t and the two-sided p of the score test, which rejects where the interval leaves out ½."""
    from scipy.special import stdtr

    t = (2 * found.mean - 1) * np.sqrt(_effective_size(found, topics))
    return t, 2 * stdtr(found.df, -np.abs(t))


def growth_to_settle(t: float, df: float, level: float) -> float | Undefined:
    """By what factor topics and judges must both grow for 80% power, were the effect as seen."""
    from scipy.special import stdtrit

    factors = np.geomspace(1.02, MOST_GROWTH, math.ceil(math.log(MOST_GROWTH, 1.02)))
    grown = (df + 1) * factors - 1
    enough = abs(t) * np.sqrt(factors) >= stdtrit(grown, 1 - level / 2) + stdtrit(grown, POWER)
    return float(factors[enough.argmax()]) if enough.any() else TOO_CLOSE


def _effective_size(found: ClusteredMeans, topics: int) -> Floats:
    """How many independent answers of 0 or 1 would give this standard error."""
    size = np.full(len(found.mean), float(topics))
    return np.divide(found.mean * (1 - found.mean), found.error**2, out=size, where=found.error > 0)

"""A 95% interval from the estimates that leave out one topic at a time."""

import math

import numpy as np

from evaluation.stats.summary import ROUNDING, Interval, student_t
from evaluation.stats.undefined import NO_SPREAD, Undefined

RESTS_ON_ONE_TOPIC = Undefined("Without one of the topics the grades do not vary at all.")


def jackknife_interval(
    value: float, estimates: np.ndarray, bounds: tuple[float, float] = (-1.0, 1.0)
) -> Interval | Undefined:
    if np.ptp(estimates) <= ROUNDING:
        return NO_SPREAD
    df = len(estimates) - 1
    margin = student_t(df) * math.sqrt(df * estimates.var())
    # In a tiny sample an estimate can itself lie below the usual range.
    return Interval(min(value, max(value - margin, bounds[0])), min(value + margin, bounds[1]))

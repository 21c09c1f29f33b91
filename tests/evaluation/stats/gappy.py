"""Seeded tables of grades with ties and gaps: a row for each judge, a column for each item."""

import numpy as np

SCALE = np.array([1.0, 2.0, 3.0, 5.0, 9.0])


def gappy_table(seed):
    rng = np.random.default_rng(seed)
    judges, items = rng.integers(2, 6), rng.integers(14, 30)
    levels = (rng.integers(5, size=items) + rng.integers(-1, 2, (judges, items))).clip(0, 4)
    return np.where(rng.random(levels.shape) < 0.2, np.nan, SCALE[levels])


def columns(table):
    """Grades, items and judges, with an entry for each grade given."""
    judges, items = np.nonzero(~np.isnan(table))
    return table[judges, items], items, judges


def jackknife(value, estimates):
    from scipy import stats

    n = len(estimates)
    margin = stats.t.ppf(0.975, n - 1) * np.sqrt((n - 1) * np.var(estimates))
    return value - margin, value + margin

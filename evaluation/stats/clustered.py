"""The mean of answers that are alike within a topic and within a judge.

Topics and judges are crossed random effects. Their variances come from the method of moments,
which in a full table gives the usual (MS topics + MS judges − MS residual) / N.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.grades import Codes
from evaluation.stats.summary import ROUNDING
from evaluation.stats.undefined import ONE_TOPIC, Undefined

ONE_JUDGE = Undefined("An interval or a test over judges needs at least two judges.")

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class ClusteredMeans:
    """An entry for each column of values. `error` is the standard error, with `df` for its t."""

    mean: Floats
    error: Floats
    df: Floats


class Design:
    """Who answered on which topic, from a topic code and a judge code for each answer."""

    def __init__(self, topics: Codes, judges: Codes) -> None:
        width = judges.max() + 1
        cells, self._cell = np.unique(topics * width + judges, return_inverse=True)
        self._groups = [np.unique(codes, return_inverse=True)[1] for codes in divmod(cells, width)]
        self._weights = np.bincount(self._cell) / len(topics)
        self.topics, self.judges = (int(group.max()) + 1 for group in self._groups)

    @property
    def too_small(self) -> Undefined | None:
        if self.topics < 2:
            return ONE_TOPIC
        return ONE_JUDGE if self.judges < 2 else None

    def means(self, values: np.ndarray) -> ClusteredMeans:
        """`values` has a row for each answer and a column for each thing to average."""
        mean = values.mean(axis=0)
        residuals = group_sums(values - mean, self._cell) / len(values)
        by_group = [group_sums(residuals, group) for group in self._groups]
        squares = np.array([(sums**2).sum(axis=0) for sums in (*by_group, residuals)])
        expected, loads = self._expectations()
        # Where each judge has one topic, or each topic one judge, only a sum of two variances
        # can be told. That sum is all that the mean needs.
        variances = np.linalg.pinv(expected, rcond=1e-9) @ squares
        # What topics alone, and judges alone, would give as the variance of the mean.
        alone = squares[:2] / (1 - loads[:2, None])
        variance = np.maximum(loads @ variances, alone.max(axis=0))
        # Uneven workloads count as fewer topics or judges.
        free = np.maximum(1 / loads[:2] - 1, 1)
        spread = variance > ROUNDING**2
        # Two or three judges can look alike by luck. Crediting them with some of the residual
        # variance keeps that luck from buying degrees of freedom; it fades as judges are added.
        residual = np.outer(expected[:2, 2] / (1 - loads[:2]) / free**2, variances[2].clip(0))
        parts = (alone + residual) / np.where(spread, variance, 1)
        # Satterthwaite's degrees of freedom.
        df = 1 / np.maximum((parts**2 / free[:, None]).sum(axis=0), 1 / free.sum())
        df = np.maximum(df, free.min())
        # Answers that are all alike show no effect of judges: each topic then counts as one.
        return ClusteredMeans(mean, np.sqrt(variance) * spread, np.where(spread, df, free[0]))

    def _expectations(self) -> tuple[Floats, Floats]:
        """How topic, judge and residual variance enter each sum of squares, and the mean's."""
        cell = self._weights
        totals = [np.bincount(group, cell)[group] for group in self._groups] + [cell]
        loads = np.array([cell @ total for total in totals])
        expected = np.outer(loads, loads)
        for row, first in enumerate(totals):
            for column, second in enumerate(totals):
                shared = first if row == column else cell
                expected[row, column] += cell @ (shared - 2 * first * second)
        return expected, loads


def group_sums(rows: np.ndarray, groups: Codes) -> Floats:
    """Add up the rows of each group. Groups are numbered from 0 and none is empty."""
    order = groups.argsort(kind="stable")
    starts = np.flatnonzero(np.diff(groups[order], prepend=-1))
    return np.add.reduceat(rows[order], starts, axis=0)

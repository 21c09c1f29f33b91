"""Krippendorff's alpha for ordinal grades, with missing grades left out."""

import math
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from evaluation.stats.grades import given_grades
from evaluation.stats.summary import ROUNDING, Interval, student_t
from evaluation.stats.undefined import (
    NO_ANSWERS,
    NO_OVERLAP,
    NO_SPREAD,
    NO_VARIANCE,
    ONE_TOPIC,
    Undefined,
)

RESTS_ON_ONE_TOPIC = Undefined("Without one of the topics the grades do not vary at all.")


@dataclass(frozen=True)
class Alpha:
    """`items` and `topics` count those with two grades or more of one item."""

    value: float | Undefined
    ci: Interval | Undefined
    items: int
    topics: int


def ordinal_alpha(
    grades: ArrayLike, *, items: Iterable[Hashable], topics: Iterable[Hashable] | None = None
) -> Alpha:
    """Alpha from parallel columns with an entry per grade; NaN or None is a missing grade.

    The 95% interval is a jackknife that leaves out one topic at a time. Without `topics`,
    each item is a topic of its own.
    """
    items = list(items)
    levels, item_codes, topic_codes = given_grades(
        grades, items, items if topics is None else topics
    )
    if not len(levels):
        return Alpha(NO_ANSWERS, NO_ANSWERS, 0, 0)
    counts = np.zeros((item_codes.max() + 1, levels.max() + 1))
    np.add.at(counts, (item_codes, levels), 1)
    topic_of_item = np.empty(len(counts), dtype=np.intp)
    topic_of_item[item_codes] = topic_codes
    if (topic_of_item[item_codes] != topic_codes).any():
        raise ValueError("An item is listed under two topics: give each item a label of its own.")

    pairable = counts.sum(axis=1) > 1
    if not pairable.any():
        return Alpha(NO_OVERLAP, NO_OVERLAP, 0, 0)
    counts = counts[pairable]
    topic_of_item = np.unique(topic_of_item[pairable], return_inverse=True)[1]
    sizes = len(counts), int(topic_of_item.max()) + 1
    totals = np.zeros((sizes[1], counts.shape[1]))
    np.add.at(totals, topic_of_item, counts)
    if np.count_nonzero(totals.sum(axis=0)) < 2:
        return Alpha(NO_VARIANCE, NO_VARIANCE, *sizes)

    ranks = _centred_midranks(totals.sum(axis=0))
    observed = _disagreement(counts, ranks).sum()
    value = float(1 - observed / _disagreement(totals.sum(axis=0), ranks))
    return Alpha(value, _jackknife(value, counts, topic_of_item, totals), *sizes)


def _centred_midranks(counts: np.ndarray) -> NDArray[np.float64]:
    """From how often each grade occurs (last axis), its mean rank less the mean of all ranks."""
    return counts.cumsum(axis=-1) - counts / 2 - counts.sum(axis=-1, keepdims=True) / 2


def _disagreement(counts: np.ndarray, ranks: np.ndarray) -> NDArray[np.float64]:
    """For each row of n grades, the distances summed over its pairs and divided by n − 1.

    The ordinal distance between two grades is the squared difference of their midranks.
    """
    n = counts.sum(axis=-1)
    return (n * (counts * ranks**2).sum(axis=-1) - (counts * ranks).sum(axis=-1) ** 2) / (n - 1)


def _jackknife(
    value: float, counts: np.ndarray, topic_of_item: np.ndarray, totals: np.ndarray
) -> Interval | Undefined:
    topics = len(totals)
    if topics < 2:
        return ONE_TOPIC
    remaining = totals.sum(axis=0) - totals
    if (np.count_nonzero(remaining, axis=1) < 2).any():
        return RESTS_ON_ONE_TOPIC
    # Leaving a topic out moves the midranks. Disagreement is a quadratic form in them, so one
    # matrix gives it for all items under each topic's midranks; the topic's own items come off.
    ranks = _centred_midranks(remaining)
    coincidences = counts.T @ (counts / (counts.sum(axis=1, keepdims=True) - 1))
    form = np.diag(coincidences.sum(axis=1)) - coincidences
    own = np.bincount(topic_of_item, _disagreement(counts, ranks[topic_of_item]))
    observed = (ranks @ form * ranks).sum(axis=1) - own
    estimates = 1 - observed / _disagreement(remaining, ranks)
    if np.ptp(estimates) <= ROUNDING:
        return NO_SPREAD
    margin = student_t(topics - 1) * math.sqrt((topics - 1) * estimates.var())
    return Interval(max(value - margin, -1.0), min(value + margin, 1.0))

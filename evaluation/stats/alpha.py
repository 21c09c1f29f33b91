"""Krippendorff's alpha, with missing grades left out."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from evaluation.stats.clustered import Floats, group_sums
from evaluation.stats.grades import Codes, counts_by_item, given_grades, grade_values
from evaluation.stats.gwet import Coefficient
from evaluation.stats.jackknife import RESTS_ON_ONE_TOPIC, jackknife_interval
from evaluation.stats.undefined import NO_ANSWERS, NO_OVERLAP, NO_VARIANCE, ONE_TOPIC

Labels = Iterable[Hashable]


@dataclass(frozen=True)
class Alpha(Coefficient):
    """Krippendorff's alpha. `items` and `topics` count only what was graded twice or more."""


def ordinal_alpha(grades: ArrayLike, *, items: Labels, topics: Labels | None = None) -> Alpha:
    """Alpha from parallel columns with an entry per grade; NaN or None is a missing grade.

    The 95% interval is a jackknife that leaves out one topic at a time. Without `topics`,
    each item is a topic of its own.
    """
    return _alpha(grades, items, topics, "ordinal")


def nominal_alpha(grades: ArrayLike, *, items: Labels, topics: Labels | None = None) -> Alpha:
    """As `ordinal_alpha`, but any two different grades are equally far apart."""
    return _alpha(grades, items, topics, "nominal")


def interval_alpha(grades: ArrayLike, *, items: Labels, topics: Labels | None = None) -> Alpha:
    """As `ordinal_alpha`, but the distance between two grades is their squared difference."""
    return _alpha(grades, items, topics, "interval")


def _alpha(
    grades: ArrayLike,
    items: Labels,
    topics: Labels | None,
    metric: Literal["nominal", "ordinal", "interval"],
) -> Alpha:
    items = list(items)
    coded = given_grades(grades, items, items if topics is None else topics)
    if not len(coded[0]):
        return Alpha(NO_ANSWERS, NO_ANSWERS, 0, 0)
    counts, topic_of_item = counts_by_item(*coded)
    pairable = counts.sum(axis=1) > 1
    if not pairable.any():
        return Alpha(NO_OVERLAP, NO_OVERLAP, 0, 0)
    counts = counts[pairable]
    topic_of_item = np.unique(topic_of_item[pairable], return_inverse=True)[1]
    total = counts.sum(axis=0)
    remaining = total - group_sums(counts, topic_of_item)
    sizes = len(counts), len(remaining)
    if np.count_nonzero(total) < 2:
        return Alpha(NO_VARIANCE, NO_VARIANCE, *sizes)

    places = _centred_midranks(total) if metric == "ordinal" else None
    if metric == "interval":
        values = grade_values(grades)
        places = values - values.mean()
    by_item = _disagreement(counts, places)
    value = float(1 - by_item.sum() / _disagreement(total, places))
    if len(remaining) < 2:
        return Alpha(value, ONE_TOPIC, *sizes)
    if (np.count_nonzero(remaining, axis=1) < 2).any():
        return Alpha(value, RESTS_ON_ONE_TOPIC, *sizes)
    if metric == "ordinal":
        places = _centred_midranks(remaining)
        observed = _ordinal_disagreement_without_each(counts, topic_of_item, places)
    else:
        observed = by_item.sum() - np.bincount(topic_of_item, by_item)
    estimates = 1 - observed / _disagreement(remaining, places)
    return Alpha(value, jackknife_interval(value, estimates), *sizes)


def _centred_midranks(counts: np.ndarray) -> Floats:
    """From how often each grade occurs (last axis), its mean rank less the mean of all ranks."""
    return counts.cumsum(axis=-1) - counts / 2 - counts.sum(axis=-1, keepdims=True) / 2


def _disagreement(counts: np.ndarray, places: np.ndarray | None) -> Floats:
    """For each row of n grades, the distances summed over its pairs and divided by n − 1.

    A distance is the squared difference of two grades' places, or 1 where they have none.
    """
    n = counts.sum(axis=-1)
    if places is None:
        return (n**2 - (counts**2).sum(axis=-1)) / 2 / (n - 1)
    return (n * (counts * places**2).sum(axis=-1) - (counts * places).sum(axis=-1) ** 2) / (n - 1)


def _ordinal_disagreement_without_each(counts: np.ndarray, topics: Codes, ranks: Floats) -> Floats:
    # Leaving a topic out moves the midranks. Disagreement is a quadratic form in them, so one
    # matrix gives it for all items under each topic's midranks; the topic's own items come off.
    coincidences = counts.T @ (counts / (counts.sum(axis=1, keepdims=True) - 1))
    form = np.diag(coincidences.sum(axis=1)) - coincidences
    own = np.bincount(topics, _disagreement(counts, ranks[topics]))
    return (ranks @ form * ranks).sum(axis=1) - own

"""Raw agreement, and Gwet's AC2, which corrects it for chance."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluation.stats.clustered import Floats, group_sums
from evaluation.stats.grades import counts_by_item, given_grades, grade_values
from evaluation.stats.jackknife import jackknife_interval
from evaluation.stats.summary import Interval
from evaluation.stats.undefined import NO_ANSWERS, NO_OVERLAP, NO_VARIANCE, ONE_TOPIC, Undefined


@dataclass(frozen=True)
class Coefficient:
    """`items` and `topics` count those with two grades or more of one item."""

    value: float | Undefined
    ci: Interval | Undefined
    items: int
    topics: int


def raw_agreement(
    grades: ArrayLike, *, items: Iterable[Hashable], topics: Iterable[Hashable] | None = None
) -> Coefficient:
    """The share of an item's pairs of grades that are equal, averaged over items."""
    tallied = _tally(grades, items, topics)
    if isinstance(tallied, Undefined):
        return Coefficient(tallied, tallied, 0, 0)
    counts, topic_of_item = tallied
    n = counts.sum(axis=1)
    equal = (counts * (counts - 1)).sum(axis=1) / np.maximum(n * (n - 1), 1)
    by_topic = group_sums(np.column_stack([n > 1, equal]), topic_of_item)
    by_topic = by_topic[by_topic[:, 0] > 0]
    total = by_topic.sum(axis=0)
    value, rest = float(total[1] / total[0]), total - by_topic
    ci = jackknife_interval(value, rest[:, 1] / rest[:, 0], (0, 1)) if len(rest) > 1 else ONE_TOPIC
    return Coefficient(value, ci, int(total[0]), len(by_topic))


def gwet_ac2(
    grades: ArrayLike,
    *,
    items: Iterable[Hashable],
    topics: Iterable[Hashable] | None = None,
    scale: ArrayLike | None = None,
) -> Coefficient:
    """AC2 with quadratic weights. `scale` lists the possible grades; by default, those given.

    An item with one grade counts towards chance agreement only.
    """
    values = grade_values(grades)
    possible = values if scale is None else grade_values(scale)
    if not np.isin(values, possible).all():
        raise ValueError("Some grades are not on the scale.")
    tallied = _tally(grades, items, topics)
    if isinstance(tallied, Undefined):
        return Coefficient(tallied, tallied, 0, 0)
    counts, topic_of_item = tallied
    n = counts.sum(axis=1)
    sizes = int((n > 1).sum()), len(np.unique(topic_of_item[n > 1]))
    if np.count_nonzero(counts[n > 1].sum(axis=0)) < 2:
        return Coefficient(NO_VARIANCE, NO_VARIANCE, *sizes)

    # A weight is 1 − (x − y)² on a scale from 0 to 1, and the mean of (x − y)² over pairs is
    # twice a variance, so no table of weights is needed.
    places = (values - possible[0]) / np.ptp(possible)
    apart = 2 * (counts @ places**2 - (counts @ places) ** 2 / n) / np.maximum(n - 1, 1)
    mean_weight = 1 - 2 * (possible / np.ptp(possible)).var()
    chance_factor = mean_weight * len(possible) / (len(possible) - 1)

    def ac2(sums: Floats) -> Floats:
        shares = sums[..., 2:] / sums[..., 2:].sum(axis=-1, keepdims=True)
        chance = chance_factor * (shares * (1 - shares)).sum(axis=-1)
        return 1 - sums[..., 1] / sums[..., 0] / (1 - chance)

    by_topic = group_sums(np.column_stack([n > 1, apart, counts / n[:, None]]), topic_of_item)
    total = by_topic.sum(axis=0)
    value = float(ac2(total))
    ci = jackknife_interval(value, ac2(total - by_topic)) if sizes[1] > 1 else ONE_TOPIC
    return Coefficient(value, ci, *sizes)


def _tally(
    grades: ArrayLike, items: Iterable[Hashable], topics: Iterable[Hashable] | None
) -> tuple[np.ndarray, np.ndarray] | Undefined:
    items = list(items)
    coded = given_grades(grades, items, items if topics is None else topics)
    if not len(coded[0]):
        return NO_ANSWERS
    counts, topic_of_item = counts_by_item(*coded)
    return (counts, topic_of_item) if counts.sum(axis=1).max() > 1 else NO_OVERLAP

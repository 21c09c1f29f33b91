"""Judges one by one and in pairs: severity, weighted kappa and confusion tables."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.stats.clustered import Floats
from evaluation.stats.grades import Codes
from evaluation.stats.intervals import Interval, jackknife_interval
from evaluation.stats.undefined import NO_OVERLAP, ONE_ITEM, ONE_TOPIC, Undefined

# Longer scales get no confusion tables and no interval for each grade.
LONGEST_SCALE = 11
MOST_PAIRS_OF_GRADES = 2_000_000
MOST_PAIRS_OF_JUDGES = 50_000
LONG_SCALE = Undefined(f"There are more than {LONGEST_SCALE} different grades.")
TOO_MANY_PAIRS = Undefined("There are too many pairs of judges to list one by one.")
ONE_GRADE_THROUGHOUT = Undefined("One of the two judges gave all their shared texts one grade.")

Confusion = tuple[tuple[int, ...], ...]


@dataclass(frozen=True, slots=True)
class JudgePair:
    """`confusion` has a row for each grade by `first` and a column for each by `second`."""

    first: str
    second: str
    n: int
    # Cohen's, with quadratic weights.
    kappa: float | Undefined
    agreement: float
    confusion: Confusion | Undefined


def judge_pairs(
    levels: Codes, items: Codes, judges: Codes, *, scale: Floats, names: Sequence[str]
) -> tuple[JudgePair, ...] | Undefined:
    """From an entry for each grade. `levels` point into `scale`, and `judges` into `names`."""
    sizes = np.bincount(items)
    if sizes.max() < 2:
        return NO_OVERLAP
    by_item = sizes * (sizes - 1) // 2
    if by_item.sum() > MOST_PAIRS_OF_GRADES or by_item.max() > MOST_PAIRS_OF_JUDGES:
        return TOO_MANY_PAIRS
    left, right = _pairs_within_items(items, judges)
    met, pair, n = np.unique(
        judges[left] * len(names) + judges[right], return_inverse=True, return_counts=True
    )
    if len(met) > MOST_PAIRS_OF_JUDGES:
        return TOO_MANY_PAIRS
    kappas = _kappas(scale[levels[left]], scale[levels[right]], pair, n)
    equal = (np.bincount(pair, levels[left] == levels[right]) / n).tolist()
    tables: list[Confusion | Undefined] = [LONG_SCALE] * len(met)
    if len(scale) <= LONGEST_SCALE:
        counts = np.zeros((len(met), len(scale), len(scale)), dtype=np.intp)
        np.add.at(counts, (pair, levels[left], levels[right]), 1)
        tables = [tuple(map(tuple, table)) for table in counts.tolist()]
    return tuple(
        JudgePair(names[code // len(names)], names[code % len(names)], count, kappa, same, table)
        for code, count, kappa, same, table in zip(
            met.tolist(), n.tolist(), kappas, equal, tables, strict=True
        )
    )


def _pairs_within_items(items: Codes, judges: Codes) -> tuple[Codes, Codes]:
    order = np.lexsort((judges, items))
    later = np.bincount(items).cumsum()[items[order]] - np.arange(len(order)) - 1
    left = np.repeat(np.arange(len(order)), later)
    step = np.arange(len(left)) - np.repeat(later.cumsum() - later, later) + 1
    return order[left], order[left + step]


def _kappas(x: Floats, y: Floats, pair: Codes, n: Codes) -> list[float | Undefined]:
    """With quadratic weights, kappa is 2 cov / (var x + var y + the squared gap of the means)."""

    def mean(values: Floats) -> Floats:
        return np.bincount(pair, values) / n

    some_entry = np.unique(pair, return_index=True)[1][pair]
    varied = (mean(x != x[some_entry]) > 0) & (mean(y != y[some_entry]) > 0)
    dx, dy = x - mean(x)[pair], y - mean(y)[pair]
    expected = mean(dx**2 + dy**2) + mean(x - y) ** 2
    kappas = 2 * mean(dx * dy) / np.where(varied, expected, 1)
    return [
        kappa if defined else ONE_ITEM if count < 2 else ONE_GRADE_THROUGHOUT
        for kappa, defined, count in zip(kappas.tolist(), varied.tolist(), n.tolist(), strict=True)
    ]


def plain_kappa(pair: JudgePair) -> float | Undefined:
    """Cohen's without weights, for answers that have no order."""
    if isinstance(pair.kappa, Undefined) or isinstance(pair.confusion, Undefined):
        return pair.kappa
    chance = float(np.sum(pair.confusion, axis=0) @ np.sum(pair.confusion, axis=1)) / pair.n**2
    return (pair.agreement - chance) / (1 - chance)


ALONE = Undefined("Nobody else graded the texts that this judge graded.")


@dataclass(frozen=True)
class Severity:
    """Above 0 is harsher, in points of the scale. `n` and `topics` count what others graded too."""

    judge: str
    value: float | Undefined
    ci: Interval | Undefined
    n: int
    topics: int


def severities(
    scores: Floats, items: Codes, judges: Codes, topics: Codes, *, names: Sequence[str]
) -> tuple[Severity, ...]:
    others = np.bincount(items)[items] - 1
    gaps = (np.bincount(items, scores)[items] - scores) / np.maximum(others, 1) - scores
    shared = np.flatnonzero(others)
    shared = shared[judges[shared].argsort(kind="stable")]
    by_judge = np.split(shared, np.bincount(judges[shared], minlength=len(names)).cumsum()[:-1])
    span = float(np.ptp(scores))
    return tuple(
        _severity(name, gaps[own], topics[own], span)
        for name, own in zip(names, by_judge, strict=True)
    )


def _severity(judge: str, gaps: Floats, topics: Codes, span: float) -> Severity:
    if not len(gaps):
        return Severity(judge, ALONE, ALONE, 0, 0)
    _, topic, sizes = np.unique(topics, return_inverse=True, return_counts=True)
    value = float(gaps.mean())
    if len(sizes) < 2:
        return Severity(judge, value, ONE_TOPIC, len(gaps), 1)
    estimates = (gaps.sum() - np.bincount(topic, gaps)) / (len(gaps) - sizes)
    ci = jackknife_interval(value, estimates, (-span, span))
    return Severity(judge, value, ci, len(gaps), len(sizes))

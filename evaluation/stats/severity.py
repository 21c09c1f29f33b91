"""How much lower each judge grades than the others who graded the same items."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.stats.clustered import Floats
from evaluation.stats.grades import Codes
from evaluation.stats.jackknife import jackknife_interval
from evaluation.stats.summary import Interval
from evaluation.stats.undefined import ONE_TOPIC, Undefined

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

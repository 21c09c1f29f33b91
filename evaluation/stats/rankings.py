"""Agreement among several people who each ranked the same items."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from evaluation.stats.concordance import Concordance, concordance_of_ranks
from evaluation.stats.orders import Ranks, continuity_table, pair_signs
from evaluation.stats.undefined import NO_ANSWERS, ONE_RATER, ONE_SENTENCE, Undefined

# Pairs compared at once: enough to hide Python's overhead, few enough to stay in cache.
PAIRS_PER_BLOCK = 100_000


@dataclass(frozen=True)
class RankingAgreement:
    """τ, Spearman and continuity are means over all pairs of people."""

    tau: float
    spearman: float
    continuity: float
    kendall_w: Concordance


def ranking_agreement(ranks: ArrayLike) -> RankingAgreement | Undefined:
    """`ranks` has a row for each person and a column for each item, with no ties or gaps."""
    given = np.asarray(ranks, dtype=float)
    if given.shape[:1] == (0,):
        return NO_ANSWERS
    if given.ndim != 2:
        raise ValueError("Ranks need one row for each person and one column for each item.")
    people, size = given.shape
    if size < 2:
        return ONE_SENTENCE
    if people < 2:
        return ONE_RATER
    if not (np.diff(np.sort(given, axis=1), axis=1) > 0).all():
        raise ValueError("Each person must give every item a rank of its own: no ties or gaps.")
    places = given.argsort(axis=1).argsort(axis=1)
    # Rounding in a sum depends on the order of its terms, so fix that order.
    places = places[np.lexsort(places.T)]
    centred = places - (size - 1) / 2
    concordance = concordance_of_ranks(centred)
    assert not isinstance(concordance, Undefined), "ranks without ties always vary"
    return RankingAgreement(
        tau=_mean_cosine(pair_signs(places)),
        spearman=_mean_cosine(centred),
        continuity=_mean_continuity(places),
        kendall_w=concordance,
    )


def _mean_cosine(rows: np.ndarray) -> float:
    """The mean cosine over pairs of rows of one length, from |Σx|² = Σ|x|² + Σ x·y."""
    total = rows.sum(axis=0)
    own = len(rows) * (rows[0] @ rows[0])
    return float((total @ total - own) / (own * (len(rows) - 1)))


def _mean_continuity(ranks: Ranks) -> float:
    """Continuity is not linear in the ranks, so every pair is visited, a block at a time."""
    people = len(ranks)
    step = max(1, PAIRS_PER_BLOCK // people)
    total = 0.0
    for start in range(0, people, step):
        table = continuity_table(ranks[start : start + step], ranks[start:])
        rows = len(table)
        # The leading square holds each of its pairs twice, and each row against itself.
        np.fill_diagonal(table, 0.0)
        total += table[:, :rows].sum() / 2 + table[:, rows:].sum()
    return float(total / (people * (people - 1) / 2))

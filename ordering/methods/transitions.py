"""How likely one sentence is to follow another: Lapata's model with Katz back-off.

Equations 6, 7 and 9 to 15 of Bollegala, Okazaki and Ishizuka.
"""

from collections.abc import Iterable, Sequence

import numpy as np

from ordering.methods.features import incidence, vocabulary_of
from ordering.methods.pair_counts import LAST_TALLIED, PairCounts, count_pairs

# Good-Turing discounts the counts below this one, and trusts the rest.
_TRUSTED = LAST_TALLIED


def discounts(frequencies: np.ndarray) -> np.ndarray:
    """What is taken from a count of 0, 1, ... 5, and (last) from any higher count.

    `frequencies[r]` is the number of pairs seen exactly r times, for r up to 6.
    """
    counts = np.arange(1, _TRUSTED)
    if frequencies[1:].all():
        turing = (counts + 1) * frequencies[2:] / frequencies[1:-1]
        trusted_share = _TRUSTED * frequencies[_TRUSTED] / frequencies[1]
        if trusted_share < 1:
            kept = (turing / counts - trusted_share) / (1 - trusted_share)
            if ((kept > 0) & (kept <= 1)).all():
                return np.array([0, *(counts * (1 - kept)), 0])
    # The corpus is too small for Good-Turing: take the same amount from every count.
    once, twice = frequencies[1:3]
    amount = once / (once + 2 * twice) if once and twice else 0.5
    return np.array([0, *[amount] * _TRUSTED])


class TransitionModel:
    """P(word in the next sentence | word in this one)."""

    def __init__(self, source: PairCounts | Iterable[Sequence[frozenset[str]]]) -> None:
        """Learn from counts, or from documents as lists of word sets."""
        self._pairs = pairs = source if isinstance(source, PairCounts) else count_pairs(source)
        self._discounts = discounts(pairs.frequencies)
        totals, size = pairs.as_first, pairs.as_first.size
        # Starting from one leaves some probability for every word, the unknown one included.
        followers = pairs.as_second + 1

        freed, dropped = np.zeros(size), totals.copy()
        unseen_followers = np.full(size, followers.sum())
        for before, after, counts in pairs.batches():
            freed += np.bincount(before, self._discount(counts), size)
            dropped -= np.bincount(before, counts, size)
            unseen_followers -= np.bincount(before, followers[after], size)
        # Pairs too rare to keep count as unseen, and bring their whole share with them.
        freed += dropped
        # A word with only trusted counts frees nothing, which would make new pairs impossible.
        # It gets one more observation to share among them, as does a word never seen.
        extra = freed == 0
        self._totals = totals + extra
        self._back_off = (freed + extra) / self._totals / unseen_followers
        self._followers = followers

    def probabilities(self, before: Iterable[str], after: Iterable[str]) -> np.ndarray:
        """P(after[j] | before[i]) at [i, j]. All unknown words share one probability."""
        rows, columns = self._pairs.numbers(before), self._pairs.numbers(after)
        counts = self._pairs.lookup(rows, columns)
        return np.where(
            counts > 0,
            (counts - self._discount(counts)) / self._totals[rows, None],
            np.outer(self._back_off[rows], self._followers[columns]),
        )

    def mean_log_probabilities(self, sentences: Sequence[frozenset[str]]) -> np.ndarray:
        """At [i, j], log P(sentence j | sentence i) for each pair of their words; 0 with none."""
        vocabulary = vocabulary_of(sentences)
        shares = incidence(sentences, vocabulary)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        return shares @ np.log(self.probabilities(vocabulary, vocabulary)) @ shares.T

    def _discount(self, counts: np.ndarray) -> np.ndarray:
        return self._discounts[np.minimum(counts, _TRUSTED)]

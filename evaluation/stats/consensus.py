"""What several orders of the same sentences have in common. Sentences are columns of ranks."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.orders import Ranks, index_pairs
from evaluation.stats.undefined import Undefined
from ordering.methods.ensemble.search import improved_order

# The exact search doubles in time and memory with each further sentence.
LARGEST_EXACT = 18
NOT_SEARCHED = Undefined(f"With over {LARGEST_EXACT} sentences, not every order is tried.")


@dataclass(frozen=True)
class Consensus:
    """Kemeny's order: the one that reverses the fewest pairs, summed over people."""

    order: tuple[int, ...]
    reversals: int
    # How many orders are as good, this one included. Undefined where the search is a heuristic.
    equally_good: int | Undefined


@dataclass(frozen=True)
class DisputedPair:
    """`ahead` people put `first` before `second`; `behind`, who are no more, did the opposite."""

    first: int
    second: int
    ahead: int
    behind: int


def consensus(ranks: Ranks) -> Consensus:
    # Ties are settled by column, so the columns are put in order of mean place.
    columns = ranks.sum(axis=0).argsort(kind="stable")
    votes = _votes(ranks[:, columns])
    equally_good: int | Undefined = NOT_SEARCHED
    if len(columns) <= LARGEST_EXACT:
        order, equally_good = _exact_order(votes)
    else:
        order = improved_order((votes - votes.T).astype(float), np.zeros(votes.shape))
    reversals = int(np.tril(votes[order][:, order]).sum())
    return Consensus(tuple(columns[order].tolist()), reversals, equally_good)


def shared_blocks(ranks: Ranks) -> list[tuple[int, ...]]:
    """The longest runs, of two or more, that everyone has side by side and in the same order."""
    order = ranks[0].argsort().tolist()
    runs = [order[:1]]
    for earlier, later in pairwise(order):
        if (ranks[:, later] == ranks[:, earlier] + 1).all():
            runs[-1].append(later)
        else:
            runs.append([later])
    return [tuple(run) for run in runs if len(run) > 1]


def disputed_pairs(ranks: Ranks) -> list[DisputedPair]:
    """Every pair that people put both ways round, the most evenly split first."""
    votes = _votes(ranks).tolist()
    pairs = []
    for left, right in np.column_stack(index_pairs(len(votes))).tolist():
        first, second = (left, right) if votes[left][right] >= votes[right][left] else (right, left)
        if behind := votes[second][first]:
            pairs.append(DisputedPair(first, second, votes[first][second], behind))
    # Of pairs split alike, those that people set far apart are the larger quarrel.
    return sorted(
        pairs, key=lambda p: (-p.behind, -np.abs(ranks[:, p.first] - ranks[:, p.second]).sum())
    )


def _votes(ranks: Ranks) -> NDArray[np.int32]:
    """At [u, v], how many people put u before v."""
    return np.array([(place[:, None] < ranks).sum(axis=0) for place in ranks.T], dtype=np.int32)


def _exact_order(votes: NDArray[np.int32]) -> tuple[list[int], int]:
    """Dynamic programming over the set of sentences placed so far, all sets of a size at once."""
    size = len(votes)
    bits = 1 << np.arange(size)
    # At [s, v], the votes won by placing v after the set s.
    gain = np.zeros((1 << size, size), dtype=np.int32)
    members = np.zeros(1 << size, dtype=np.uint8)
    for sentence, bit in enumerate(bits):
        gain[bit : 2 * bit] = gain[:bit] + votes[sentence]
        members[bit : 2 * bit] = members[:bit] + 1
    best = np.zeros(1 << size, dtype=np.int32)
    ways = np.ones(1 << size, dtype=np.int64)

    def endings(sets: Ranks) -> NDArray[np.int32]:
        """For each set and sentence, the best score with that sentence last; −1 if it is absent."""
        rest = sets[:, None] ^ bits
        return np.where(sets[:, None] & bits, best[rest] + gain[rest, np.arange(size)], -1)

    for count in range(1, size + 1):
        sets = np.flatnonzero(members == count)
        scores = endings(sets)
        best[sets] = scores.max(axis=1)
        ways[sets] = (ways[sets[:, None] ^ bits] * (scores == best[sets, None])).sum(axis=1)

    order: list[int] = []
    unplaced = (1 << size) - 1
    while unplaced:
        last = int(np.flatnonzero(endings(np.array([unplaced]))[0] == best[unplaced])[-1])
        order.append(last)
        unplaced ^= 1 << last
    return order[::-1], int(ways[-1])

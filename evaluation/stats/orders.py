"""How close one order is to another.

τ, Spearman and continuity are as in Bollegala, Okazaki and Ishizuka, "A preference learning
approach to sentence ordering for multi-document summarization", section 4. The `*_table` functions
compare every row of one array of ranks with every row of another; ranks count from 0.
"""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.undefined import ONE_SENTENCE, Undefined

Ranks = NDArray[np.intp]
Matrix = NDArray[np.float64]

LONGEST_RUN = 4
SMOOTHING = 0.001


def kendall_tau(order: Sequence[Hashable], reference: Sequence[Hashable]) -> float | Undefined:
    """Kendall's τ: 1 for the same order, −1 for its reverse."""
    ranks = to_ranks([order, reference])
    return ONE_SENTENCE if len(order) < 2 else tau_table(ranks[:1], ranks[1:]).item()


def spearman(order: Sequence[Hashable], reference: Sequence[Hashable]) -> float | Undefined:
    """Spearman's rank correlation: 1 for the same order, −1 for its reverse."""
    ranks = to_ranks([order, reference])
    return ONE_SENTENCE if len(order) < 2 else spearman_table(ranks[:1], ranks[1:]).item()


def continuity(order: Sequence[Hashable], reference: Sequence[Hashable]) -> float | Undefined:
    """Average continuity: the smoothed geometric mean of `precision` for n from 2 to 4."""
    ranks = to_ranks([order, reference])
    return ONE_SENTENCE if len(order) < 2 else continuity_table(ranks[:1], ranks[1:]).item()


def precision(
    order: Sequence[Hashable], reference: Sequence[Hashable], n: int
) -> float | Undefined:
    """The share of the runs of `n` sentences in `order` that are also runs in `reference`."""
    if n < 2:
        raise ValueError(f"A run has at least two sentences, but n is {n}.")
    ranks = to_ranks([order, reference])
    if len(order) < n:
        return Undefined(f"There are fewer than {n} sentences.")
    *_, shared = _shared_runs(ranks[:1], ranks[1:], n)
    return shared.item() / (len(order) - n + 1)


def to_ranks(orders: Sequence[Sequence[Hashable]]) -> Ranks:
    """One row for each order and one column for each id, holding the id's place in that order."""
    # Sorted, so that the columns are the same whichever order is listed first.
    ids = sorted(orders[0], key=repr) if orders else []
    columns = {item: column for column, item in enumerate(ids)}
    for order in orders:
        if len(order) != len(columns) or columns.keys() != set(order):
            raise ValueError(
                "Orders must hold the same ids, each once: "
                f"got {list(order)} and {list(orders[0])}."
            )
    placed = np.array([[columns[item] for item in order] for order in orders], dtype=np.intp)
    return placed.reshape(len(orders), len(columns)).argsort(axis=1)


def pair_signs(ranks: Ranks, kind: type = np.float64) -> np.ndarray:
    """For each row and each pair of columns, 1 where the first comes earlier and −1 where later."""
    first, second = index_pairs(ranks.shape[1])
    return np.where(ranks[:, first] < ranks[:, second], kind(1), kind(-1))


@lru_cache(maxsize=32)
def index_pairs(size: int) -> tuple[Ranks, Ranks]:
    first, second = np.triu_indices(size, 1)
    return first, second


def tau_table(left: Ranks, right: Ranks) -> Matrix:
    signs = pair_signs(left)
    return signs @ pair_signs(right).T / signs.shape[1]


def spearman_table(left: Ranks, right: Ranks) -> Matrix:
    size = left.shape[1]
    middle = (size - 1) / 2
    return (left - middle) @ (right - middle).T / (size * (size**2 - 1) / 12)


def continuity_table(left: Ranks, right: Ranks) -> Matrix:
    factors = _continuity_factors(left.shape[1])
    table = np.ones((len(left), len(right)))
    for factor, shared in zip(factors, _shared_runs(left, right, len(factors) + 1), strict=True):
        table *= factor.take(shared)
    # Smoothing lifts equal orders to 1.001.
    return np.minimum(table, 1.0, out=table)


def exact_table(left: Ranks, right: Ranks) -> Matrix:
    """1 for equal orders, else 0."""
    return (accuracy_table(left, right) == 1).astype(float)


def accuracy_table(left: Ranks, right: Ranks) -> Matrix:
    """The share of sentences that stand in the same place."""
    return (left[:, None] == right).mean(axis=2)


def lcs_table(left: Ranks, right: Ranks) -> Matrix:
    """The longest common subsequence, over the length."""
    longest = [[_longest_rise(row) for row in right[:, order].tolist()] for order in left.argsort()]
    return np.array(longest) / left.shape[1]


def _longest_rise(places: list[int]) -> int:
    """The length of the longest rising subsequence, by patience sorting."""
    tops: list[int] = []
    for place in places:
        pile = bisect_left(tops, place)
        tops[pile : pile + 1] = [place]
    return len(tops)


@lru_cache(maxsize=32)
def _continuity_factors(size: int) -> tuple[Matrix, ...]:
    """For each length of run, its factor in the geometric mean, by the number of runs shared."""
    lengths = range(2, min(LONGEST_RUN, size) + 1)
    return tuple(
        (np.arange(size - n + 2) / (size - n + 1) + SMOOTHING) ** (1 / len(lengths))
        for n in lengths
    )


def _shared_runs(left: Ranks, right: Ranks, longest: int) -> Iterator[NDArray[np.integer]]:
    """For n from 2 to `longest`, how many runs of n each left row shares with each right row."""
    # The narrowest type keeps thousands of rows within the processor's cache.
    narrow = np.min_scalar_type(left.shape[1])
    places = np.ascontiguousarray(right.T, dtype=narrow)[left.argsort(axis=1).T]
    runs = places[:-1] + 1 == places[1:]
    for _ in range(2, longest + 1):
        yield runs.view(np.uint8).sum(axis=0, dtype=narrow)
        runs = runs[:-1] & runs[1:]

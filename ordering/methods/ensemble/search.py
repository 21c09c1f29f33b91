"""Finds the order with the highest score.

An order earns `before[u, v]` for every u placed anywhere before v, and `adjacent[u, v]` for every
u placed directly before v. `before` is antisymmetric.
"""

from functools import cache, lru_cache

import numpy as np

# The exact search doubles in cost with each further extract.
LARGEST_EXACT = 10
# The local search moves a run of extracts past its neighbours. These bound the run and the reach.
LONGEST_RUN = 4
REACH = 48
# A gain this small is only rounding.
TIE = 1e-9


def best_order(
    before: np.ndarray, adjacent: np.ndarray, generator: np.random.Generator
) -> list[int]:
    # Both searches settle a tie by number, so the numbers are drawn.
    draw = generator.permutation(len(before))
    if len(draw) < 2:
        return draw.tolist()
    search = exact_order if len(draw) <= LARGEST_EXACT else improved_order
    return draw[search(before[draw][:, draw], adjacent[draw][:, draw])].tolist()


def exact_order(before: np.ndarray, adjacent: np.ndarray) -> list[int]:
    """Dynamic programming over the set of extracts placed so far and the last of them."""
    size = len(before)
    members, layers = _subsets(size)
    gain = members @ before
    best = np.full(members.shape, -np.inf)
    best[1 << np.arange(size), np.arange(size)] = 0
    for subsets, last in layers:
        rest = subsets ^ (1 << last)
        best[subsets, last] = (best[rest] + adjacent.T[last]).max(axis=1) + gain[rest, last]

    order: list[int] = []
    subset = len(members) - 1
    while subset:
        scores = best[subset] + (adjacent[:, order[-1]] if order else 0)
        order.append(int((scores >= scores.max() - TIE).argmax()))
        subset ^= 1 << order[-1]
    return order[::-1]


@cache
def _subsets(size: int) -> tuple[np.ndarray, list[tuple[np.ndarray, ...]]]:
    """The members of each subset; and every (subset, member) for subsets of two, three, ..."""
    members = (np.arange(1 << size)[:, None] >> np.arange(size)) & 1
    counts = members.sum(axis=1, keepdims=True)
    return members, [np.nonzero(members * (counts == count)) for count in range(2, size + 1)]


def improved_order(before: np.ndarray, adjacent: np.ndarray) -> list[int]:
    """Sort by total preference, then exchange neighbouring runs until no exchange gains."""
    size = len(before)
    order = np.argsort(-before.sum(axis=1).round(9), kind="stable")
    starts, middles, ends = _exchanges(size)
    while True:
        gains = _gains(before[order][:, order], adjacent[order][:, order]).round(9)
        if gains.max() <= TIE:
            return order.tolist()
        # Exchanges that do not touch leave each other's gains alone, so one pass makes several.
        while gains[best := gains.argmax()] > TIE:
            start, middle, end = starts[best], middles[best], ends[best]
            order[start:end] = np.concatenate([order[middle:end], order[start:middle]])
            gains[(starts <= end) & (ends >= start)] = 0


@lru_cache(32)
def _exchanges(size: int) -> tuple[np.ndarray, ...]:
    """Every (start, middle, end) for which [start, middle) may change places with [middle, end)."""
    start, left, right = np.ogrid[:size, : REACH + 1, : REACH + 1]
    shorter = np.minimum(left, right)
    allowed = (shorter >= 1) & (shorter <= LONGEST_RUN) & (start + left + right <= size)
    starts, lefts, rights = np.nonzero(allowed)
    return starts, starts + lefts, starts + lefts + rights


def _gains(before: np.ndarray, adjacent: np.ndarray) -> np.ndarray:
    """What each exchange adds to the score of the order 0, 1, 2, ..."""
    size = len(before)
    start, middle, end = _exchanges(size)
    sums = np.zeros((size + 1, size + 1))
    sums[1:, 1:] = before.cumsum(axis=0).cumsum(axis=1)
    # At [i, j], the link from the extract just before cut i to the one just after cut j.
    links = np.zeros((size + 1, size + 1))
    links[1:, :-1] = adjacent
    links -= links.diagonal().copy()[:, None]
    # By antisymmetry, an exchange's gain is a sum of three terms that each depend on two cuts.
    table = (links - 2 * sums).ravel()
    width = size + 1
    return table[start * width + middle] + table[middle * width + end] + table[end * width + start]

"""Agreement between people who each picked some sentences and ordered them."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np

from evaluation.stats.rankings import PAIRS_PER_BLOCK


class PairScores(NamedTuple):
    """Some people's rows of square tables. NaN where a pair has no value, and on the diagonal."""

    # Cohen's κ on "picked or not", over all the sentences.
    kappa: np.ndarray
    # Dice's coefficient: the sentences in common, over the mean number picked.
    overlap: np.ndarray
    # Kendall's τ on the sentences in common, which needs two.
    tau: np.ndarray


def pair_scores(orders: Sequence[Sequence[Hashable]], sentences: int) -> Iterator[PairScores]:
    """The tables from the top, a block at a time. `sentences` is how many there were to pick."""
    number = {item: n for n, item in enumerate(dict.fromkeys(i for o in orders for i in o))}
    picks = _sparse(dict.fromkeys(order, 1) for order in orders)
    signs = _sparse(
        {
            (min(a, b), max(a, b)): 1 if a < b else -1
            for a, b in combinations(map(number.__getitem__, order), 2)
        }
        for order in orders
    )
    sizes = np.diff(picks.indptr).astype(float)
    step = max(1, PAIRS_PER_BLOCK // max(len(orders), 1))
    for start in range(0, len(orders), step):
        rows = slice(start, start + step)
        shared, own = _products(picks, rows), sizes[rows]
        mean, chance = np.add.outer(own, sizes) / 2, np.outer(own, sizes) / sentences
        with np.errstate(invalid="ignore"):
            scores = PairScores(
                kappa=(shared - chance) / (mean - chance),
                overlap=shared / mean,
                tau=_products(signs, rows) / (shared * (shared - 1) / 2),
            )
        for table in scores:
            np.fill_diagonal(table[:, start:], np.nan)
        yield scores


def _sparse(vectors: Iterable[dict[Any, int]]) -> Any:
    from scipy.sparse import csr_array

    given = list(vectors)
    column: dict[Any, int] = {}
    columns = [column.setdefault(key, len(column)) for each in given for key in each]
    rows = [row for row, each in enumerate(given) for _ in each]
    values = np.array([value for each in given for value in each.values()], dtype=np.float32)
    return csr_array((values, (rows, columns)), shape=(len(given), len(column) + 1))


def _products(table: Any, rows: slice) -> np.ndarray:
    """The dot product of these rows with every row. They are whole numbers, so none is rounded."""
    return np.ascontiguousarray((table @ table[rows].toarray().T).T, dtype=float)

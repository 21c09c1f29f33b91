"""Could people who order at random reach this W? For full orders, without ties.

Chance depends only on the numbers of people and sentences, so topics of one shape share the work.
"""

import math
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from evaluation.stats.concordance import Concordance
from evaluation.stats.orders import Ranks

MOST_CASES_TO_ENUMERATE = 50_000
MOST_PEOPLE_TO_PERMUTE = 20
MOST_SENTENCES_TO_PERMUTE = 30
PERMUTATIONS = 9999


@dataclass(frozen=True)
class Significance:
    p: float
    test: Literal["exact", "permutation", "chi-squared"]


def significance_of_w(ranks: Ranks, concordance: Concordance, *, seed: int) -> Significance:
    """`concordance` is that of `ranks`, which has at least two rows and two columns."""
    people, size = ranks.shape
    if people > MOST_PEOPLE_TO_PERMUTE or size > MOST_SENTENCES_TO_PERMUTE:
        return Significance(concordance.p, "chi-squared")
    # W rises with this whole number, in which equal values are equal without rounding.
    observed = _squares(ranks.sum(axis=0))
    if math.factorial(size) ** (people - 1) <= MOST_CASES_TO_ENUMERATE:
        return Significance(float((_every_case(people, size) >= observed).mean()), "exact")
    as_high = int((_drawn_cases(size, seed)[people - 1] >= observed).sum())
    return Significance((as_high + 1) / (PERMUTATIONS + 1), "permutation")


def _squares(totals: NDArray[np.integer]) -> NDArray[np.int32]:
    return np.asarray((totals * totals).sum(axis=-1), dtype=np.int32)


@lru_cache(maxsize=64)
def _every_case(people: int, size: int) -> NDArray[np.int32]:
    """Renaming the sentences changes nothing, so the first person's order is held fixed."""
    orders = np.array(list(permutations(range(size))))
    totals = orders[:1]
    for _ in range(people - 1):
        totals = (totals[:, None] + orders).reshape(-1, size)
    return _squares(totals)


@lru_cache(maxsize=MOST_SENTENCES_TO_PERMUTE)
def _drawn_cases(size: int, seed: int) -> NDArray[np.int32]:
    """A row of draws for one person, for two, and so on."""
    generator = np.random.default_rng(seed)
    orders = np.tile(np.arange(size), (PERMUTATIONS, 1))
    totals = np.zeros_like(orders)
    cases = np.empty((MOST_PEOPLE_TO_PERMUTE, PERMUTATIONS), dtype=np.int32)
    for row in cases:
        totals += generator.permuted(orders, axis=1)
        row[:] = _squares(totals)
    return cases

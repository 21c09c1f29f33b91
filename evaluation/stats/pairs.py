"""Mean τ for each pair of annotators, over the topics that both ordered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from evaluation.stats.orders import Ranks, index_pairs, tau_table


@dataclass(frozen=True, slots=True)
class PairTau:
    """`first` sorts before `second`; `n` counts the topics that they share."""

    first: str
    second: str
    tau: float
    n: int


def tau_by_pair(topics: Iterable[tuple[Sequence[str], Ranks]]) -> tuple[PairTau, ...]:
    """Each topic is its annotators and a row of ranks for each. Pairs that never met are absent."""
    comparable = [(people, ranks) for people, ranks in topics if min(ranks.shape) > 1]
    if not comparable:
        return ()
    names = sorted({name for people, _ in comparable for name in people})
    numbers = {name: number for number, name in enumerate(names)}
    cells, taus = [], []
    for people, ranks in comparable:
        who = np.array([numbers[name] for name in people], dtype=np.int64)
        left, right = index_pairs(len(people))
        first, second = who[left], who[right]
        cells.append(np.minimum(first, second) * len(names) + np.maximum(first, second))
        taus.append(tau_table(ranks, ranks)[left, right])
    cell, tau = np.concatenate(cells), np.concatenate(taus)
    # Sorting by τ as well makes each sum independent of the order of the topics.
    by_cell = np.lexsort((tau, cell))
    met, starts, counts = np.unique(cell[by_cell], return_index=True, return_counts=True)
    means = np.add.reduceat(tau[by_cell], starts) / counts
    return tuple(
        PairTau(names[code // len(names)], names[code % len(names)], mean, count)
        for code, mean, count in zip(met.tolist(), means.tolist(), counts.tolist(), strict=True)
    )

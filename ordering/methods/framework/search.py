"""From scores on pairs of extracts to an order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ordering.methods.framework.expert import Preferences

# Potentials this close differ only by rounding.
TIE = 1e-9


@dataclass(frozen=True)
class Step:
    """One choice, with the potential that each of the remaining extracts had."""

    placed: tuple[int, ...]
    remaining: tuple[int, ...]
    potentials: np.ndarray
    chosen: int


def greedy_steps(
    size: int, preferences: Preferences, generator: np.random.Generator
) -> Iterator[Step]:
    """Place next the extract most preferred to the rest, asking afresh after each choice.

    Algorithm 1 of Bollegala, Okazaki and Ishizuka.
    """
    placed: list[int] = []
    remaining = list(range(size))
    while remaining:
        among_remaining = preferences(placed)[remaining][:, remaining]
        potentials = among_remaining.sum(axis=1) - among_remaining.sum(axis=0)
        chosen = remaining[_draw_best(potentials.tolist(), generator)]
        yield Step(tuple(placed), tuple(remaining), potentials, chosen)
        placed.append(chosen)
        remaining.remove(chosen)


def greedy_order(size: int, preferences: Preferences, generator: np.random.Generator) -> list[int]:
    return [step.chosen for step in greedy_steps(size, preferences, generator)]


class GreedySearch:
    """`greedy_order` on a weighted sum of experts, quick to repeat with other weights.

    Potentials are linear in the weights, so each expert's own are kept along the last order found.
    The experts are asked again only from where a new order leaves that one.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._votes: Sequence[Preferences] = ()
        self._order: list[int] = []
        # A column for each expert, and a row for each extract that remained at each step.
        self._potentials = np.empty((0, 0))

    def order(
        self, votes: Sequence[Preferences], weights: np.ndarray, generator: np.random.Generator
    ) -> list[int]:
        known, self._order = self._order, []
        if votes != self._votes:
            self._votes, known = votes, []
            self._potentials = np.empty((self._size * (self._size + 1) // 2, len(votes)))
        placed: list[int] = []
        remaining, row = list(range(self._size)), 0
        while len(remaining) > 1:
            potentials = self._potentials[row : row + len(remaining)]
            if not known:
                views = np.array([vote(placed) for vote in votes], dtype=float)
                views = views.take(remaining, 1).take(remaining, 2)
                potentials[:] = (views - views.transpose(0, 2, 1)).sum(axis=2).T
            row += len(remaining)
            placed.append(remaining.pop(_draw_best((potentials @ weights).tolist(), generator)))
            if known and known[len(placed) - 1] != placed[-1]:
                known = []
        self._order = placed + remaining
        return list(self._order)


def _draw_best(potentials: list[float], generator: np.random.Generator) -> int:
    least = max(potentials) - TIE
    best = [place for place, potential in enumerate(potentials) if potential >= least]
    return best[generator.integers(len(best)) if len(best) > 1 else 0]


def best_chain(weights: np.ndarray, generator: np.random.Generator) -> list[int]:
    """From every start, keep taking the heaviest link; return the heaviest of those chains.

    `weights[u, v]` is the worth of v directly after u. Section 3.3 of Peng, He, Tian, Tian and Wen.
    """
    size = len(weights)
    if size < 2:
        return list(range(size))
    # The first of equals wins below, so the draw is made here.
    drawn = generator.permutation(size)
    weights = weights[drawn][:, drawn]
    starts = np.arange(size)
    steps, totals, used = [starts], np.zeros(size), np.eye(size, dtype=bool)
    for _ in range(size - 1):
        links = np.where(used, -np.inf, weights[steps[-1]])
        following = _first_best(links)
        totals += links[starts, following]
        used[starts, following] = True
        steps.append(following)
    return drawn[np.array(steps)[:, _first_best(totals)]].tolist()


def _first_best(scores: np.ndarray) -> np.ndarray:
    return (scores >= scores.max(axis=-1, keepdims=True) - TIE).argmax(axis=-1)

"""Turns pairwise preferences into an order: algorithm 1 of Bollegala, Okazaki and Ishizuka."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ordering.methods.experts.expert import Preferences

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
    """Place next the extract most preferred to the rest, asking afresh after each choice."""
    placed: list[int] = []
    remaining = list(range(size))
    while remaining:
        among_remaining = preferences(placed)[remaining][:, remaining]
        potentials = among_remaining.sum(axis=1) - among_remaining.sum(axis=0)
        best = np.flatnonzero(potentials >= potentials.max() - TIE)
        chosen = remaining[best[generator.integers(best.size) if best.size > 1 else 0]]
        yield Step(tuple(placed), tuple(remaining), potentials, chosen)
        placed.append(chosen)
        remaining.remove(chosen)


def greedy_order(size: int, preferences: Preferences, generator: np.random.Generator) -> list[int]:
    return [step.chosen for step in greedy_steps(size, preferences, generator)]

"""Links extracts into a chain: section 3.3 of Peng, He, Tian, Tian and Wen."""

import numpy as np

from ordering.methods.greedy import TIE


def best_chain(weights: np.ndarray, generator: np.random.Generator) -> list[int]:
    """From every start, keep taking the heaviest link; return the heaviest of those chains.

    `weights[u, v]` is the worth of v directly after u.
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

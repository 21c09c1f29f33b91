"""Joins the strongest pair of segments until one is left."""

import numpy as np

from ordering.methods.bottom_up.criteria import Segments
from ordering.methods.bottom_up.strength import Strength
from ordering.methods.greedy import TIE
from ordering.methods.material import TopicText


def join_segments(
    topic: TopicText, strength: Strength, generator: np.random.Generator
) -> list[int]:
    size = len(topic)
    if size < 2:
        return list(range(size))
    segments = Segments(topic, [[number] for number in range(size)])
    live = np.arange(size)
    strengths = strength(segments.criteria(live, live).reshape(-1, 4)).reshape(size, size)
    np.fill_diagonal(strengths, -np.inf)
    while True:
        best = np.flatnonzero(strengths >= strengths.max() - TIE)
        first, second = divmod(int(best[generator.integers(best.size)]), size)
        segments.join(first, second)
        live = live[live != second]
        if live.size == 1:
            return segments.runs[first]
        strengths[second] = strengths[:, second] = -np.inf
        # Only the pairs with the new segment have changed.
        joined, others = np.array([first]), live[live != first]
        ahead, behind = segments.criteria(joined, others), segments.criteria(others, joined)
        changed = strength(np.concatenate([ahead[0], behind[:, 0]]))
        strengths[first, others], strengths[others, first] = changed.reshape(2, -1)

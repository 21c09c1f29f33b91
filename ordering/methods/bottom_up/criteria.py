"""Chronology, topical closeness, precedence and succession of one segment before another."""

from collections.abc import Sequence

import numpy as np

from ordering.methods.experts.blocks import block_similarities
from ordering.methods.experts.chronology import CHRONOLOGY
from ordering.methods.material import TopicText


class Segments:
    """Runs of a topic's extracts, each summed up so that any two are quickly compared."""

    def __init__(self, topic: TopicText, runs: Sequence[Sequence[int]]) -> None:
        self.runs = [list(run) for run in runs]
        self._older = CHRONOLOGY.about(topic)([])
        self._first = np.array([run[0] for run in runs])
        self._last = np.array([run[-1] for run in runs])
        likeness = topic.keep(Segments, lambda: _likeness(topic))
        # At [kind, segment, extract], the best likeness of any member to that extract.
        self._best = np.stack([likeness[:, run].max(axis=1) for run in self.runs], axis=1)
        # Multiplying by a segment's row takes the mean over its members.
        self._shares = np.zeros((len(runs), len(topic)))
        for shares, run in zip(self._shares, self.runs, strict=True):
            shares[run] = 1 / len(run)

    def criteria(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """The four criteria at [i, j], for segment `before[i]` ahead of segment `after[j]`."""
        values = np.empty((4, len(before), len(after)))
        values[0] = self._older[self._last[before, None], self._first[after]]
        values[1:3] = self._best[:2, before] @ self._shares[after].T
        values[3] = self._shares[before] @ self._best[2, after].T
        return values.transpose(1, 2, 0)

    def join(self, first: int, second: int) -> None:
        """Add segment `second` to the end of `first`. It must not be used again."""
        run = self.runs[first] = self.runs[first] + self.runs[second]
        self._last[first] = run[-1]
        self._best[:, first] = np.maximum(self._best[:, first], self._best[:, second])
        self._shares[first, run] = 1 / len(run)


def _likeness(topic: TopicText) -> np.ndarray:
    """At [kind, u, v], how like u is to v, to what precedes v, and to what follows v."""
    blocks = block_similarities(topic)
    itself = topic.similarity_to([extract.text for extract in topic.extracts])
    return np.stack([itself, blocks.before.T, blocks.after.T])

"""People's orderings of one topic, as choices for the regression."""

from collections.abc import Sequence

import numpy as np

from ordering.methods.ensemble.evidence import evidence_of
from ordering.methods.ensemble.links import order_links
from ordering.methods.ensemble.regression import Choices
from ordering.methods.material import TopicText

# A topic gives at most this many rows of each kind, which bounds the time to learn from it.
MOST_ROWS = 120


class Lesson:
    """An ordering of n extracts weighs n in all, since its pairs are far from independent."""

    def __init__(self, topic: TopicText, orders: Sequence[Sequence[str]]) -> None:
        self.evidence = evidence_of(topic)
        size = len(topic)
        numbers = np.array([topic.numbers(order) for order in orders])
        ranks = numbers.argsort(axis=1)
        before, adjacent = np.zeros((2, size, size))
        for rank in ranks:
            before += rank[:, None] < rank
        np.add.at(adjacent, (numbers[:, :-1], numbers[:, 1:]), 1)
        # Rows are thinned in the order that people gave, so that ids do not pick them.
        usual = ranks.sum(axis=0).argsort(kind="stable")

        first, second = usual[_thinned(np.argwhere(before[usual][:, usual]))].T
        features = self.evidence.pairs[first, second]
        self.pairs = Choices(
            np.column_stack([features @ self.evidence.prior, features]),
            _scaled(before[first, second], numbers.size),
        )

        # Each extract's true successor is set against every other that might have been.
        links = usual[np.argwhere(adjacent[usual][:, usual])]
        rivals = np.argwhere((usual != links[:, :1]) & (usual != links[:, 1:]))
        link, rival = _thinned(rivals).T
        self._last, self._chosen = links[link].T
        self._rival = usual[rival]
        self._link_weights = _scaled(adjacent[self._last, self._chosen], numbers.size)
        self._text_links = self._contrast(self.evidence.links)

    def links(self, log_odds: np.ndarray) -> Choices:
        """The choices of a successor, given the log odds of each extract coming before another."""
        features = np.hstack([self._text_links, self._contrast(order_links(log_odds))])
        return Choices(features, self._link_weights)

    def _contrast(self, links: np.ndarray) -> np.ndarray:
        return links[self._last, self._chosen] - links[self._last, self._rival]


def _thinned(rows: np.ndarray) -> np.ndarray:
    if len(rows) <= MOST_ROWS:
        return rows
    # An even stride could keep step with the rows of a matrix, and pick a single column.
    return rows[np.sort(np.random.default_rng(0).choice(len(rows), MOST_ROWS, replace=False))]


def _scaled(counts: np.ndarray, total: int) -> np.ndarray:
    return counts * total / max(counts.sum(), 1)

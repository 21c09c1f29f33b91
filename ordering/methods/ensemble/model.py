"""What the ensemble learns from a set of groups, and how it scores a topic with that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ordering.methods.ensemble.evidence import Evidence, labels
from ordering.methods.ensemble.lessons import Lesson
from ordering.methods.ensemble.links import LINK_PRIOR, order_links
from ordering.methods.ensemble.regression import joined, learn

# What the expected share of right neighbours is worth beside the expected τ.
ADJACENCY_WEIGHT = 0.25


@dataclass(frozen=True)
class PairModel:
    # A factor on the topic's prior, then what is added to each feature's weight.
    coefficients: np.ndarray

    def weights(self, prior: np.ndarray) -> np.ndarray:
        return self.coefficients[0] * prior + self.coefficients[1:]

    def log_odds(self, evidence: Evidence) -> np.ndarray:
        """At [u, v], of a person putting u somewhere before v."""
        return evidence.pairs @ self.weights(evidence.prior)


@dataclass(frozen=True)
class Model:
    pairs: PairModel
    link_weights: np.ndarray

    def scores(self, evidence: Evidence) -> tuple[np.ndarray, np.ndarray]:
        """What an order earns for u anywhere before v, and for u directly before v."""
        log_odds = self.pairs.log_odds(evidence)
        appeal = np.dstack([evidence.links, order_links(log_odds)]) @ self.link_weights
        np.fill_diagonal(appeal, -np.inf)
        follows = np.exp(appeal - appeal.max(axis=1, keepdims=True))
        follows /= follows.sum(axis=1, keepdims=True)
        # An order has n / 2 times as many pairs as neighbours.
        return np.tanh(log_odds / 2), ADJACENCY_WEIGHT * len(follows) / 2 * follows


def learn_model(groups: Sequence[Sequence[Lesson]]) -> Model:
    prior = np.array([1.0] + [0.0] * len(labels()))
    pairs = PairModel(
        learn([joined([lesson.pairs for lesson in group]) for group in groups], prior)
    )
    links = [
        joined([lesson.links(pairs.log_odds(lesson.evidence)) for lesson in group])
        for group in groups
    ]
    # Two extracts leave no choice of successor.
    return Model(pairs, learn([group for group in links if group.weights.size], LINK_PRIOR))

"""What the ensemble learns from people's orderings: for each group, a model that never met it."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ordering.methods.ensemble.evidence import (
    LINK_PRIOR,
    Evidence,
    evidence_of,
    feature_labels,
    order_links,
)
from ordering.methods.ensemble.regression import Choices, joined, learn
from ordering.methods.framework.material import TopicText, Training

# A topic gives at most this many rows of each kind, which bounds the time to learn from it.
MOST_ROWS = 120

# What the expected share of right neighbours is worth beside the expected τ.
ADJACENCY_WEIGHT = 0.25

# With more other groups than this to learn from, groups share models: one for each fold.
MOST_GROUPS_APART = 50
FOLDS = 10


class Lesson:
    """An ordering of n extracts weighs n in all, since its pairs are far from independent."""

    def __init__(
        self, topic: TopicText, orders: Sequence[Sequence[str]], added: Sequence[str] = ()
    ) -> None:
        self.evidence = evidence_of(topic, added)
        size = len(topic)
        numbers = np.array([topic.numbers(order) for order in orders])
        ranks = numbers.argsort(axis=1)
        before, adjacent = np.zeros((2, size, size))
        for rank in ranks:
            before += rank[:, None] < rank
        np.add.at(adjacent, (numbers[:, :-1], numbers[:, 1:]), 1)
        # Rows are thinned in the order that people gave, so that ids do not pick them.
        usual = ranks.sum(axis=0).argsort(kind="stable")

        self._first, self._second = _narrow(usual[_thinned(np.argwhere(before[usual][:, usual]))]).T
        self._pair_weights = _scaled(before[self._first, self._second], numbers.size)

        # Each extract's true successor is set against every other that might have been.
        links = usual[np.argwhere(adjacent[usual][:, usual])]
        rivals = np.argwhere((usual != links[:, :1]) & (usual != links[:, 1:]))
        link, rival = _thinned(rivals).T
        last, chosen = links[link].T
        self._cells = _narrow(last * size + np.array([chosen, usual[rival]]))
        self._link_weights = _scaled(adjacent[last, chosen], numbers.size)

    @property
    def pairs(self) -> Choices:
        features = self.evidence.pairs[self._first, self._second]
        return Choices(
            np.column_stack([features @ self.evidence.prior, features]), self._pair_weights
        )

    def links(self, log_odds: np.ndarray) -> Choices:
        """The choices of a successor, given the log odds of each extract coming before another."""
        links = np.concatenate([self.evidence.links, order_links(log_odds)], axis=-1)
        chosen, rival = links.reshape(log_odds.size, -1).take(self._cells, axis=0)
        return Choices(chosen - rival, self._link_weights)


def _lesson(topic: TopicText, orders: Sequence[Sequence[str]], added: Sequence[str]) -> Lesson:
    """The topic's latest is kept, since a new answer leaves all other topics' as they were."""
    latest: dict[tuple[object, ...], Lesson] = topic.keep(Lesson, dict)
    if (key := (tuple(added), *orders)) not in latest:
        latest.clear()
        latest[key] = Lesson(topic, orders, added)
    return latest[key]


def _thinned(rows: np.ndarray) -> np.ndarray:
    return rows if len(rows) <= MOST_ROWS else rows[_sample(len(rows), MOST_ROWS)]


@lru_cache(1000)
def _sample(total: int, size: int) -> np.ndarray:
    # An even stride could keep step with the rows of a matrix, and pick a single column.
    return np.sort(np.random.default_rng(0).choice(total, size, replace=False))


def _narrow(numbers: np.ndarray) -> np.ndarray:
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))


def _scaled(counts: np.ndarray, total: int) -> np.ndarray:
    return counts * total / max(counts.sum(), 1)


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


def _learn_model(groups: Sequence[Sequence[Lesson]], added: Sequence[str]) -> Model:
    prior = np.array([1.0] + [0.0] * len(feature_labels(added)))
    pairs = PairModel(
        learn((joined([lesson.pairs for lesson in group]) for group in groups), prior)
    )
    links = (
        joined([lesson.links(pairs.log_odds(lesson.evidence)) for lesson in group])
        for group in groups
    )
    # Two extracts leave no choice of successor.
    return Model(pairs, learn((group for group in links if group.weights.size), LINK_PRIOR))


class Models:
    """Each model starts from the prior and sees only its own groups, so none leaks into another."""

    def __init__(self, training: Training, added: Sequence[str] = ()) -> None:
        self._training = training
        self._added = added
        orders: dict[tuple[str, str], list[tuple[str, ...]]] = defaultdict(list)
        for example in training.examples:
            if len(example.order) > 1:
                orders[example.group, example.topic_id].append(example.order)
        self.lessons: dict[str, list[Lesson]] = {}
        for group, topic_id in training.material.track("Learning from orderings", sorted(orders)):
            lesson = _lesson(training.material.topic(topic_id), orders[group, topic_id], added)
            self.lessons.setdefault(group, []).append(lesson)
        self._folds = {group: fold_of(group) for group in self.lessons}
        self._models: dict[tuple[str | None, int | None], Model] = {}

    def from_everything(self) -> Model:
        return self._without()

    def for_group(self, group: str) -> Model:
        left_out = self._training.left_out(group)
        # Only the others are counted, so that a group's first answer cannot change its model.
        others = len(self.lessons) - (left_out in self.lessons)
        if left_out is not None and others > MOST_GROUPS_APART:
            return self._without(fold=fold_of(left_out))
        return self._without(group=left_out if left_out in self.lessons else None)

    def _without(self, group: str | None = None, fold: int | None = None) -> Model:
        if (group, fold) not in self._models:
            others = [g for g in self.lessons if g != group and self._folds[g] != fold]
            self._models[group, fold] = _learn_model([self.lessons[g] for g in others], self._added)
        return self._models[group, fold]


def fold_of(group: str) -> int:
    return int.from_bytes(hashlib.sha256(group.encode(errors="surrogatepass")).digest()) % FOLDS

"""Learns from people's adjacent segments how strongly one segment calls for another."""

import hashlib
import json
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from itertools import combinations, islice
from math import comb

import numpy as np

from ordering.methods.bottom_up.criteria import Segments
from ordering.methods.training import Example, Training

# From a row of the four criteria for each pair of segments, a score for each.
Strength = Callable[[np.ndarray], np.ndarray]

# An SVM's cost grows with the square of its examples, and four features need few of them.
PAIRS_PER_MODEL = 500
PAIRS_PER_ORDERING = 120
# libsvm's default for four features.
GAMMA = 1 / 4
# Few enough for their kernel values to stay in the processor's cache.
ROWS_AT_ONCE = 128


class LearnedStrengths:
    """An SVM for each group, trained on a sample of the other groups' orderings."""

    def __init__(self, training: Training) -> None:
        self._training = training
        # Each pair has a lot of its own, so leaving a group out changes no other pair's rank.
        self._pairs = sorted(
            (lot, number, cuts)
            for number, example in enumerate(training.examples)
            for lot, cuts in _adjacent_pairs(example)
        )
        self._rows = cache(self._both_ways)
        self._model = lru_cache(PAIRS_PER_MODEL + 1)(self._fit)

    def for_group(self, group: str) -> Strength:
        left_out, examples = self._training.left_out(group), self._training.examples
        allowed = (n for n, pair in enumerate(self._pairs) if examples[pair[1]].group != left_out)
        return self._model(tuple(islice(allowed, PAIRS_PER_MODEL)))

    def _fit(self, sample: tuple[int, ...]) -> Strength:
        if not sample:
            return lambda criteria: criteria.mean(axis=1)
        return fit_svm(np.concatenate([self._rows(n) for n in sample]), [1, -1] * len(sample))

    def _both_ways(self, pair: int) -> np.ndarray:
        """The criteria of two segments as the person had them, and then exchanged."""
        _, number, (start, middle, end) = self._pairs[pair]
        example = self._training.examples[number]
        topic = self._training.material.topic(example.topic_id)
        order, both = topic.numbers(example.order), np.arange(2)
        criteria = Segments(topic, [order[start:middle], order[middle:end]]).criteria(both, both)
        return criteria[[0, 1], [1, 0]]


def fit_svm(rows: np.ndarray, labels: list[int]) -> Strength:
    """The SVM's margin. Its probability is a rising function of that, so ranks pairs alike."""
    from sklearn.svm import SVC

    centre, spread = rows.mean(axis=0), rows.std(axis=0)
    spread[spread < 1e-9] = 1
    model = SVC(gamma=GAMMA).fit((rows - centre) / spread, labels)
    vectors = model.support_vectors_
    # With these, −γ|x − v|² is one product, where `decision_function` checks its input at length.
    terms = np.vstack([2 * GAMMA * vectors.T, -GAMMA * (vectors**2).sum(axis=1)])
    terms = np.vstack([terms, np.full(len(vectors), -GAMMA)])
    weights, intercept = model.dual_coef_[0], model.intercept_[0]

    def strength(criteria: np.ndarray) -> np.ndarray:
        points = np.ones((len(criteria), len(terms)))
        points[:, :-2] = scaled = (criteria - centre) / spread
        points[:, -1] = (scaled**2).sum(axis=1)
        margins = np.empty(len(points))
        for start in range(0, len(points), ROWS_AT_ONCE):
            kernel = points[start : start + ROWS_AT_ONCE] @ terms
            margins[start : start + ROWS_AT_ONCE] = np.exp(kernel, out=kernel) @ weights
        return margins + intercept

    return strength


def _adjacent_pairs(example: Example) -> Iterator[tuple[float, tuple[int, ...]]]:
    """A lot for each pair of adjacent segments, and the three cuts that bound them."""
    digest = hashlib.sha256(json.dumps([example.topic_id, example.order]).encode()).digest()
    generator = np.random.default_rng(int.from_bytes(digest))
    gaps = len(example.order) + 1
    if comb(gaps, 3) <= PAIRS_PER_ORDERING:
        cuts: list[tuple[int, ...]] = list(combinations(range(gaps), 3))
    else:
        drawn = generator.random((PAIRS_PER_ORDERING, gaps)).argsort(axis=1)[:, :3]
        cuts = sorted(set(map(tuple, np.sort(drawn).tolist())))
    return zip(generator.random(len(cuts)).tolist(), cuts, strict=True)

"""The worth of one extract directly after another: cosine × ξ (equations 1 to 5)."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from ordering.methods.features import incidence, vocabulary_of
from ordering.methods.material import Material, TopicText
from ordering.methods.pair_counts import count_pairs
from ordering.methods.svm.terms import terms, unit_vectors


class Entropies:
    """Conditional entropy, from how often terms stand in adjacent sentences of the articles."""

    def __init__(self, material: Material, classes: Sequence[str]) -> None:
        self._pairs = count_pairs(
            [frozenset(terms(material.analyser, sentence, classes)) for sentence in sentences]
            for sentences in material.track("Counting pairs of terms", material.articles)
        )

    def between(self, sentences: Sequence[frozenset[str]]) -> np.ndarray:
        """H(sentence j | sentence i) at [i, j], times a constant that cancels in ξ."""
        vocabulary = vocabulary_of(sentences)
        numbers = self._pairs.numbers(vocabulary)
        present = incidence(sentences, vocabulary)
        counts = self._pairs.lookup(numbers, numbers)
        rows, columns = counts.nonzero()
        seen = counts[rows, columns]
        entropy = np.zeros(counts.shape)
        entropy[rows, columns] = seen * np.log(self._pairs.as_first[numbers[rows]] / seen)
        return present @ entropy @ present.T


# Only the latest word classes for each material: the tables by class would otherwise hold eight.
_latest: WeakKeyDictionary[Material, tuple[Sequence[str], Entropies]] = WeakKeyDictionary()


def link_weights(topic: TopicText, classes: Sequence[str], *, xi: bool) -> np.ndarray:
    """O(v | u) at [u, v]."""
    texts = [extract.text for extract in topic.extracts]

    def cosines() -> np.ndarray:
        vectors = unit_vectors(topic, texts, classes)
        return vectors @ vectors.T

    def directions() -> np.ndarray:
        sentences = [frozenset(terms(topic.material.analyser, text, classes)) for text in texts]
        forward = _entropies(topic.material, classes).between(sentences)
        both = forward + forward.T
        return np.divide(forward, both, out=np.full(both.shape, 0.5), where=both > 0)

    weights = topic.keep((link_weights, *classes), cosines)
    return weights * topic.keep((Entropies, *classes), directions) if xi else weights


def _entropies(material: Material, classes: Sequence[str]) -> Entropies:
    latest = _latest.get(material)
    if latest is None or latest[0] != classes:
        latest = _latest[material] = (classes, Entropies(material, classes))
    return latest[1]

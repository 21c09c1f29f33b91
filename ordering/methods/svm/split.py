"""The rough order: an SVM tells early extracts from late ones (section 3.1)."""

from collections.abc import Sequence

import numpy as np

from ordering.methods.greedy import TIE
from ordering.methods.material import TopicText
from ordering.methods.svm.terms import unit_vectors


def parts_of(
    topic: TopicText,
    generator: np.random.Generator,
    *,
    alpha: float,
    depth: int,
    classes: Sequence[str],
) -> np.ndarray:
    """The part of the summary that each extract belongs in, from 0 to 2 ** depth − 1."""
    # By the stretch of the articles that the SVM divides. Kept, since no draw affects them.
    margins: dict[tuple[float, float], np.ndarray] = topic.keep((parts_of, alpha, *classes), dict)
    examples = None
    parts = np.zeros(len(topic), dtype=int)
    stretches = {0: (0.0, 1.0)}
    for _ in range(depth):
        late = generator.random(len(topic)) < 0.5
        halves = {}
        for part in np.unique(parts).tolist():
            start, end = stretch = stretches[part]
            width = alpha * (end - start)
            halves[2 * part], halves[2 * part + 1] = (start, start + width), (end - width, end)
            if stretch not in margins:
                examples = examples or Examples(topic, classes)
                margins[stretch] = examples.margins(halves[2 * part], halves[2 * part + 1])
            decided = (parts == part) & (np.abs(margins[stretch]) > TIE)
            late[decided] = margins[stretch][decided] > 0
        parts, stretches = 2 * parts + late, halves
    return parts


class Examples:
    """The sentences that open the articles' paragraphs, other than the extracts."""

    def __init__(self, topic: TopicText, classes: Sequence[str]) -> None:
        extracts = [extract.text for extract in topic.extracts]
        removed = set(extracts)
        openers, places = [], []
        for document in topic.documents.values():
            line = 1
            for paragraph in document.paragraphs:
                if paragraph and paragraph[0] not in removed:
                    openers.append(paragraph[0])
                    places.append(line / len(document.sentences))
                line += len(paragraph)
        self._places = np.array(places)
        vectors = unit_vectors(topic, [*openers, *extracts], classes)
        products = vectors @ vectors[: len(openers)].T
        self._among_openers, self._of_extracts = np.split(products, [len(openers)])

    def margins(self, early: tuple[float, float], late: tuple[float, float]) -> np.ndarray:
        """Above 0 for an extract more like the openers in the late stretch than in the early."""
        firsts, seconds = self._within(*early), self._within(*late)
        if not (firsts.size and seconds.size):
            return np.full(len(self._of_extracts), 1.0 if seconds.size else -1.0)
        from sklearn.svm import SVC

        rows = np.concatenate([firsts, seconds])
        labels = np.arange(rows.size) >= firsts.size
        model = SVC(kernel="precomputed").fit(self._among_openers[rows][:, rows], labels)
        supports = self._of_extracts[:, rows[model.support_]]
        return supports @ model.dual_coef_[0] + model.intercept_[0]

    def _within(self, start: float, end: float) -> np.ndarray:
        return np.flatnonzero((self._places > start + TIE) & (self._places <= end + TIE))

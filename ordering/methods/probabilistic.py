"""The likeliest chain of sentence transitions, after Lapata (2003)."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from ordering.methods.framework.material import Material, TopicText, Training
from ordering.methods.framework.method import Method, Option, Orderer, one_of
from ordering.methods.framework.search import best_chain
from ordering.methods.svm import WORD_CLASSES, terms
from ordering.text.transitions import TransitionModel

_over_all_terms: WeakKeyDictionary[Material, TransitionModel] = WeakKeyDictionary()


def _all_terms(material: Material, sentences: Sequence[str]) -> list[frozenset[str]]:
    """As in the baseline of Peng, He, Tian, Tian and Wen (sections 4.1 and 4.3)."""
    return [frozenset(terms(material.analyser, text, WORD_CLASSES)) for text in sentences]


def _model_of_all_terms(material: Material) -> TransitionModel:
    """From the study's articles, since a corpus keeps counts of nouns and verbs only."""
    if material not in _over_all_terms:
        _over_all_terms[material] = TransitionModel(
            _all_terms(material, sentences)
            for sentences in material.track("Reading the articles", material.articles)
        )
    return _over_all_terms[material]


def transition_scores(topic: TopicText, *, all_terms: bool = False) -> np.ndarray:
    """At [u, v], the mean log probability of v's features after u's."""
    material, texts = topic.material, [extract.text for extract in topic.extracts]
    if all_terms:
        sentences, model = _all_terms(material, texts), _model_of_all_terms(material)
    else:
        sentences, model = material.extract_features(topic), material.transitions
    scores = model.mean_log_probabilities(sentences)
    has_features = np.array([bool(features) for features in sentences], dtype=bool)
    known = np.outer(has_features, has_features) & ~np.eye(len(topic), dtype=bool)
    # A sentence without features would score log 1, and so attract every other.
    return np.where(known, scores, scores[known].mean() if known.any() else 0)


def _prepare(training: Training, *, terms: str) -> Orderer:
    def order(topic: TopicText, generator: np.random.Generator) -> list[int]:
        scores = topic.keep(
            (transition_scores, terms), lambda: transition_scores(topic, all_terms=terms == "all")
        )
        return best_chain(scores, generator)

    return order


PROBABILISTIC = Method(
    name="probabilistic",
    summary="Chains the sentences by how often such nouns and verbs follow each other in articles.",
    prepare=_prepare,
    options=(
        Option(
            name="terms",
            default="nouns-verbs",
            help="With all, adjectives and adverbs count too.",
            read=lambda text: one_of(text, ("nouns-verbs", "all")),
        ),
    ),
)

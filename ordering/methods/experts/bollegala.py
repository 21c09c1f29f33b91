"""The five experts of Bollegala, Okazaki and Ishizuka, and the variants that they also tried."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ordering.methods.framework.dates import earlier_matrix, publication
from ordering.methods.framework.expert import Expert, Preferences, prefer_higher
from ordering.methods.framework.material import TopicText
from ordering.text.features import count_cosines, word_counts

# The cosine of sentence i and the topic's extract j at [i, j].
Similarity = Callable[[TopicText, Sequence[str]], np.ndarray]
BINARY: Similarity = TopicText.similarity_to


def _by_date(topic: TopicText) -> Preferences:
    older = earlier_matrix([publication(source) if source else None for source in topic.sources])
    # NaN stands for "not known": it is neither equal to nor less than anything.
    number_of = {document_id: number for number, document_id in enumerate(topic.documents)}
    document = np.array([number_of[source.id] if source else np.nan for source in topic.sources])
    line = np.array([extract.sentence or np.nan for extract in topic.extracts])
    first = older | ((document[:, None] == document) & (line[:, None] < line))
    matrix = 0.5 + 0.5 * first - 0.5 * first.T
    return lambda placed: matrix


# Equation 3.
CHRONOLOGY = Expert(
    name="chronology",
    label="Chronology",
    summary="Prefers the sentence from the older article, or the earlier one in the same article.",
    prepare=_by_date,
)


def _by_days(topic: TopicText) -> Preferences:
    dates = [publication(source) if source else None for source in topic.sources]
    days = np.array([date.toordinal() if date else np.nan for date in dates])
    later_by = np.nan_to_num(days - days[:, None])
    articles = np.array([source.id if source else None for source in topic.sources])
    matrix = np.where(
        articles[:, None] == articles,
        CHRONOLOGY.about(topic)([]),
        0.5 + 0.5 * later_by / later_by.max(initial=1),
    )
    return lambda placed: matrix


def _by_transitions(topic: TopicText) -> Preferences:
    material = topic.material
    sentences = material.extract_features(topic)
    follows = np.exp(material.transitions.mean_log_probabilities(sentences))
    # With P(v|u) and P(u|v) scaled to sum to 1, (1 + P(v|u) − P(u|v)) / 2 is P(v|u) itself.
    matrix = follows / (follows + follows.T)
    return lambda placed: matrix


# Equation 8.
PROBABILISTIC = Expert(
    name="probabilistic",
    label="Probabilistic",
    summary="Prefers the order in which such nouns and verbs follow each other in the articles.",
    prepare=_by_transitions,
)


def _by_likeness(topic: TopicText, similarity: Similarity = BINARY) -> Preferences:
    return prefer_higher(similarity(topic, [e.text for e in topic.extracts]), np.max)


# Equations 16 and 17.
TOPICAL_CLOSENESS = Expert(
    name="topical-closeness",
    label="Topical closeness",
    summary="Prefers the sentence that is most like one already placed.",
    prepare=_by_likeness,
)


class Blocks(NamedTuple):
    """At [q, u], the best cosine of u with a sentence before or after q; 0 if there is none."""

    before: np.ndarray
    after: np.ndarray


def block_similarities(topic: TopicText, similarity: Similarity = BINARY) -> Blocks:
    return topic.keep((Blocks, similarity), lambda: _compare(topic, similarity))


def _compare(topic: TopicText, similarity: Similarity) -> Blocks:
    starts: dict[str, int] = {}
    sentences: list[str] = []
    for source in topic.sources:
        if source and source.id not in starts:
            starts[source.id] = len(sentences)
            sentences += source.sentences
    to_extracts = similarity(topic, sentences)
    before, after = np.zeros((2, len(topic), len(topic)))
    for number, (extract, source) in enumerate(zip(topic.extracts, topic.sources, strict=True)):
        if source and extract.sentence:
            article = to_extracts[starts[source.id] :][: len(source.sentences)]
            before[number] = article[: extract.sentence - 1].max(axis=0, initial=0)
            after[number] = article[extract.sentence :].max(axis=0, initial=0)
    return Blocks(before, after)


def _by_what_precedes(topic: TopicText, similarity: Similarity = BINARY) -> Preferences:
    return prefer_higher(block_similarities(topic, similarity).before, np.mean)


def _by_what_follows(topic: TopicText, similarity: Similarity = BINARY) -> Preferences:
    return prefer_higher(block_similarities(topic, similarity).after, np.mean)


# Equations 18 and 19.
PRECEDENCE = Expert(
    name="precedence",
    label="Precedence",
    summary="Prefers the sentence most like what came before the placed ones in their articles.",
    prepare=_by_what_precedes,
)


# Equations 20 and 21.
SUCCESSION = Expert(
    name="succession",
    label="Succession",
    summary="Prefers the sentence most like what came after the placed ones in their articles.",
    prepare=_by_what_follows,
)


def _frequency(topic: TopicText, sentences: Sequence[str]) -> np.ndarray:
    analyser = topic.material.analyser
    return count_cosines(
        [word_counts(analyser, sentence) for sentence in sentences],
        [word_counts(analyser, extract.text) for extract in topic.extracts],
    )


# What stands in for an expert, by its name. The spaces keep a variant's name from any plug-in's.
# The end of section 3.1.
BY_DAYS = {CHRONOLOGY.name: replace(CHRONOLOGY, name="chronology by days", prepare=_by_days)}
# Footnote 1.
BY_FREQUENCY = {
    expert.name: replace(
        expert, name=f"{expert.name} by frequency", prepare=partial(prepare, similarity=_frequency)
    )
    for expert, prepare in [
        (TOPICAL_CLOSENESS, _by_likeness),
        (PRECEDENCE, _by_what_precedes),
        (SUCCESSION, _by_what_follows),
    ]
}

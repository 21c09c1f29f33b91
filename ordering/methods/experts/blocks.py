"""How much each extract resembles the text around another in its article."""

from typing import NamedTuple

import numpy as np

from ordering.methods.material import TopicText


class Blocks(NamedTuple):
    """At [q, u], the best cosine of u with a sentence before or after q; 0 if there is none."""

    before: np.ndarray
    after: np.ndarray


def block_similarities(topic: TopicText) -> Blocks:
    return topic.keep(Blocks, lambda: _compare(topic))


def _compare(topic: TopicText) -> Blocks:
    starts: dict[str, int] = {}
    sentences: list[str] = []
    for source in topic.sources:
        if source and source.id not in starts:
            starts[source.id] = len(sentences)
            sentences += source.sentences
    similarity = topic.similarity_to(sentences)
    before, after = np.zeros((2, len(topic), len(topic)))
    for number, (extract, source) in enumerate(zip(topic.extracts, topic.sources, strict=True)):
        if source and extract.sentence:
            article = similarity[starts[source.id] :][: len(source.sentences)]
            before[number] = article[: extract.sentence - 1].max(axis=0, initial=0)
            after[number] = article[extract.sentence :].max(axis=0, initial=0)
    return Blocks(before, after)

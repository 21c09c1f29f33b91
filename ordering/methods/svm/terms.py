"""A topic's sentences as TF-IDF vectors over the chosen word classes."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np

from ordering.methods.material import TopicText
from ordering.text import Analyser

WORD_CLASSES = ("noun", "verb", "adjective", "adverb")


def terms(analyser: Analyser, sentence: str, classes: Sequence[str]) -> list[str]:
    """The lemmas of those classes. Without a tagger, of every word but the stop words.

    Tagged stop words stay: "first" and "then" are what the paper credits for its best results.
    """
    tokens = analyser.tokens(sentence)
    if analyser.has_word_classes:
        return [token.lemma for token in tokens if token.word_class in classes]
    return [token.lemma for token in tokens if not token.stop]


def unit_vectors(topic: TopicText, sentences: Sequence[str], classes: Sequence[str]) -> np.ndarray:
    """A row of length 1 for each of the topic's `sentences`, or of zeros if it has no terms.

    IDF is log(N / n) over the distinct sentences of the topic's articles and extracts.
    """
    texts = {text for document in topic.documents.values() for text in document.sentences}
    texts.update(extract.text for extract in topic.extracts)
    terms_of = {text: terms(topic.material.analyser, text, classes) for text in texts}
    holders = Counter(chain.from_iterable(map(set, terms_of.values())))
    rows = [terms_of[text] for text in sentences]
    columns = {term: n for n, term in enumerate(sorted(set(chain.from_iterable(rows))))}
    width = len(columns)
    cells = [number * width + columns[term] for number, row in enumerate(rows) for term in row]
    counts = np.bincount(np.array(cells, dtype=int), minlength=len(rows) * width)
    rarity = np.log(len(texts) / np.array([holders[term] for term in columns]))
    vectors = counts.reshape(len(rows), width) * rarity
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return vectors / np.where(lengths > 0, lengths, 1)

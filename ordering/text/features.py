"""The words by which sentences are compared."""

from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from ordering.text import Analyser, Token
from ordering.text.analyser import NOUN_OR_VERB
from ordering.text.dependencies import parser_named


def content_words(analyser: Analyser, sentence: str) -> frozenset[str]:
    """All but the stop words, with nouns and verbs as lemmas (all, where there is no tagger)."""
    return frozenset(_content(analyser, sentence))


def word_counts(analyser: Analyser, *sentences: str) -> Counter[str]:
    """How often each of the `content_words` occurs in the sentences."""
    return Counter(word for sentence in sentences for word in _content(analyser, sentence))


def _content(analyser: Analyser, sentence: str) -> list[str]:
    return content_among(analyser.tokens(sentence), analyser.has_word_classes)


def content_among(tokens: Iterable[Token], tagged: bool) -> list[str]:
    return [
        lemma if not tagged or word_class in NOUN_OR_VERB else text
        for text, lemma, word_class, stop in tokens
        if not stop
    ]


def transition_features(
    analyser: Analyser, parser: str, sentences: Sequence[str]
) -> list[frozenset[str]]:
    """Each sentence's nouns and verbs, and its dependencies if `parser` names a spaCy model."""
    words = [analyser.nouns_and_verbs(sentence) for sentence in sentences]
    if not parser:
        return words
    return [a | b for a, b in zip(words, parser_named(parser).pairs(sentences), strict=True)]


def vocabulary_of(sentences: Iterable[frozenset[str]]) -> dict[str, int]:
    """A column for each word; sorted, so that sums never follow the order of a set."""
    return {word: column for column, word in enumerate(sorted(frozenset().union(*sentences)))}


def incidence(sentences: Sequence[frozenset[str]], vocabulary: dict[str, int]) -> np.ndarray:
    """A row for each sentence, with 1 in the columns of its words."""
    matrix = np.zeros((len(sentences), len(vocabulary)))
    width = len(vocabulary)
    cells = [
        row * width + vocabulary[word]
        for row, words in enumerate(sentences)
        for word in words
        if word in vocabulary
    ]
    matrix.put(cells, 1)
    return matrix


def cosines(rows: Sequence[frozenset[str]], columns: Sequence[frozenset[str]]) -> np.ndarray:
    """Cosine similarity of binary word vectors; 0 for a sentence with no words."""
    vocabulary = vocabulary_of(columns)
    shared = incidence(rows, vocabulary) @ incidence(columns, vocabulary).T
    sizes = np.outer([len(words) for words in rows], [len(words) for words in columns])
    return shared / np.sqrt(np.maximum(sizes, 1))


def count_cosines(rows: Sequence[Counter[str]], columns: Sequence[Counter[str]]) -> np.ndarray:
    """Cosine similarity of frequency vectors; 0 for a text with no words."""
    vocabulary = vocabulary_of(map(frozenset, columns))

    def vectors(texts: Sequence[Counter[str]]) -> np.ndarray:
        matrix = np.zeros((len(texts), len(vocabulary)))
        for vector, counts in zip(matrix, texts, strict=True):
            known = [word for word in counts if word in vocabulary]
            vector[[vocabulary[word] for word in known]] = [counts[word] for word in known]
        return matrix

    def squares(texts: Sequence[Counter[str]]) -> list[float]:
        return [float(sum(count**2 for count in counts.values())) for counts in texts]

    sizes = np.outer(squares(rows), squares(columns))
    return vectors(rows) @ vectors(columns).T / np.sqrt(np.maximum(sizes, 1))

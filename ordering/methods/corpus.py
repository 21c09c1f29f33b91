"""A researcher's own articles, as the transition model learned from them."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from ordering.methods.features import transition_features
from ordering.methods.pair_counts import PairCounts, count_pairs
from ordering.methods.transitions import TransitionModel
from ordering.text import analyser_for
from ordering.text.articles import FORMS, articles_at
from ordering.text.dependencies import model_for
from ordering.text.registry import primary_subtag
from studies.corpus import InputError
from studies.corpus.sentences import split_paragraphs

Progress = Callable[[str, int, int], None]


@dataclass(frozen=True, eq=False)
class Corpus:
    language: str
    # The spaCy model that read it, or "". Extracts must be read by the same one.
    parser: str
    articles: int
    sentences: int
    pairs: PairCounts

    @cached_property
    def transitions(self) -> TransitionModel:
        return TransitionModel(self.pairs)

    def suits(self, language: str) -> bool:
        return primary_subtag(language) == self.language


def read_corpus(
    path: str | PathLike[str], *, language: str, progress: Progress | None = None
) -> Corpus:
    """Learn from JSON Lines with a `text` on each line, or a zip or folder of text files."""
    report = progress or (lambda step, done, total: None)
    articles = articles_at(Path(path), report)
    return learn_corpus(articles, name=str(path), language=language, progress=report)


def learn_corpus(
    texts: Iterable[str], *, name: str, language: str, progress: Progress | None = None
) -> Corpus:
    language = primary_subtag(language)
    analyser, parser = analyser_for(language), model_for(language)
    articles = sentences = 0

    def documents() -> Iterator[list[frozenset[str]]]:
        nonlocal articles, sentences
        for text in texts:
            found = [s for paragraph in split_paragraphs(text, language) for s in paragraph]
            articles += bool(found)
            sentences += len(found)
            yield transition_features(analyser, parser, found)

    pairs = count_pairs(documents(), progress)
    if not pairs.keys.size:
        raise InputError(f"{name}: there is no article with two sentences to learn from. {FORMS}")
    return Corpus(language, parser, articles, sentences, pairs)


def pack_corpus(corpus: Corpus) -> bytes:
    """Compressed arrays and JSON. Unlike a pickle, it can hold no code."""
    pairs = corpus.pairs
    facts = [corpus.language, corpus.parser, corpus.articles, corpus.sentences]
    header = json.dumps([facts, pairs.least_count, list(pairs.vocabulary)])
    packed = io.BytesIO()
    np.savez_compressed(
        packed,
        header=np.frombuffer(header.encode(), dtype=np.uint8),
        # The steps between sorted keys are small, and compress well.
        steps=np.diff(pairs.keys, prepend=0),
        counts=pairs.counts,
        frequencies=pairs.frequencies,
        as_first=pairs.as_first,
        as_second=pairs.as_second,
    )
    return packed.getvalue()


def unpack_corpus(packed: bytes) -> Corpus:
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        facts, least_count, words = json.loads(arrays["header"].tobytes())
        pairs = PairCounts(
            vocabulary={word: number for number, word in enumerate(words, 1)},
            keys=np.cumsum(arrays["steps"]),
            counts=arrays["counts"],
            least_count=least_count,
            frequencies=arrays["frequencies"],
            as_first=arrays["as_first"],
            as_second=arrays["as_second"],
        )
    language, parser, articles, sentences = facts
    return Corpus(language, parser, articles, sentences, pairs)

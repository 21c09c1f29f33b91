"""Background articles: a researcher's own, from which the transition model learns.

The pages, the flag and the Python API call them a corpus.
"""

import io
import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path

import numpy as np

from ordering.text import analyser_for
from ordering.text.background_files import FORMS, Progress, articles_at
from ordering.text.dependencies import model_for
from ordering.text.features import transition_features
from ordering.text.registry import primary_subtag
from ordering.text.transitions import PairCounts, TransitionModel, count_pairs
from studies.corpus import InputError
from studies.corpus.text.sentences import split_paragraphs


@dataclass(frozen=True, eq=False)
class Background:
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
) -> Background:
    """Learn from JSON Lines with a `text` on each line, or a zip or folder of text files."""
    report = progress or (lambda step, done, total: None)
    articles = articles_at(Path(path), report)
    return learn_background(articles, name=str(path), language=language, progress=report)


def learn_background(
    texts: Iterable[str], *, name: str, language: str, progress: Progress | None = None
) -> Background:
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
    if not pairs.counts.size:
        raise InputError(f"{name}: there is no article with two sentences to learn from. {FORMS}")
    return Background(language, parser, articles, sentences, pairs)


def pack_background(background: Background) -> bytes:
    """Compressed arrays and JSON. Unlike a pickle, it can hold no code."""
    pairs = background.pairs
    facts = [background.language, background.parser, background.articles, background.sentences]
    header = json.dumps([facts, pairs.least_count, list(pairs.vocabulary)])
    keys = np.concatenate([firsts << 32 | seconds for firsts, seconds, _ in pairs.batches()])
    packed = io.BytesIO()
    np.savez_compressed(
        packed,
        header=np.frombuffer(header.encode(), dtype=np.uint8),
        # The steps between sorted keys are small, and compress well.
        steps=np.diff(keys, prepend=0),
        counts=pairs.counts,
        frequencies=pairs.frequencies,
        as_first=pairs.as_first,
        as_second=pairs.as_second,
    )
    return packed.getvalue()


def unpack_background(packed: bytes) -> Background:
    with np.load(io.BytesIO(packed), allow_pickle=False) as arrays:
        facts, least_count, words = json.loads(arrays["header"].tobytes())
        keys = np.cumsum(arrays["steps"])
        pairs = PairCounts(
            vocabulary={word: number for number, word in enumerate(words, 1)},
            starts=keys.searchsorted(np.arange(len(words) + 2) << 32),
            seconds=(keys & 0xFFFFFFFF).astype(np.uint32),
            counts=arrays["counts"],
            least_count=least_count,
            frequencies=arrays["frequencies"],
            as_first=arrays["as_first"],
            as_second=arrays["as_second"],
        )
    language, parser, articles, sentences = facts
    return Background(language, parser, articles, sentences, pairs)

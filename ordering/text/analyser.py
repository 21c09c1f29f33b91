"""What every analyser gives, and what they share: finding words in any script, and stop words."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable
from functools import cache, lru_cache, partial
from importlib import metadata
from importlib.resources import files
from itertools import chain, pairwise
from typing import Any, Literal, NamedTuple, Protocol

from studies.corpus import InputError

WordClass = Literal["noun", "verb", "adjective", "adverb", "other"]

NOUN_OR_VERB = ("noun", "verb")
CACHED_WORDS = 500_000
CACHED_SENTENCES = 20_000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_INITIALS = r"(?:\p{Lu}\.){2,}"
_DECIMAL_MARK = r"(?<=\d)[.,](?=\d)"
# The same rule as in `_patterns`, several times faster on the text that it fits.
_ASCII_WORD = re.compile(rf"(?:[A-Z]\.){{2,}}|[A-Za-z\d]+(?:(?:'|{_DECIMAL_MARK})[A-Za-z\d]+)*")


class Token(NamedTuple):
    """One word. `text` and `lemma` are case-folded."""

    text: str
    lemma: str
    word_class: WordClass = "other"
    stop: bool = False


class Analyser(Protocol):
    # False where there is no tagger, and so every word class is "other".
    has_word_classes: bool

    def tokens(self, sentence: str) -> tuple[Token, ...]:
        """The words of a sentence, without punctuation."""

    def nouns_and_verbs(self, sentence: str) -> frozenset[str]:
        """Their lemmas, without stop words. Where there is no tagger, every content word counts."""


def nouns_and_verbs_among(tokens: Iterable[Token], tagged: bool) -> list[str]:
    return [
        lemma
        for _, lemma, word_class, stop in tokens
        if not stop and (word_class in NOUN_OR_VERB or not tagged)
    ]


class WordAnalyser(ABC):
    """An analyser that looks at one word at a time, and so can remember its answers."""

    has_word_classes = False

    def __init__(self) -> None:
        self._token = lru_cache(CACHED_WORDS)(self.read_word)
        self._chunk = lru_cache(CACHED_WORDS)(self._read_chunk)
        self._opening_chunk = lru_cache(CACHED_WORDS)(
            partial(self._read_chunk, opens_sentence=True)
        )
        self._tokens = lru_cache(CACHED_SENTENCES)(self._read_sentence)

    @abstractmethod
    def read_word(self, word: str, opens_sentence: bool) -> Token: ...

    def tokens(self, sentence: str) -> tuple[Token, ...]:
        return self._tokens(sentence)

    def nouns_and_verbs(self, sentence: str) -> frozenset[str]:
        return frozenset(
            nouns_and_verbs_among(self._read_sentence(sentence), self.has_word_classes)
        )

    def _read_sentence(self, sentence: str) -> tuple[Token, ...]:
        # No word spans a space, so a look-up for each chunk between spaces replaces the search.
        chunks = iter(sentence.split())
        for chunk in chunks:
            if opening := self._opening_chunk(chunk):
                return (*opening, *chain.from_iterable(map(self._chunk, chunks)))
        return ()

    def _read_chunk(self, chunk: str, opens_sentence: bool = False) -> tuple[Token, ...]:
        words = enumerate(split_words(chunk))
        return tuple([self._token(word, opens_sentence and not index) for index, word in words])


class SentenceAnalyser(ABC):
    """An analyser whose tagger finds the words itself, a sentence at a time."""

    has_word_classes = True

    def __init__(self) -> None:
        self._tokens = lru_cache(CACHED_SENTENCES)(self._read_sentence)

    @abstractmethod
    def read(self, sentence: str) -> list[Token]: ...

    def tokens(self, sentence: str) -> tuple[Token, ...]:
        return self._tokens(sentence)

    def nouns_and_verbs(self, sentence: str) -> frozenset[str]:
        return frozenset(nouns_and_verbs_among(self._tokens(sentence), tagged=True))

    def _read_sentence(self, sentence: str) -> tuple[Token, ...]:
        # The taggers take UTF-8, which has no place for half a surrogate pair.
        return tuple(self.read(normalised(sentence).encode(errors="replace").decode()))


def is_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def stop_words(language: str) -> frozenset[str]:
    """The words in `stopwords/LANGUAGE.txt`; none for a language without that file."""
    listing = files("ordering.text") / "stopwords" / f"{language}.txt"
    return frozenset(listing.read_text(encoding="utf-8").split() if listing.is_file() else ())


@cache
def _patterns() -> tuple[Any, Any]:
    # `re` knows no scripts, and its \w cuts words at combining marks, as in Hindi.
    import regex

    letter = rf"[[\p{{L}}\p{{N}}]--[{_UNSPACED}]]"
    part = rf"{letter}[{letter}\p{{M}}\u200c\u200d]*"
    word = rf"{_INITIALS}|{part}(?:(?:'|{_DECIMAL_MARK}){part})*"
    run = rf"(?:[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*)+"
    return regex.compile(rf"({word})|({run})", regex.V1), regex.compile(r"\P{M}\p{M}*")


def normalised(sentence: str) -> str:
    return unicodedata.normalize("NFKC", sentence).replace("’", "'").replace("\xad", "")


def split_words(sentence: str) -> list[str]:
    """Words as written; overlapping pairs of characters where a script has no spaces."""
    sentence = normalised(sentence)
    if sentence.isascii():
        return _ASCII_WORD.findall(sentence)
    word_or_run, character = _patterns()
    words: list[str] = []
    for word, run in word_or_run.findall(sentence):
        if word:
            words.append(word)
        else:
            words += [first + second for first, second in pairwise(character.findall(run))] or [run]
    return words


def with_version(name: str) -> str:
    """The name, and its version if it is an installed package."""
    try:
        return name and f"{name} {metadata.version(name)}"
    except (metadata.PackageNotFoundError, ValueError):
        return name


def missing_extra(purpose: str, extra: str) -> InputError:
    return InputError(
        f"{purpose} needs Ordinate's “{extra}” extra, which is not installed. "
        f'In a clone of Ordinate, run: pip install ".[{extra}]"'
    )

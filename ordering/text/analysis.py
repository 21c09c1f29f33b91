"""Text that has been analysed once and is then held as numbers, in memory or packed for storage."""

import hashlib
import json
import zlib
from array import array
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import chain, count, islice
from typing import Any, NamedTuple

import numpy as np

from ordering.text.analyser import CACHED_SENTENCES, Token, nouns_and_verbs_among
from ordering.text.features import content_among

# Sentences that are analysed together, such as an article's.
Passage = tuple[str, ...]
# In place of a word's number, for a token that gives no word of that kind.
NO_WORD = -1


class Rows(NamedTuple):
    """A list of numbers for each sentence, end to end."""

    numbers: np.ndarray
    lengths: np.ndarray

    @classmethod
    def joined(cls, parts: Iterable["Rows"]) -> "Rows":
        nothing = np.empty(0, np.int32)
        return cls(*map(np.concatenate, zip((nothing, nothing), *parts, strict=True)))

    def owners(self) -> np.ndarray:
        """The row of each number."""
        return np.repeat(np.arange(self.lengths.size), self.lengths)

    def take(self, rows: Sequence[int]) -> "Rows":
        lengths = self.lengths[rows]
        starts = self.lengths.cumsum()[rows] - lengths
        return Rows(self.numbers[spans(starts, lengths)], lengths)

    def split(self, row: int) -> tuple["Rows", "Rows"]:
        place = self.lengths[:row].sum()
        numbers, lengths = self
        return Rows(numbers[:place], lengths[:row]), Rows(numbers[place:], lengths[row:])

    def incidence(self, vocabulary: np.ndarray) -> np.ndarray:
        """At [i, j], 1 if row i has the number `vocabulary[j]`."""
        size = max(self.numbers.max(initial=0), vocabulary.max(initial=0)) + 1
        # Only the places that are read are written, since a study may have a great many words.
        columns = np.empty(size, np.int32)
        columns[self.numbers], columns[vocabulary] = -1, np.arange(vocabulary.size)
        columns = columns[self.numbers]
        matrix = np.zeros((self.lengths.size, vocabulary.size))
        matrix[self.owners()[columns >= 0], columns[columns >= 0]] = 1
        return matrix


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Each `range(start, start + length)`, end to end."""
    places = np.repeat(starts - (lengths.cumsum() - lengths), lengths)
    places += np.arange(places.size)
    return places


def distinct(numbers: np.ndarray) -> np.ndarray:
    """As `np.unique`, whose hashing takes several times as long on arrays like ours."""
    numbers = np.sort(numbers)
    return numbers[np.append(True, numbers[1:] != numbers[:-1])[: numbers.size]]


class _Numbering(dict[Any, int]):
    """Asks `number` for what it has not met. A look-up then needs no Python call."""

    def __init__(self, number: Callable[[Any], int]) -> None:
        self._number = number

    def __missing__(self, key: Any) -> int:
        self[key] = self._number(key)
        return self[key]


class Analysis:
    """An `Analyser` that keeps what `read` makes of each passage, and answers from that."""

    def __init__(
        self, read: Callable[[Passage], Sequence[Sequence[Token]]], *, has_word_classes: bool
    ) -> None:
        self._read = read
        self.has_word_classes = has_word_classes
        self._passages: dict[Passage, Rows] = {}
        # By a word's number.
        self.words: list[str] = []
        self._word_numbers = _Numbering(self._add_word)
        # By a token's number: itself, as it is packed, its content word, and its noun or verb.
        self._tokens: list[Token] = []
        self._lines: list[bytes] = []
        self._content, self._noun_or_verb = array("i"), array("i")
        self._token_numbers = _Numbering(self._add_token)
        self._line_numbers = _Numbering(self._read_line)
        self._recent = lru_cache(CACHED_SENTENCES)(self._look_up)

    def tokens(self, sentence: str) -> tuple[Token, ...]:
        return self._recent(sentence)

    def nouns_and_verbs(self, sentence: str) -> frozenset[str]:
        return frozenset(nouns_and_verbs_among(self.tokens(sentence), self.has_word_classes))

    def of_passage(self, passage: Passage) -> Rows:
        """The numbers of its tokens."""
        if passage not in self._passages:
            read = self._read(passage)
            numbers = map(self._token_numbers.__getitem__, chain.from_iterable(read))
            lengths = np.fromiter(map(len, read), np.int32)
            self._keep(passage, Rows(np.fromiter(numbers, np.int32), lengths))
        return self._passages[passage]

    def of_sentences(self, sentences: Sequence[str], among: Sequence[Passage]) -> Rows:
        """As `of_passage`. Only a sentence that is in none of the passages is analysed."""
        row_of = dict(zip(chain.from_iterable(among), count()))
        if strangers := tuple(each for each in sentences if each not in row_of):
            return self.of_sentences(sentences, [*among, strangers])
        return Rows.joined(map(self.of_passage, among)).take([row_of[each] for each in sentences])

    def content_sets(self, tokens: Rows) -> Rows:
        """Each sentence's `content_words`, by their numbers in `words`."""
        return _word_sets(tokens, self._content)

    def noun_and_verb_sets(self, tokens: Rows) -> Rows:
        return _word_sets(tokens, self._noun_or_verb)

    def spelt(self, sets: Rows) -> list[frozenset[str]]:
        words = map(self.words.__getitem__, sets.numbers.tolist())
        return [frozenset(islice(words, length)) for length in sets.lengths.tolist()]

    def vocabulary(self, sets: Rows) -> np.ndarray:
        """Sorted by spelling, so that sums never follow the order in which text was read."""
        return np.array(sorted(set(sets.numbers.tolist()), key=self.words.__getitem__), dtype=int)

    def pack(self, passages: Sequence[Passage]) -> bytes:
        """Compressed, and holding no code: the distinct tokens as lines of JSON, a NUL, and then
        each sentence's length and each token's line, as little-endian integers of 32 bits.
        """
        tokens = Rows.joined(map(self.of_passage, passages))
        used = distinct(tokens.numbers)
        line_of = np.empty(len(self._tokens), np.int32)
        line_of[used] = np.arange(used.size)
        lines = b"\n".join(map(self._lines.__getitem__, used.tolist()))
        numbers = np.concatenate([tokens.lengths, line_of[tokens.numbers]]).astype("<i4")
        return zlib.compress(lines + b"\0" + numbers.tobytes(), 1)

    def unpack(self, passages: Sequence[Passage], packed: bytes) -> None:
        """Keep what `pack` gave for these same passages."""
        lines, _, rest = zlib.decompress(packed).partition(b"\0")
        used = np.fromiter(map(self._line_numbers.__getitem__, lines.splitlines()), np.int32)
        lengths, places = np.split(np.frombuffer(rest, "<i4"), [sum(map(len, passages))])
        for passage in passages:
            own, lengths = lengths[: len(passage)].copy(), lengths[len(passage) :]
            size = own.sum()
            self._keep(passage, Rows(used[places[:size]], own))
            places = places[size:]

    def _keep(self, passage: Passage, tokens: Rows) -> None:
        self._passages[passage] = tokens
        if "_passage_with" in self.__dict__:
            self._passage_with.update(dict.fromkeys(passage, passage))

    @cached_property
    def _passage_with(self) -> dict[str, Passage]:
        # Large, and so made only for the methods that ask for one sentence at a time.
        return {sentence: passage for passage in self._passages for sentence in passage}

    def _look_up(self, sentence: str) -> tuple[Token, ...]:
        if (passage := self._passage_with.get(sentence)) is None:
            return tuple(self._read((sentence,))[0])
        numbers, lengths = self._passages[passage]
        *earlier, length = lengths[: passage.index(sentence) + 1].tolist()
        return tuple(map(self._tokens.__getitem__, numbers[sum(earlier) :][:length].tolist()))

    def _add_word(self, word: str) -> int:
        self.words.append(word)
        return len(self.words) - 1

    def _add_token(self, token: Token) -> int:
        for numbers, among in (
            (self._content, content_among),
            (self._noun_or_verb, nouns_and_verbs_among),
        ):
            found = among([token], self.has_word_classes)
            numbers.append(self._word_numbers[found[0]] if found else NO_WORD)
        text, lemma, word_class, stop = token
        fields = [text, 0 if lemma == text else lemma, word_class, int(stop)]
        self._lines.append(json.dumps(fields, separators=(",", ":")).encode())
        self._tokens.append(token)
        return len(self._tokens) - 1

    def _read_line(self, line: bytes) -> int:
        text, lemma, word_class, stop = json.loads(line)
        token = Token(text, text if lemma == 0 else lemma, word_class, bool(stop))
        return self._token_numbers[token]


def _word_sets(tokens: Rows, word_of_token: "array[int]") -> Rows:
    words = np.frombuffer(word_of_token, np.intc)[tokens.numbers]
    cells = distinct((tokens.owners() << 32 | words)[words != NO_WORD])
    return Rows(cells & 0xFFFFFFFF, np.bincount(cells >> 32, minlength=tokens.lengths.size))


def digest_of(passages: Sequence[Passage], edition: str) -> str:
    """Names all that an analysis depends on. `edition` names the analyser."""
    digest = hashlib.sha256(json.dumps([edition, [[*map(len, p)] for p in passages]]).encode())
    digest.update("".join(chain.from_iterable(passages)).encode(errors="surrogatepass"))
    return digest.hexdigest()

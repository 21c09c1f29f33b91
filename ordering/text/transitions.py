"""How likely one sentence is to follow another: Lapata's model with Katz back-off.

Equations 6, 7 and 9 to 15 of Bollegala, Okazaki and Ishizuka.

To bound memory, the text is held as word numbers, at 4 bytes each, and its pairs are counted for
a few first words at a time. So every count is exact before any rare pair is dropped.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ordering.text.analysis import Analysis, Passage, Rows, spans
from ordering.text.features import incidence, vocabulary_of
from studies.corpus import InputError

# The number of pairs worked on at once, which bounds the memory beside the result, and keeps
# the work in the processor's cache.
BATCH = 250_000
# One search through the text finds the places of first words that begin this many batches.
BATCHES_PER_SEARCH = 32
# Beyond this many distinct pairs the rarest are dropped. Each takes 8 bytes.
MOST_PAIRS = 10_000_000
# Words first met after this many others are passed over.
MOST_DISTINCT_WORDS = 3_000_000
MOST_WORDS = 100_000_000
# Good-Turing needs to know how many pairs have each count up to this one.
LAST_TALLIED = 6
# Stands for every word that the articles lack.
UNKNOWN = 0

# Good-Turing discounts the counts below this one, and trusts the rest.
_TRUSTED = LAST_TALLIED


@dataclass(frozen=True, eq=False)
class PairCounts:
    """How often a sentence with one word is directly followed by a sentence with another."""

    vocabulary: dict[str, int]
    # Only the pairs seen `least_count` times or more. Word n's followers are in rising order in
    # `seconds[starts[n] : starts[n + 1]]`.
    starts: np.ndarray
    seconds: np.ndarray
    counts: np.ndarray
    least_count: int
    # These three include the dropped pairs: the number of pairs with each count, and how often
    # each word came first and second.
    frequencies: np.ndarray
    as_first: np.ndarray
    as_second: np.ndarray

    def numbers(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self.vocabulary.get(word, UNKNOWN) for word in words], dtype=np.int64)

    def lookup(self, before: np.ndarray, after: np.ndarray) -> np.ndarray:
        """At [i, j], how often after[j] followed before[i]; 0 for an unseen or dropped pair."""
        if not self.counts.size:
            return np.zeros((before.size, after.size), dtype=self.counts.dtype)
        # A search for rising numbers, among one word's followers, stays in the processor's cache.
        columns = after.argsort()
        sought = after[columns].astype(self.seconds.dtype)
        starts, ends = self.starts[before], self.starts[before + 1]
        places = np.empty((before.size, after.size), dtype=np.intp)
        for row, (start, end) in enumerate(zip(starts.tolist(), ends.tolist(), strict=True)):
            places[row] = self.seconds[start:end].searchsorted(sought)
        places += starts[:, None]
        seen = (places < ends[:, None]) & (self.seconds.take(places, mode="clip") == sought)
        counts = np.empty(places.shape, dtype=self.counts.dtype)
        counts[:, columns] = self.counts.take(places, mode="clip") * seen
        return counts

    def batches(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """All kept pairs, as arrays of first words, second words and counts."""
        sizes = np.diff(self.starts)
        for low, high in _ranges(sizes, BATCH):
            some = slice(self.starts[low], self.starts[high])
            firsts = np.repeat(np.arange(low, high), sizes[low:high])
            yield firsts, self.seconds[some], self.counts[some]


def count_pairs(
    documents: Iterable[Sequence[frozenset[str]]],
    progress: Callable[[str, int, int], None] | None = None,
) -> PairCounts:
    text = _NumberedText()
    for document in documents:
        text.add(document)
    return _count(text, progress)


def count_analysed_pairs(
    analysis: Analysis,
    documents: Iterable[Passage],
    progress: Callable[[str, int, int], None] | None = None,
) -> PairCounts:
    """As `count_pairs` on the documents' nouns and verbs, with no step for each word."""
    text, waiting = _NumberedText(), iter(documents)
    gap = Rows(np.empty(0, np.int32), np.zeros(1, np.int32))
    while some := list(islice(waiting, 50)):
        tokens = Rows.joined(part for each in some for part in (analysis.of_passage(each), gap))
        text.add_sets(analysis.noun_and_verb_sets(tokens), analysis.words)
    return _count(text, progress)


def _count(text: "_NumberedText", progress: Callable[[str, int, int], None] | None) -> PairCounts:
    as_first, as_second = text.pairs_by_word()
    frequencies = np.zeros(LAST_TALLIED + 2, dtype=np.int64)
    kept = _CommonestPairs(as_first)
    ranges = list(_ranges(as_first, BATCH * BATCHES_PER_SEARCH))
    for done, (low, high) in enumerate(ranges):
        if progress:
            progress("Counting pairs of words", done, len(ranges))
        for firsts, seconds, counts in text.counted_pairs(low, as_first[low:high]):
            tallied = np.minimum(counts, LAST_TALLIED + 1)
            frequencies += np.bincount(tallied, minlength=frequencies.size)
            kept.add(firsts, seconds, counts)
    return PairCounts(
        vocabulary=text.vocabulary,
        starts=np.append(0, kept.by_first.cumsum()),
        seconds=kept.seconds[: kept.size],
        counts=kept.counts[: kept.size],
        least_count=kept.least,
        frequencies=frequencies[:-1],
        as_first=as_first,
        as_second=as_second,
    )


class _CommonestPairs:
    """Those seen `least` times or more, which rises so that they stay within `MOST_PAIRS`."""

    def __init__(self, as_first: np.ndarray) -> None:
        # Room that is never written to takes no memory.
        self.seconds = np.empty(min(int(as_first.sum()), MOST_PAIRS), np.uint32)
        self.counts = np.empty_like(self.seconds)
        self.by_first = np.zeros(as_first.size, np.int64)
        self.size, self.least = 0, 1

    def add(self, firsts: np.ndarray, seconds: np.ndarray, counts: np.ndarray) -> None:
        while self.size + np.count_nonzero(counts >= self.least) > MOST_PAIRS:
            rarest = self.counts[: self.size].min(initial=2**32 - 1)
            self._drop(int(counts[counts >= self.least].min(initial=rarest)))
        self._append(firsts, seconds, counts)

    def _drop(self, count: int) -> None:
        sizes, start = self.by_first, 0
        self.by_first, self.size, self.least = np.zeros_like(sizes), 0, count + 1
        for low, high in _ranges(sizes, BATCH):
            firsts = np.repeat(np.arange(low, high), sizes[low:high])
            some = slice(start, start := start + firsts.size)
            self._append(firsts, self.seconds[some], self.counts[some])

    def _append(self, firsts: np.ndarray, seconds: np.ndarray, counts: np.ndarray) -> None:
        often = np.flatnonzero(counts >= self.least)
        room = slice(self.size, self.size + often.size)
        self.seconds[room], self.counts[room] = seconds[often], counts[often]
        np.add.at(self.by_first, firsts[often], 1)
        self.size += often.size


def _ranges(sizes: np.ndarray, most: int) -> Iterator[tuple[int, int]]:
    """Runs of items whose sizes add up to `most` or less, or else are one item long."""
    before = np.concatenate([[0], np.cumsum(sizes)])
    low = 0
    while low < sizes.size:
        high = max(int(np.searchsorted(before, before[low] + most, "right")) - 1, low + 1)
        yield low, high
        low = high


class _NumberedText:
    """All sentences end to end. An empty one follows each document, so no pair spans two.

    Words are numbered as they first appear, and by spelling within a sentence, so that they get
    the same numbers in every process.
    """

    def __init__(self) -> None:
        self.vocabulary: dict[str, int] = {}
        # The first sentence is empty too, so that every word's has one before it.
        self._words, self._starts = array("I"), array("q", [0, 0])
        self._number_of = np.empty(0, np.uintc)

    def add(self, document: Sequence[frozenset[str]]) -> None:
        for sentence in document:
            self._words.extend(self._numbers(sentence))
            self._starts.append(len(self._words))
        self._starts.append(len(self._words))
        self._check_size()

    def add_sets(self, sets: Rows, spellings: Sequence[str]) -> None:
        """Whole documents with their empty sentences, whose numbers are places in `spellings`."""
        self._number_of = np.pad(self._number_of, (0, len(spellings) - self._number_of.size))
        new = self._number_of[sets.numbers] == UNKNOWN
        words, firsts = np.unique(sets.numbers[new], return_index=True)
        sentences = sets.owners()[new][firsts].tolist()
        met = zip(sentences, [spellings[word] for word in words], words, strict=True)
        for _, spelling, word in sorted(met):
            self._number_of[word] = self.vocabulary[spelling] = len(self.vocabulary) + 1
        self._starts.frombytes((len(self._words) + sets.lengths.cumsum(dtype=np.int64)).tobytes())
        self._words.frombytes(self._number_of[sets.numbers].tobytes())
        self._check_size()

    def pairs_by_word(self) -> tuple[np.ndarray, np.ndarray]:
        """How many pairs each word is the first of, and the second."""
        words, starts = self._arrays()
        as_first, as_second = np.zeros((2, len(self.vocabulary) + 1))
        lengths = np.diff(starts)
        preceding, following = np.roll(lengths, 1), np.roll(lengths, -1)
        for low, high in _ranges(lengths, BATCH):
            some = words[starts[low] : starts[high]]
            for totals, beside in ((as_first, following), (as_second, preceding)):
                np.add.at(totals, some, np.repeat(beside[low:high] * 1.0, lengths[low:high]))
        return as_first, as_second

    def counted_pairs(self, low: int, sizes: np.ndarray) -> Iterator[tuple[np.ndarray, ...]]:
        """As `PairCounts.batches`, for the words from `low` on, which begin `sizes` pairs."""
        words, starts = self._arrays()
        pieces = (
            (start, words[start : start + BATCH]) for start in range(0, words.size + 1, BATCH)
        )
        places = np.concatenate(
            [start + np.flatnonzero((w >= low) & (w < low + sizes.size)) for start, w in pieces]
        )
        # Each place as its word and the next sentence, in the order of the words.
        places = np.sort(
            words[places].astype(np.int64) << 32 | starts.searchsorted(places, "right")
        )
        width = len(self.vocabulary) + 1
        for first, last in _ranges(sizes, BATCH):
            start, end = places.searchsorted([low + first << 32, low + last << 32])
            some = places[start:end]
            sentences = some & 0xFFFFFFFF
            begins = starts[sentences]
            lengths = starts[sentences + 1] - begins
            if sizes[first] > BATCH:
                # One common word, whose followers are tallied in place.
                counts = np.zeros(width, dtype=np.int64)
                for a, b in _ranges(lengths, BATCH):
                    np.add.at(counts, words[spans(begins[a:b], lengths[a:b])], 1)
                cells = counts.nonzero()[0]
                counts = counts[cells]
            else:
                # Narrow numbers are sorted twice as fast.
                kind = np.promote_types(np.min_scalar_type((last - first) * width), np.uint32)
                cells = np.repeat((((some >> 32) - low - first) * width).astype(kind), lengths)
                cells += words[spans(begins, lengths)]
                cells, counts = np.unique(cells, return_counts=True)
            rows = cells // width
            yield rows.astype(np.int64) + low + first, cells - rows * width, counts

    def _arrays(self) -> tuple[np.ndarray, np.ndarray]:
        return np.frombuffer(self._words, np.uintc), np.frombuffer(self._starts, np.int64)

    def _check_size(self) -> None:
        if max(len(self._words), len(self._starts)) > MOST_WORDS:
            raise InputError(
                f"The corpus has more than {MOST_WORDS:,} nouns and verbs. Use a part of it."
            )

    def _numbers(self, sentence: frozenset[str]) -> list[int]:
        known = self.vocabulary
        try:
            return [known[word] for word in sentence]
        except KeyError:
            if len(known) >= MOST_DISTINCT_WORDS:
                return [known[word] for word in sentence if word in known]
            return [known.setdefault(word, len(known) + 1) for word in sorted(sentence)]


def discounts(frequencies: np.ndarray) -> np.ndarray:
    """What is taken from a count of 0, 1, ... 5, and (last) from any higher count.

    `frequencies[r]` is the number of pairs seen exactly r times, for r up to 6.
    """
    counts = np.arange(1, _TRUSTED)
    if frequencies[1:].all():
        turing = (counts + 1) * frequencies[2:] / frequencies[1:-1]
        trusted_share = _TRUSTED * frequencies[_TRUSTED] / frequencies[1]
        if trusted_share < 1:
            kept = (turing / counts - trusted_share) / (1 - trusted_share)
            if ((kept > 0) & (kept <= 1)).all():
                return np.array([0, *(counts * (1 - kept)), 0])
    # There is too little text for Good-Turing: take the same amount from every count.
    once, twice = frequencies[1:3]
    amount = once / (once + 2 * twice) if once and twice else 0.5
    return np.array([0, *[amount] * _TRUSTED])


class TransitionModel:
    """P(word in the next sentence | word in this one)."""

    def __init__(self, source: PairCounts | Iterable[Sequence[frozenset[str]]]) -> None:
        """Learn from counts, or from documents as lists of word sets."""
        self._pairs = pairs = source if isinstance(source, PairCounts) else count_pairs(source)
        self._discounts = discounts(pairs.frequencies)
        totals, size = pairs.as_first, pairs.as_first.size
        # Starting from one leaves some probability for every word, the unknown one included.
        followers = pairs.as_second + 1

        freed, dropped = np.zeros(size), totals.copy()
        unseen_followers = np.full(size, followers.sum())
        for before, after, counts in pairs.batches():
            # In place, so that no sum depends on where a batch ends.
            np.add.at(freed, before, self._discount(counts))
            np.subtract.at(dropped, before, counts * 1.0)
            np.subtract.at(unseen_followers, before, followers[after])
        # Pairs too rare to keep count as unseen, and bring their whole share with them.
        freed += dropped
        # A word with only trusted counts frees nothing, which would make new pairs impossible.
        # It gets one more observation to share among them, as does a word never seen.
        extra = freed == 0
        self._totals = totals + extra
        self._back_off = (freed + extra) / self._totals / unseen_followers
        self._followers = followers

    def probabilities(self, before: Iterable[str], after: Iterable[str]) -> np.ndarray:
        """P(after[j] | before[i]) at [i, j]. All unknown words share one probability."""
        rows, columns = self._pairs.numbers(before), self._pairs.numbers(after)
        counts = self._pairs.lookup(rows, columns)
        return np.where(
            counts > 0,
            (counts - self._discount(counts)) / self._totals[rows, None],
            np.outer(self._back_off[rows], self._followers[columns]),
        )

    def mean_log_probabilities(self, sentences: Sequence[frozenset[str]]) -> np.ndarray:
        """At [i, j], log P(sentence j | sentence i) for each pair of their words; 0 with none."""
        vocabulary = vocabulary_of(sentences)
        shares = incidence(sentences, vocabulary)
        shares /= np.maximum(shares.sum(axis=1, keepdims=True), 1)
        return shares @ np.log(self.probabilities(vocabulary, vocabulary)) @ shares.T

    def _discount(self, counts: np.ndarray) -> np.ndarray:
        return self._discounts[np.minimum(counts, _TRUSTED)]

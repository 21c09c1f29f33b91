"""Counts pairs of words in adjacent sentences, in 12 bytes for each distinct pair."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np

# The number of pairs worked on at once, which bounds the memory beside the result.
BATCH = 2_000_000
# Stands for every word that the corpus lacks.
UNKNOWN = 0


def pair_keys(before: np.ndarray, after: np.ndarray) -> np.ndarray:
    """One integer for each pair of word numbers, a row for each word in `before`."""
    return (before[:, None] << 32) | after


class PairCounts:
    """How often a sentence with one word is directly followed by a sentence with another."""

    def __init__(self, documents: Iterable[Sequence[frozenset[str]]]) -> None:
        self.vocabulary: dict[str, int] = {}
        self.keys = np.empty(0, dtype=np.int64)
        self.counts = np.empty(0, dtype=np.uint32)
        batch: list[np.ndarray] = []
        waiting = 0
        for document in documents:
            for before, after in pairwise(map(self._number, document)):
                batch.append(pair_keys(before, after).ravel())
                waiting += batch[-1].size
                if waiting >= BATCH:
                    self._merge(batch)
                    batch, waiting = [], 0
        if waiting:
            self._merge(batch)

    def numbers(self, words: Iterable[str]) -> np.ndarray:
        return np.array([self.vocabulary.get(word, UNKNOWN) for word in words], dtype=np.int64)

    def lookup(self, keys: np.ndarray) -> np.ndarray:
        """The count of each key, 0 for an unseen pair."""
        if not self.keys.size:
            return np.zeros(keys.shape, dtype=self.counts.dtype)
        places = np.minimum(np.searchsorted(self.keys, keys), self.keys.size - 1)
        return np.where(self.keys[places] == keys, self.counts[places], 0)

    def batches(self) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """All seen pairs, as arrays of first words, second words and counts."""
        for start in range(0, self.keys.size, BATCH):
            keys = self.keys[start : start + BATCH]
            yield keys >> 32, keys & 0xFFFFFFFF, self.counts[start : start + BATCH]

    def _number(self, words: frozenset[str]) -> np.ndarray:
        known = self.vocabulary
        return np.array([known.setdefault(w, len(known) + 1) for w in sorted(words)], np.int64)

    def _merge(self, batch: list[np.ndarray]) -> None:
        keys, counts = np.unique(np.concatenate(batch), return_counts=True)
        places = np.searchsorted(self.keys, keys)
        seen = places < self.keys.size
        seen[seen] = self.keys[places[seen]] == keys[seen]
        self.counts[places[seen]] += counts[seen].astype(np.uint32)
        self.keys = np.insert(self.keys, places[~seen], keys[~seen])
        self.counts = np.insert(self.counts, places[~seen], counts[~seen])

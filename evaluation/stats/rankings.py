"""Agreement among people who ranked the same items: overall, by pair, and one against the rest."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from evaluation.stats.concordance import Concordance, concordance_of_ranks
from evaluation.stats.orders import Ranks, continuity_table, pair_signs
from evaluation.stats.undefined import NO_ANSWERS, ONE_RATER, ONE_SENTENCE, Undefined

# Pairs compared at once: enough to hide Python's overhead, few enough to stay in cache.
PAIRS_PER_BLOCK = 100_000


@dataclass(frozen=True)
class RankingAgreement:
    """τ, Spearman and continuity are means over all pairs of people."""

    tau: float
    spearman: float
    continuity: float
    kendall_w: Concordance


def ranking_agreement(ranks: ArrayLike) -> RankingAgreement | Undefined:
    """`ranks` has a row for each person and a column for each item, with no ties or gaps."""
    given = np.asarray(ranks, dtype=float)
    if given.shape[:1] == (0,):
        return NO_ANSWERS
    if given.ndim != 2:
        raise ValueError("Ranks need one row for each person and one column for each item.")
    people, size = given.shape
    if size < 2:
        return ONE_SENTENCE
    if people < 2:
        return ONE_RATER
    if not (np.diff(np.sort(given, axis=1), axis=1) > 0).all():
        raise ValueError("Each person must give every item a rank of its own: no ties or gaps.")
    places = given.argsort(axis=1).argsort(axis=1)
    # Rounding in a sum depends on the order of its terms, so fix that order.
    places = places[np.lexsort(places.T)]
    centred = places - (size - 1) / 2
    concordance = concordance_of_ranks(centred)
    assert not isinstance(concordance, Undefined), "ranks without ties always vary"
    return RankingAgreement(
        tau=_mean_cosine(pair_signs(places)),
        spearman=_mean_cosine(centred),
        continuity=_mean_continuity(places),
        kendall_w=concordance,
    )


def _mean_cosine(rows: np.ndarray) -> float:
    """The mean cosine over pairs of rows of one length, from |Σx|² = Σ|x|² + Σ x·y."""
    total = rows.sum(axis=0)
    own = len(rows) * (rows[0] @ rows[0])
    return float((total @ total - own) / (own * (len(rows) - 1)))


def _mean_continuity(ranks: Ranks) -> float:
    """Continuity is not linear in the ranks, so every pair is visited, a block at a time."""
    people = len(ranks)
    step = max(1, PAIRS_PER_BLOCK // people)
    total = 0.0
    for start in range(0, people, step):
        table = continuity_table(ranks[start : start + step], ranks[start:])
        rows = len(table)
        # The leading square holds each of its pairs twice, and each row against itself.
        np.fill_diagonal(table, 0.0)
        total += table[:, :rows].sum() / 2 + table[:, rows:].sum()
    return float(total / (people * (people - 1) / 2))


class PairTau(NamedTuple):
    """`first` sorts before `second`; `n` counts the topics that they share."""

    first: str
    second: str
    tau: float
    n: int


class TopicRanks(NamedTuple):
    # Places in the matrix's annotators, rising, and a row of ranks for each.
    people: tuple[int, ...]
    ranks: tuple[tuple[int, ...], ...]


class _Block(NamedTuple):
    """Some pairs, as columns. `cell` is a place in the square of people, counted row by row."""

    cell: np.ndarray
    tau: np.ndarray
    n: np.ndarray

    def take(self, chosen: np.ndarray) -> "_Block":
        return _Block(*(column[chosen] for column in self))


@dataclass(frozen=True)
class TauMatrix:
    """Each pair's mean τ. Pairs grow as the square, so it holds the orders that they come from."""

    annotators: tuple[str, ...]
    topics: tuple[TopicRanks, ...]
    # How many pairs share a topic, and those of them that agree least, the lowest first.
    count: int = 0
    lowest: tuple[PairTau, ...] = ()

    @classmethod
    def of(cls, topics: Sequence[tuple[Sequence[str], Ranks]], *, listed: int) -> "TauMatrix":
        """Each topic is its annotators and a row of ranks for each. `listed` bounds `lowest`."""
        names = tuple(sorted({name for people, _ in topics for name in people}))
        numbers = {name: number for number, name in enumerate(names)}
        ranked = (
            sorted(zip(map(numbers.__getitem__, people), map(tuple, ranks.tolist()), strict=True))
            for people, ranks in topics
            if min(ranks.shape) > 1
        )
        matrix = cls(names, tuple(sorted(TopicRanks(*zip(*each, strict=True)) for each in ranked)))
        count, lowest = 0, _Block(np.empty(0, np.int64), np.empty(0), np.empty(0, np.int64))
        for block in _pair_blocks(matrix.topics, len(names)):
            count += len(block.tau)
            # Of equal pairs, the first by name are kept.
            lower = block.take(block.tau < (lowest.tau[-1] if len(lowest.tau) == listed else 2))
            both = _Block(*map(np.concatenate, zip(lowest, lower, strict=True)))
            lowest = both.take(both.tau.argsort(kind="stable")[:listed])
        return replace(matrix, count=count, lowest=tuple(matrix._named(lowest)))

    def pairs(self) -> Iterator[PairTau]:
        """Every pair that shares a topic, by name. They are worked out as they are asked for."""
        for block in _pair_blocks(self.topics, len(self.annotators)):
            yield from self._named(block)

    def among(self, names: Collection[str]) -> list[PairTau]:
        """The pairs within a few people."""
        wanted = {number for number, name in enumerate(self.annotators) if name in names}
        kept = ([r for r in zip(*each, strict=True) if r[0] in wanted] for each in self.topics)
        topics = (TopicRanks(*zip(*rows, strict=True)) for rows in kept if len(rows) > 1)
        return list(replace(self, topics=tuple(topics)).pairs())

    def square(self, rows: Sequence[str], columns: Sequence[str]) -> list[list[PairTau | None]]:
        """None on the diagonal, and where two never met."""
        pairs = {(pair.first, pair.second): pair for pair in self.among({*rows, *columns})}
        return [[pairs.get((min(row, c), max(row, c))) for c in columns] for row in rows]

    def meetings(self) -> Counter[str]:
        """For each person, the topics shared with each other person, summed."""
        met: Counter[str] = Counter()
        for people, _ in self.topics:
            met.update({self.annotators[person]: len(people) - 1 for person in people})
        return met

    def _named(self, block: _Block) -> Iterator[PairTau]:
        people = divmod(block.cell, len(self.annotators))
        names = (map(self.annotators.__getitem__, side.tolist()) for side in people)
        return map(PairTau._make, zip(*names, block.tau.tolist(), block.n.tolist(), strict=True))


def _pair_blocks(topics: Sequence[TopicRanks], size: int) -> Iterator[_Block]:
    """The pairs in order, some rows of the square at a time."""
    arrays = [(np.array(people), pair_signs(np.array(ranks), np.int8)) for people, ranks in topics]
    later = np.zeros(size, dtype=np.int64)
    for people, _ in arrays:
        later[people] += np.arange(len(people))[::-1]
    block_of = (later.cumsum() - later) // PAIRS_PER_BLOCK
    parts = defaultdict(list)
    for people, signs in arrays:
        # The last person has nobody later to be paired with.
        for block, start, rows in zip(
            *np.unique(block_of[people[:-1]], return_index=True, return_counts=True), strict=True
        ):
            parts[block].append((people[start:], signs[start:], rows))
    for block in sorted(parts):
        cells, taus = [], []
        for people, signs, rows in parts[block]:
            first, votes = people[:rows, None], signs.astype(float)
            paired = first < people
            cells.append((first * size + people)[paired])
            taus.append((votes[:rows] @ votes.T)[paired] / votes.shape[1])
        if len(cells) == 1:
            yield _Block(cells[0], taus[0], np.ones_like(cells[0]))
        else:
            yield _means_by_cell(np.concatenate(cells), np.concatenate(taus))


def _means_by_cell(cell: np.ndarray, tau: np.ndarray) -> _Block:
    order = cell.argsort(kind="stable")
    rising = cell[order]
    if (rising[2:] == rising[:-2]).any():
        # The rounding in a sum of three or more must not depend on the order of the topics.
        order = np.lexsort((tau, cell))
    starts = np.flatnonzero(np.diff(rising, prepend=-1))
    n = np.diff(starts, append=len(cell))
    return _Block(rising[starts], np.add.reduceat(tau[order], starts) / n, n)


def tau_against_rest(
    ranks: Ranks, counting: Sequence[bool] | None = None
) -> list[float | Undefined]:
    """For each row, its mean τ with the other rows, or with those of them that are `counting`."""
    if ranks.shape[1] < 2:
        return [ONE_SENTENCE] * len(ranks)
    weights = np.ones(len(ranks)) if counting is None else np.array(counting, dtype=float)
    signs = pair_signs(ranks)
    pairs = signs.shape[1]
    sums = signs @ (weights @ signs) - weights * pairs
    return [
        total / (pairs * others) if others else ONE_RATER
        for total, others in zip(sums.tolist(), (weights.sum() - weights).tolist(), strict=True)
    ]

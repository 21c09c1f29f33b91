"""How far annotators agree with each other."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, partial

from evaluation.reports.measures import BOUNDS, summarize_measure
from evaluation.reports.start_pull import StartPull, start_pull
from evaluation.stats import Summary, Undefined, ranking_agreement, summarize
from evaluation.stats.concordance_significance import significance_of_w
from evaluation.stats.orders import Ranks, to_ranks
from evaluation.stats.pairs import PairTau, tau_by_pair
from evaluation.stats.rest import tau_against_rest
from studies.corpus import Study, Topic

# A topic with this many annotators already gives half a million pairs.
MOST_ANNOTATORS_TO_PAIR = 1000
TOO_MANY_PAIRS = Undefined(
    f"A topic has over {MOST_ANNOTATORS_TO_PAIR:,} annotators, too many to list pair by pair."
)


@dataclass(frozen=True)
class TopicAgreement:
    id: str
    title: str
    annotators: int
    kendall_w: float | Undefined
    tau: float | Undefined
    spearman: float | Undefined
    continuity: float | Undefined
    # The share of the pairs of annotators who gave the very same order.
    identical: float | Undefined
    # W against chance, and the name of the test that gave this p.
    p: float | Undefined
    test: str | Undefined


@dataclass(frozen=True)
class AgainstRest:
    annotator: str
    # Over this person's topics, the mean τ with the topic's other annotators.
    tau: Summary


@dataclass(frozen=True)
class MatrixRow:
    annotator: str
    # One for each of the matrix's annotators; None on the diagonal and where two never met.
    cells: tuple[PairTau | None, ...]


@dataclass(frozen=True)
class TauMatrix:
    annotators: tuple[str, ...]
    # Only the pairs that share a topic, each once.
    pairs: tuple[PairTau, ...]

    @cached_property
    def rows(self) -> tuple[MatrixRow, ...]:
        """The full square. It grows with the square of the annotators: check their number first."""
        cells = {(pair.first, pair.second): pair for pair in self.pairs}
        return tuple(
            MatrixRow(row, tuple(cells.get((min(row, c), max(row, c))) for c in self.annotators))
            for row in self.annotators
        )


@dataclass(frozen=True)
class OrderingAgreement:
    annotators: int
    answers: int
    topics: tuple[TopicAgreement, ...]
    kendall_w: Summary
    tau: Summary
    spearman: Summary
    continuity: Summary
    identical: Summary
    matrix: TauMatrix | Undefined
    # Lowest first.
    against_rest: tuple[AgainstRest, ...]
    start_pull: StartPull

    @property
    def most_disputed(self) -> list[TopicAgreement]:
        """Every topic, by rising τ."""
        return sorted(self.topics, key=lambda topic: (_undefined_last(topic.tau), topic.id))


def ordering_agreement(study: Study, *, seed: int) -> OrderingAgreement | None:
    people = [[ordering.annotator for ordering in topic.orderings] for topic in study.topics]
    annotators = tuple(sorted({name for names in people for name in names}))
    if not annotators:
        return None
    ranks = [to_ranks([ordering.order for ordering in topic.orderings]) for topic in study.topics]
    topics = tuple(map(partial(topic_agreement, seed=seed), study.topics, ranks))
    return OrderingAgreement(
        annotators=len(annotators),
        answers=sum(map(len, people)),
        topics=topics,
        kendall_w=summarize_measure(topics, "kendall_w", seed),
        tau=summarize_measure(topics, "tau", seed),
        spearman=summarize_measure(topics, "spearman", seed),
        continuity=summarize_measure(topics, "continuity", seed),
        identical=summarize_measure(topics, "identical", seed),
        against_rest=_against_rest(people, ranks, seed),
        start_pull=start_pull(study, seed=seed),
        matrix=(
            TOO_MANY_PAIRS
            if max(map(len, people)) > MOST_ANNOTATORS_TO_PAIR
            else TauMatrix(annotators, tau_by_pair(zip(people, ranks, strict=True)))
        ),
    )


def topic_agreement(topic: Topic, ranks: Ranks, *, seed: int) -> TopicAgreement:
    found = ranking_agreement(ranks)
    if isinstance(found, Undefined):
        return TopicAgreement(
            topic.id, topic.title, len(ranks), found, found, found, found, found, found, found
        )
    significance = significance_of_w(ranks, found.kendall_w, seed=seed)
    copies = Counter(ordering.order for ordering in topic.orderings).values()
    return TopicAgreement(
        id=topic.id,
        title=topic.title,
        annotators=len(ranks),
        kendall_w=found.kendall_w.value,
        tau=found.tau,
        spearman=found.spearman,
        continuity=found.continuity,
        identical=sum(math.comb(count, 2) for count in copies) / math.comb(len(ranks), 2),
        p=significance.p,
        test=significance.test,
    )


def _against_rest(
    people: list[list[str]], ranks: list[Ranks], seed: int
) -> tuple[AgainstRest, ...]:
    taus = defaultdict(list)
    for names, rows in zip(people, ranks, strict=True):
        for name, tau in zip(names, tau_against_rest(rows), strict=True):
            taus[name].append(tau)
    # People with as many topics share their resamples, if they come one after the other.
    by_topics = sorted(taus, key=lambda name: sum(isinstance(t, float) for t in taus[name]))
    found = [AgainstRest(n, summarize(taus[n], seed=seed, bounds=BOUNDS["tau"])) for n in by_topics]
    return tuple(sorted(found, key=lambda own: (_undefined_last(own.tau.mean), own.annotator)))


def _undefined_last(value: float | Undefined) -> float:
    return math.inf if isinstance(value, Undefined) else value

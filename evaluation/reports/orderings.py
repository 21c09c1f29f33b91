"""How far annotators agree with each other."""

from dataclasses import dataclass
from functools import cached_property

from evaluation.reports.measures import summarize_measure
from evaluation.stats import Summary, Undefined, ranking_agreement
from evaluation.stats.orders import Ranks, to_ranks
from evaluation.stats.pairs import PairTau, tau_by_pair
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
    matrix: TauMatrix | Undefined


def ordering_agreement(study: Study, *, seed: int) -> OrderingAgreement | None:
    people = [[ordering.annotator for ordering in topic.orderings] for topic in study.topics]
    annotators = tuple(sorted({name for names in people for name in names}))
    if not annotators:
        return None
    ranks = [to_ranks([ordering.order for ordering in topic.orderings]) for topic in study.topics]
    topics = tuple(map(_topic_agreement, study.topics, ranks))
    return OrderingAgreement(
        annotators=len(annotators),
        answers=sum(map(len, people)),
        topics=topics,
        kendall_w=summarize_measure(topics, "kendall_w", seed),
        tau=summarize_measure(topics, "tau", seed),
        spearman=summarize_measure(topics, "spearman", seed),
        continuity=summarize_measure(topics, "continuity", seed),
        matrix=(
            TOO_MANY_PAIRS
            if max(map(len, people)) > MOST_ANNOTATORS_TO_PAIR
            else TauMatrix(annotators, tau_by_pair(zip(people, ranks, strict=True)))
        ),
    )


def _topic_agreement(topic: Topic, ranks: Ranks) -> TopicAgreement:
    found = ranking_agreement(ranks)
    if isinstance(found, Undefined):
        return TopicAgreement(topic.id, topic.title, len(ranks), found, found, found, found)
    return TopicAgreement(
        id=topic.id,
        title=topic.title,
        annotators=len(ranks),
        kendall_w=found.kendall_w.value,
        tau=found.tau,
        spearman=found.spearman,
        continuity=found.continuity,
    )

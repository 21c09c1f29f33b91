"""How far annotators agree on which sentences to pick, and on the order of those they share."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from evaluation.stats import Summary, Undefined, summarize
from evaluation.stats.selections import PairScores, pair_scores
from evaluation.stats.undefined import ONE_RATER
from studies.corpus import Study, Topic
from studies.corpus.model import Selection
from studies.corpus.selections import distinct_orders, sentences_of

ALL_PICKED = Undefined("Everyone picked every sentence, so chance alone gives full agreement.")
TOO_FEW_SHARED = Undefined("No two annotators picked two sentences in common.")
# Each measure's name, and what it answers.
SELECTION_MEASURES = {
    "kappa": ("Cohen’s κ on picks", "Do people pick the same sentences, beyond chance?"),
    "overlap": ("Overlap", "What share of their picks do two people have in common?"),
    "tau": ("τ on shared sentences", "Do they put the sentences that they share in one order?"),
}


@dataclass(frozen=True, kw_only=True)
class TopicSelections:
    id: str
    title: str
    annotators: int
    # Different sentences in the articles, and how many of them anyone picked.
    sentences: int
    picked: int
    # Means over the pairs of annotators that have a value.
    kappa: float | Undefined
    overlap: float | Undefined
    tau: float | Undefined
    pairs: int
    tau_pairs: int


@dataclass(frozen=True, kw_only=True)
class SelectionAgreement:
    annotators: int
    answers: int
    topics: tuple[TopicSelections, ...]
    kappa: Summary
    overlap: Summary
    tau: Summary


def selection_agreement(study: Study, *, seed: int = 0) -> SelectionAgreement | None:
    """Of the study as it is reported. None where nobody has picked."""
    picked = sorted((topic for topic in study.topics if topic.selections), key=lambda t: t.id)
    if not picked:
        return None
    topics = tuple(map(topic_selections, picked))
    return SelectionAgreement(
        annotators=len({each.annotator for topic in picked for each in topic.selections}),
        answers=sum(topic.annotators for topic in topics),
        topics=topics,
        kappa=summarize((t.kappa for t in topics), seed=seed, bounds=(-1.0, 1.0)),
        overlap=summarize((t.overlap for t in topics), seed=seed, bounds=(0.0, 1.0)),
        tau=summarize((t.tau for t in topics), seed=seed, bounds=(-1.0, 1.0)),
    )


def selection_scores(topic: Topic, selections: tuple[Selection, ...]) -> Iterator[PairScores]:
    return pair_scores(distinct_orders(topic, selections), _sentence_count(topic))


def topic_selections(topic: Topic) -> TopicSelections:
    # Sorted, so that sums do not depend on the order of listing.
    selections = tuple(sorted(topic.selections, key=lambda each: each.annotator))
    people, sums, counts = len(selections), defaultdict(list), Counter[str]()
    for block in selection_scores(topic, selections):
        for measure, table in block._asdict().items():
            known = table[~np.isnan(table)]
            sums[measure].append(known.sum())
            counts[measure] += known.size

    def mean(measure: str, otherwise: Undefined) -> float | Undefined:
        if not counts[measure]:
            return otherwise if people > 1 else ONE_RATER
        return math.fsum(sums[measure]) / counts[measure]

    return TopicSelections(
        id=topic.id,
        title=topic.title,
        annotators=people,
        sentences=_sentence_count(topic),
        picked=len({place for order in distinct_orders(topic, selections) for place in order}),
        kappa=mean("kappa", ALL_PICKED),
        overlap=mean("overlap", ONE_RATER),
        tau=mean("tau", TOO_FEW_SHARED),
        pairs=people * (people - 1) // 2,
        tau_pairs=counts["tau"] // 2,
    )


def _sentence_count(topic: Topic) -> int:
    return len(set(sentences_of(topic.documents).values()))

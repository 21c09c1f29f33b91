"""How far annotators agree with each other, over a study and within one topic."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import partial

import numpy as np

from evaluation.reports.analysis.measures import MEASURES, MOST_PAIRS_SHOWN, summarize_measures
from evaluation.stats import Summary, Undefined, ranking_agreement, summarize
from evaluation.stats.concordance import significance_of_w
from evaluation.stats.consensus import (
    Consensus,
    DisputedPair,
    consensus,
    disputed_pairs,
    shared_blocks,
)
from evaluation.stats.orders import Ranks, pair_signs, tau_table, to_ranks
from evaluation.stats.rankings import TauMatrix, tau_against_rest
from evaluation.stats.undefined import ONE_SENTENCE
from studies.corpus import Extract, Study, Topic

NO_STARTS = Undefined("No ordering records the order that it started from.")


@dataclass(frozen=True)
class StartPull:
    """τ between start and answer. Where starts are shuffled and have no pull, its mean is 0."""

    tau: Summary
    # The orderings that went in, and those of them that were left as they started.
    answers: int
    unchanged: int

    @property
    def finding(self) -> str:
        interval = self.tau.ci
        if isinstance(interval, Undefined):
            return interval.reason
        if interval.low > 0:
            return "The interval lies above 0: answers are closer to their start than by chance."
        if interval.high < 0:
            return "The interval lies below 0: answers are further from their start than by chance."
        return "The interval includes 0, so these answers do not show a pull."


def start_pull(study: Study, *, seed: int) -> StartPull:
    taus = [tau for topic in study.topics if (tau := _mean_tau(topic)) is not None]
    started = [o for t in study.topics for o in t.orderings if o.start and len(o.order) > 1]
    return StartPull(
        tau=summarize(taus or [NO_STARTS], seed=seed, bounds=MEASURES["tau"].bounds),
        answers=len(started),
        unchanged=sum(ordering.order == ordering.start for ordering in started),
    )


def _mean_tau(topic: Topic) -> float | Undefined | None:
    orders = [order for o in topic.orderings if o.start for order in (o.start, o.order)]
    if not orders:
        return None
    if len(orders[0]) < 2:
        return ONE_SENTENCE
    signs = pair_signs(to_ranks(orders))
    return float((signs[::2] * signs[1::2]).mean())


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
    annotators = {name for names in people for name in names}
    if not annotators:
        return None
    ranks = [to_ranks([ordering.order for ordering in topic.orderings]) for topic in study.topics]
    topics = tuple(map(partial(topic_agreement, seed=seed), study.topics, ranks))
    return OrderingAgreement(
        annotators=len(annotators),
        answers=sum(map(len, people)),
        topics=topics,
        **summarize_measures(topics, MEASURES, seed),
        against_rest=_against_rest(people, ranks, seed),
        start_pull=start_pull(study, seed=seed),
        matrix=(
            TOO_MANY_PAIRS
            if max(map(len, people)) > MOST_ANNOTATORS_TO_PAIR
            else TauMatrix.of(list(zip(people, ranks, strict=True)), listed=MOST_PAIRS_SHOWN)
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
    bounds = MEASURES["tau"].bounds
    found = [AgainstRest(n, summarize(taus[n], seed=seed, bounds=bounds)) for n in by_topics]
    return tuple(sorted(found, key=lambda own: (_undefined_last(own.tau.mean), own.annotator)))


def _undefined_last(value: float | Undefined) -> float:
    return math.inf if isinstance(value, Undefined) else value


@dataclass(frozen=True)
class PersonsOrder:
    annotator: str
    # Where this person put each sentence, from 1.
    places: tuple[int, ...]
    # With the consensus, which this person helped to make.
    tau: float


@dataclass(frozen=True)
class TopicOrders:
    """One topic's orderings side by side. Sentences are numbered by the consensus."""

    agreement: TopicAgreement
    consensus: Consensus
    # In the order of the consensus. Blocks and pairs hold indexes into these.
    extracts: tuple[Extract, ...]
    # Closest to the consensus first.
    people: tuple[PersonsOrder, ...]
    blocks: tuple[tuple[int, ...], ...]
    disputed: tuple[DisputedPair, ...]


def topic_orders(topic: Topic, *, seed: int = 0) -> TopicOrders | None:
    """None until two people have ordered two sentences or more."""
    if len(topic.orderings) < 2 or len(topic.extracts) < 2:
        return None
    ranks = to_ranks([ordering.order for ordering in topic.orderings])
    agreed = consensus(ranks)
    places = ranks[:, agreed.order]
    by_id = {extract.id: extract for extract in topic.extracts}
    taus = tau_table(places, np.arange(places.shape[1])[None]).ravel().tolist()
    people = [
        PersonsOrder(ordering.annotator, tuple(own), tau)
        for ordering, own, tau in zip(topic.orderings, (places + 1).tolist(), taus, strict=True)
    ]
    return TopicOrders(
        agreement=topic_agreement(topic, ranks, seed=seed),
        consensus=agreed,
        extracts=tuple(by_id[topic.orderings[0].order[place]] for place in places[0]),
        people=tuple(sorted(people, key=lambda own: (-own.tau, own.places, own.annotator))),
        blocks=tuple(sorted(shared_blocks(places))),
        disputed=tuple(disputed_pairs(places)),
    )

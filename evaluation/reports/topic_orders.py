"""One topic's orderings side by side. Sentences are numbered by their place in the consensus."""

from dataclasses import dataclass

import numpy as np

from evaluation.reports.orderings import TopicAgreement, topic_agreement
from evaluation.stats.consensus import (
    Consensus,
    DisputedPair,
    consensus,
    disputed_pairs,
    shared_blocks,
)
from evaluation.stats.orders import tau_table, to_ranks
from studies.corpus import Extract, Topic


@dataclass(frozen=True)
class PersonsOrder:
    annotator: str
    # Where this person put each sentence, from 1.
    places: tuple[int, ...]
    # With the consensus, which this person helped to make.
    tau: float


@dataclass(frozen=True)
class TopicOrders:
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

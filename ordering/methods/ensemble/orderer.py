"""The ensemble as a method."""

import numpy as np

from ordering.methods.ensemble.evidence import evidence_of
from ordering.methods.ensemble.folds import Models
from ordering.methods.ensemble.search import best_order
from ordering.methods.material import TopicText
from ordering.methods.method import Method, Orderer
from ordering.methods.training import Training


def _prepare(training: Training) -> Orderer:
    models = Models(training)

    def order(topic: TopicText, generator: np.random.Generator) -> list[int]:
        if len(topic) < 2:
            return list(range(len(topic)))
        return best_order(*models.for_group(topic.group).scores(evidence_of(topic)), generator)

    return order


ENSEMBLE = Method(
    name="ensemble",
    summary="Learns from people's orderings how much dates, position and wording matter here.",
    prepare=_prepare,
    learns=True,
)

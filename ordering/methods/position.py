"""The baseline that trusts where a sentence stood in its article."""

import numpy as np

from ordering.methods.chronological import order_by_date
from ordering.methods.material import TopicText
from ordering.methods.method import Method


def order_by_position(topic: TopicText, generator: np.random.Generator) -> list[int]:
    by_date = order_by_date(topic, generator)
    return sorted(by_date, key=lambda number: topic.extracts[number].sentence or np.inf)


POSITION = Method(
    name="position",
    summary="Puts first the sentences that stand earliest in their articles, older before newer.",
    prepare=lambda training: order_by_position,
)

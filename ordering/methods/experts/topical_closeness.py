"""Equations 16 and 17 of Bollegala, Okazaki and Ishizuka."""

import numpy as np

from ordering.methods.experts.expert import Expert, Preferences, prefer_higher
from ordering.methods.material import TopicText


def _prepare(topic: TopicText) -> Preferences:
    return prefer_higher(topic.similarity_to([e.text for e in topic.extracts]), np.max)


TOPICAL_CLOSENESS = Expert(
    name="topical-closeness",
    label="Topical closeness",
    summary="Prefers the sentence that is most like one already placed.",
    prepare=_prepare,
)

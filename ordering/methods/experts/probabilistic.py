"""Equation 8 of Bollegala, Okazaki and Ishizuka."""

import numpy as np

from ordering.methods.experts.expert import Expert, Preferences
from ordering.methods.material import TopicText


def _prepare(topic: TopicText) -> Preferences:
    material = topic.material
    sentences = material.transition_features([extract.text for extract in topic.extracts])
    follows = np.exp(material.transitions.mean_log_probabilities(sentences))
    # With P(v|u) and P(u|v) scaled to sum to 1, (1 + P(v|u) − P(u|v)) / 2 is P(v|u) itself.
    matrix = follows / (follows + follows.T)
    return lambda placed: matrix


PROBABILISTIC = Expert(
    name="probabilistic",
    label="Probabilistic",
    summary="Prefers the order in which such nouns and verbs follow each other in the articles.",
    prepare=_prepare,
)

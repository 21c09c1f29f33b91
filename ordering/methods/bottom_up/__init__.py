"""Joins segments of extracts, strongest pair first: Bollegala, Okazaki and Ishizuka (2006)."""

from ordering.methods.bottom_up.joining import join_segments
from ordering.methods.bottom_up.strength import LearnedStrengths
from ordering.methods.method import Method, Orderer
from ordering.methods.training import Training


def _prepare(training: Training) -> Orderer:
    strengths = LearnedStrengths(training)
    return lambda topic, generator: join_segments(
        topic, strengths.for_group(topic.group), generator
    )


BOTTOM_UP = Method(
    name="bottom-up",
    summary="Joins sentences into ever longer runs, by an SVM trained on people's orderings.",
    prepare=_prepare,
    learns=True,
    slow=True,
)

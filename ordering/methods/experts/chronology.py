"""Equation 3 of Bollegala, Okazaki and Ishizuka."""

import numpy as np

from ordering.methods.dates import earlier_matrix, publication
from ordering.methods.experts.expert import Expert, Preferences
from ordering.methods.material import TopicText


def _prepare(topic: TopicText) -> Preferences:
    older = earlier_matrix([publication(source) if source else None for source in topic.sources])
    # NaN stands for "not known": it is neither equal to nor less than anything.
    number_of = {document_id: number for number, document_id in enumerate(topic.documents)}
    document = np.array([number_of[source.id] if source else np.nan for source in topic.sources])
    line = np.array([extract.sentence or np.nan for extract in topic.extracts])
    first = older | ((document[:, None] == document) & (line[:, None] < line))
    matrix = 0.5 + 0.5 * first - 0.5 * first.T
    return lambda placed: matrix


CHRONOLOGY = Expert(
    name="chronology",
    label="Chronology",
    summary="Prefers the sentence from the older article, or the earlier one in the same article.",
    prepare=_prepare,
)

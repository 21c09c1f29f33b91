"""Equations 20 and 21 of Bollegala, Okazaki and Ishizuka."""

import numpy as np

from ordering.methods.experts.blocks import block_similarities
from ordering.methods.experts.expert import Expert, prefer_higher

SUCCESSION = Expert(
    name="succession",
    label="Succession",
    summary="Prefers the sentence most like what came after the placed ones in their articles.",
    prepare=lambda topic: prefer_higher(block_similarities(topic).after, np.mean),
)

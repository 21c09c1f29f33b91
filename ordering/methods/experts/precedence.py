"""Equations 18 and 19 of Bollegala, Okazaki and Ishizuka."""

import numpy as np

from ordering.methods.experts.blocks import block_similarities
from ordering.methods.experts.expert import Expert, prefer_higher

PRECEDENCE = Expert(
    name="precedence",
    label="Precedence",
    summary="Prefers the sentence most like what came before the placed ones in their articles.",
    prepare=lambda topic: prefer_higher(block_similarities(topic).before, np.mean),
)

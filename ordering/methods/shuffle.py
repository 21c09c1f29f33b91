"""The lower baseline: any order is as likely as any other."""

import numpy as np

from ordering.methods.material import TopicText
from ordering.methods.method import Method


def shuffle(topic: TopicText, generator: np.random.Generator) -> list[int]:
    return generator.permutation(len(topic)).tolist()


RANDOM = Method(
    name="random",
    summary="Shuffles the sentences, to show what no method at all achieves.",
    prepare=lambda training: shuffle,
)

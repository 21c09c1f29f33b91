"""What a method is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from ordering.methods.material import TopicText
from ordering.methods.training import Training

# Gives a topic's extract numbers in order. All chance comes from the generator.
Orderer = Callable[[TopicText, np.random.Generator], Iterable[int]]


@dataclass(frozen=True, kw_only=True)
class Method:
    name: str
    summary: str
    # Runs once for a study. Its orderer must respect `Training.left_out`.
    prepare: Callable[[Training], Orderer]
    # Whether it uses people's orderings. A method that does not is given none.
    learns: bool = False

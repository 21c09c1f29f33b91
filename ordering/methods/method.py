"""What a method is."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ordering.methods.material import TopicText
from ordering.methods.options import Option, read_options
from ordering.methods.training import Training

# Gives a topic's extract numbers in order. All chance comes from the generator.
Orderer = Callable[[TopicText, np.random.Generator], Iterable[int]]


@dataclass(frozen=True, kw_only=True)
class Method:
    # With any options that were chosen, as in "svm:alpha=0.6".
    name: str
    summary: str
    # Runs once for a study, with the `Training` and a keyword for each option.
    # Its orderer must respect `Training.left_out`.
    prepare: Callable[..., Orderer]
    # Whether it uses people's orderings. A method that does not is given none.
    learns: bool = False
    # Whether it is too costly to run again after every answer.
    slow: bool = False
    options: tuple[Option, ...] = ()

    def settings(self) -> dict[str, Any]:
        """The value of every option: as the name gives it, or else its default."""
        return read_options(self.name, self.options)

    def orderer(self, training: Training) -> Orderer:
        return self.prepare(training, **self.settings())

"""The outcome of a measure that the data cannot support."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Undefined:
    """Stands in place of a number. `reason` is a sentence fit to show to a reader."""

    reason: str

    def __str__(self) -> str:
        return "undefined"


NO_ANSWERS = Undefined("There are no answers yet.")
ONE_RATER = Undefined("Agreement needs answers from at least two people.")
ONE_SENTENCE = Undefined("An order needs at least two sentences.")
ONE_ITEM = Undefined("Agreement needs at least two items.")
NO_OVERLAP = Undefined("No item was graded by two judges.")
NO_PANEL = Undefined("No two items were graded by the same set of two or more judges.")
NO_VARIANCE = Undefined("The grades that can be compared do not vary.")
SEVERAL_PANELS = Undefined("The χ² test applies only where there is a single panel of judges.")
NO_TOPICS = Undefined("No topic has a value for this measure.")
ONE_TOPIC = Undefined("A spread or an interval needs at least two topics.")
NO_SPREAD = Undefined("Every topic gives the same value, so there is no spread for an interval.")

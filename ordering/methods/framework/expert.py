"""What an expert is."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ordering.methods.framework.material import TopicText

# Given the numbers of the extracts placed so far, PREF(u, v) at [u, v]:
# 1 for "u first", 0 for "v first", 0.5 for no view.
Preferences = Callable[[list[int]], np.ndarray]

# Scores this close differ only by rounding, as 1/√2 and 3/√18 do.
TIE = 1e-12


@dataclass(frozen=True, kw_only=True)
class Expert:
    name: str
    label: str
    summary: str
    # Does the slow work on a topic, once.
    prepare: Callable[[TopicText], Preferences]

    def about(self, topic: TopicText) -> Preferences:
        return topic.keep(self, lambda: self.prepare(topic))


def prefer_higher(support: np.ndarray, combine: Callable[..., np.ndarray]) -> Preferences:
    """Prefer the extract with more support from those placed; no view while none is.

    `support[q, u]` is what a placed q gives to u; `combine` reduces over q, as `np.max` does.
    """

    def preferences(placed: list[int]) -> np.ndarray:
        if not placed:
            return np.full(support.shape, 0.5)
        scores = combine(support.take(placed, 0), axis=0) if placed[1:] else support[placed[0]]
        lead = scores[:, None] - scores
        return np.where(np.abs(lead) <= TIE, 0.5, lead > 0)

    return preferences

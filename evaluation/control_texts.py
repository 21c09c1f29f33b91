"""The two texts that judges get on a practice topic or an attention check."""

import random
from collections.abc import Sequence
from itertools import combinations, pairwise

from studies.corpus import SystemOrdering, Topic

REFERENCE = "reference"
SCRAMBLED = "scrambled"
# From four sentences up, about one shuffle in twenty is broken enough.
_SHUFFLES = 1000


def control_texts(topic: Topic, *, round_key: str, seed: int) -> tuple[SystemOrdering, ...]:
    broken = scramble(topic.reference, seed=f"{seed}:{round_key}:{topic.id}")
    return (
        SystemOrdering(system=REFERENCE, order=topic.reference, round=round_key),
        SystemOrdering(system=SCRAMBLED, order=broken, round=round_key),
    )


def scramble(order: Sequence[str], *, seed: str) -> tuple[str, ...]:
    """An order with τ of at most 0 that parts all neighbours; under four sentences, the reverse."""
    generator = random.Random(seed)
    places = list(range(len(order)))
    for _ in range(_SHUFFLES if len(order) > 3 else 0):
        generator.shuffle(places)
        parted = all(abs(first - second) > 1 for first, second in pairwise(places))
        if parted and sum(1 if a < b else -1 for a, b in combinations(places, 2)) <= 0:
            return tuple(order[place] for place in places)
    return tuple(reversed(order))

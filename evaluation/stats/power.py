"""How often a planned round would find a difference, by simulating it and running our test."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from evaluation.stats.clustered import Design
from evaluation.stats.grade_model import GradeModel, sittings
from evaluation.stats.shares import POWER, SIGNIFICANCE, against_half

TOPICS = (10, 20, 30, 50, 75, 100, 200)
JUDGES = (3, 5, 10, 20, 40)
ROUNDS_SIMULATED = 500


@dataclass(frozen=True)
class Plan:
    topics: int
    judges: int
    grades: int
    power: float

    @property
    def enough(self) -> bool:
        return self.power >= POWER

    @property
    def percent(self) -> int:
        """Rounded down, so that a design just short of enough never reads as enough."""
        return int(round(100 * self.power, 6))


@lru_cache(maxsize=64)
def plan_round(
    superiority: float, *, systems: int, per_topic: int, model: GradeModel, seed: int = 0
) -> tuple[Plan, ...]:
    """The power of each design to part two of `systems`, at Holm's strictest level."""
    quality = model.qualities(superiority)
    level = SIGNIFICANCE / (systems * (systems - 1) / 2)
    plans = []
    for topics in TOPICS:
        for judges in JUDGES:
            who = sittings(topics, judges, per_topic)
            rng = np.random.default_rng([seed, topics, judges])
            better, worse = model.grades(quality, *who, ROUNDS_SIMULATED, rng)
            design = Design(*who)
            t, p = against_half(design.means((np.sign(better - worse) + 1) / 2), topics)
            power = float(np.mean((p < level) & (t > 0)))
            plans.append(Plan(topics, design.judges, len(who[0]) * systems, power))
    return tuple(plans)


def smallest(plans: tuple[Plan, ...]) -> Plan | None:
    """Of the designs with enough power, the one with the fewest grades, then the fewest judges."""
    enough = (plan for plan in plans if plan.enough)
    return min(enough, key=lambda plan: (plan.grades, plan.judges), default=None)

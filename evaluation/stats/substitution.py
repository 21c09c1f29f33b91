"""The alternative annotator test of Calderon, Reichart and Dror (2025).

It asks whether a model is at least as close to the other people as each person is.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from evaluation.stats.intervals import ROUNDING
from evaluation.stats.significance import SIGNIFICANCE
from evaluation.stats.undefined import Undefined

EPSILON = 0.1
# What the paper suggests, by who the people are.
SUGGESTED_EPSILONS = {0.1: "a crowd", 0.15: "skilled judges", 0.2: "experts"}
FEWEST_ITEMS = 30
TOO_FEW_ITEMS = Undefined(
    f"The test needs a person with {FEWEST_ITEMS} items that the model and another person "
    "also answered."
)


@dataclass(frozen=True)
class AltTest:
    # The share of the people tested whom the model could replace.
    winning_rate: float | Undefined
    # How often it is at least as close to the others as the person left out.
    advantage: float | Undefined
    epsilon: float
    passed: bool | Undefined
    people: int


def alt_test(
    items: Iterable[tuple[float, Mapping[str, float]]], *, graded: bool, epsilon: float = EPSILON
) -> AltTest:
    """Each item is the model's answer and each person's. Unless `graded`, only equality counts."""
    return alt_tests(items, graded=graded, epsilons=[epsilon])[0]


def alt_tests(
    items: Iterable[tuple[float, Mapping[str, float]]], *, graded: bool, epsilons: Iterable[float]
) -> list[AltTest]:
    """The same at each of several ε, for the price of one."""
    leads = defaultdict(list)
    for model, people in items:
        others, total, counts = (
            len(people) - 1,
            math.fsum(people.values()),
            Counter(people.values()),
        )
        for person, own in people.items() if others > 0 else ():
            # Summed over the others: the model's distance from each, less this person's.
            if graded:
                lead = (model - own) * (others * (model + own) - 2 * (total - own))
            else:
                lead = counts[own] - 1 - counts[model] if own != model else 0
            leads[person].append(lead)
    # 1 where the person is closer, −1 where the model is, and 0 where both score.
    tested = [np.sign(np.round(own, 9)) for own in leads.values() if len(own) >= FEWEST_ITEMS]
    return [_outcome(tested, epsilon) for epsilon in epsilons]


def _outcome(tested: list[np.ndarray], epsilon: float) -> AltTest:
    from scipy.stats import false_discovery_control

    if not tested:
        return AltTest(TOO_FEW_ITEMS, TOO_FEW_ITEMS, epsilon, TOO_FEW_ITEMS, 0)
    adjusted = false_discovery_control([_p_below(own, epsilon) for own in tested], method="by")
    rate = float(np.mean(adjusted <= SIGNIFICANCE))
    advantage = fmean(float(np.mean(own <= 0)) for own in tested)
    return AltTest(rate, advantage, epsilon, rate >= 0.5, len(tested))


def _p_below(values: np.ndarray, limit: float) -> float:
    from scipy.special import stdtr

    gap, error = values.mean() - limit, values.std(ddof=1) / np.sqrt(len(values))
    return float(stdtr(len(values) - 1, gap / error) if error > ROUNDING else gap >= 0)

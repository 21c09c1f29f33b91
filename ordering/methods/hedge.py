"""Learns how far to trust each expert: algorithm 2 of Bollegala, Okazaki and Ishizuka."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ordering.methods.experts import EXPERTS
from ordering.methods.experts.bollegala import BY_DAYS, BY_FREQUENCY
from ordering.methods.framework.expert import Expert, Preferences
from ordering.methods.framework.material import (
    Material,
    TopicText,
    Training,
    checked_material,
    training_for,
)
from ordering.methods.framework.method import Method, Option, Orderer, names_among, one_of
from ordering.methods.framework.search import GreedySearch
from studies.corpus import InputError, Study

# The paper's five. Experts registered for other methods do not join them.
HEDGE_EXPERTS = ("chronology", "probabilistic", "topical-closeness", "precedence", "succession")
BETA = 0.5
# Every float is a whole number of these parts of 1.
_UNITS = 2**1074

_VARIANTS = {expert.name: expert for expert in (*BY_DAYS.values(), *BY_FREQUENCY.values())}


def _expert(name: str) -> Expert:
    return _VARIANTS.get(name) or EXPERTS[name]


def ordering_losses(
    material: Material, topic_id: str, order: Sequence[str], experts: Sequence[str] = HEDGE_EXPERTS
) -> np.ndarray | None:
    """Each expert's loss on one person's order (equation 22); None if it has no pair.

    The array follows `experts`. It is kept in the material, and so is read-only.
    """
    topic = material.topic(topic_id)

    def loss_of(name: str, numbers: list[int]) -> float:
        # Kept singly too, so that leaving an expert out costs no second pass.
        return topic.keep(
            (loss, name, tuple(order)), lambda: loss(_expert(name).about(topic), numbers)
        )

    def compute() -> np.ndarray | None:
        numbers = topic.numbers(order)
        if len(numbers) < 2:
            return None
        losses = np.array([loss_of(name, numbers) for name in experts])
        losses.flags.writeable = False
        return losses

    return topic.keep((ordering_losses, tuple(order), tuple(experts)), compute)


def recall_losses(
    material: Material, topic_id: str, order: Sequence[str], losses: Mapping[str, float]
) -> None:
    """Give `ordering_losses` what it found earlier on the same text, by the expert's name."""
    for name, value in losses.items():
        material.topic(topic_id).keep((loss, name, tuple(order)), partial(float, value))


def loss(preferences: Preferences, order: list[int]) -> float:
    """The mean of 1 − PREF(u, v, Q) over all u before v, where Q is what precedes u."""
    agreement = sum(
        preferences(order[:place])[first, order[place + 1 :]].sum()
        for place, first in enumerate(order[:-1])
    )
    return 1 - agreement / (len(order) * (len(order) - 1) / 2)


def weights_after(summed_losses: np.ndarray) -> np.ndarray:
    """The weights that any rounds with these summed losses lead to, from an equal start."""
    # Measured from the best expert, so that the largest term is 1 and they cannot all underflow.
    weights = BETA ** (summed_losses - summed_losses.min(axis=-1, keepdims=True))
    return weights / weights.sum(axis=-1, keepdims=True)


def weight_history(losses: ArrayLike) -> np.ndarray:
    """For n rows of losses, n + 1 rows of weights: before any ordering, then after each."""
    rows = np.asarray(losses, dtype=float)
    start = np.zeros((1, len(HEDGE_EXPERTS)))
    return weights_after(np.vstack([start, rows.cumsum(axis=0)]) if rows.size else start)


class LearnedWeights:
    """The weights for each group, from one pass over people's orderings."""

    def __init__(self, training: Training, experts: Sequence[str] = HEDGE_EXPERTS) -> None:
        self._training = training
        self._experts = experts
        # Whole numbers: subtracting floats would leave a trace of the group that is left out.
        nothing = np.zeros(len(experts), object)
        self._by_group: dict[str | None, np.ndarray] = defaultdict(nothing.copy)
        for example in training.material.track("Learning from orderings", training.examples):
            losses = ordering_losses(training.material, example.topic_id, example.order, experts)
            if losses is not None:
                self._by_group[example.group] += np.array(
                    [*map(_in_units, losses.tolist())], object
                )
        self._total = sum(self._by_group.values(), nothing)

    def for_group(self, group: str) -> dict[str, float]:
        return self._after(self._total - self._by_group[self._training.left_out(group)])

    def from_everything(self) -> dict[str, float]:
        return self._after(self._total)

    def _after(self, summed: np.ndarray) -> dict[str, float]:
        weights = weights_after((summed / _UNITS).astype(float))
        return dict(zip(self._experts, weights.tolist(), strict=True))


def _in_units(value: float) -> int:
    numerator, denominator = value.as_integer_ratio()
    return numerator * _UNITS // denominator


def total_preferences(topic: TopicText, weights: Mapping[str, float]) -> Preferences:
    """The weighted sum of the named experts (equation 2)."""
    votes = [(weight, _expert(name).about(topic)) for name, weight in weights.items()]
    nothing = np.zeros((len(topic), len(topic)))
    return lambda placed: sum((weight * expert(placed) for weight, expert in votes), nothing)


def weights(
    study: Study, material: Material | None = None, spec: str = "hedge"
) -> dict[str, float]:
    """Each expert's weight after all the orderings that count, with no group left out."""
    if spec.partition(":")[0] != HEDGE.name:
        raise InputError(f"{spec!r} is not hedge. Write hedge, with any options.")
    experts = chosen_experts(**replace(HEDGE, name=spec).settings())
    training = training_for(study, checked_material(study, material), None)
    return LearnedWeights(training, experts).from_everything()


def chosen_experts(
    *, add: Sequence[str], without: Sequence[str], dates: str, vectors: str
) -> tuple[str, ...]:
    experts = tuple(name for name in dict.fromkeys([*HEDGE_EXPERTS, *add]) if name not in without)
    if not experts:
        raise InputError("hedge has no expert left. Name fewer after without=, or use add=.")
    variants = (BY_DAYS if dates == "days" else {}) | (
        BY_FREQUENCY if vectors == "frequency" else {}
    )
    return tuple(variants[name].name if name in variants else name for name in experts)


def _prepare(training: Training, **settings: Any) -> Orderer:
    learned = LearnedWeights(training, chosen_experts(**settings))

    def order(topic: TopicText, generator: np.random.Generator) -> list[int]:
        weights = learned.for_group(topic.group)
        votes = [_expert(name).about(topic) for name in weights]
        search = topic.keep(GreedySearch, lambda: GreedySearch(len(topic)))
        return search.order(votes, np.array(list(weights.values())), generator)

    return order


HEDGE = Method(
    name="hedge",
    summary="Lets five experts vote, each weighted by how well it matches people's orderings.",
    prepare=_prepare,
    learns=True,
    options=(
        Option(
            name="add",
            default="",
            help="More experts to vote, joined by +.",
            read=lambda text: names_among(text, EXPERTS),
        ),
        Option(
            name="without",
            default="",
            help="Those of the five to leave out, joined by +.",
            read=lambda text: names_among(text, HEDGE_EXPERTS),
        ),
        Option(
            name="dates",
            default="order",
            help="With days, chronology is surer the more days lie between two articles.",
            read=lambda text: one_of(text, ("order", "days")),
        ),
        Option(
            name="vectors",
            default="binary",
            help="With frequency, similarity counts a word as often as it occurs.",
            read=lambda text: one_of(text, ("binary", "frequency")),
        ),
    ),
)

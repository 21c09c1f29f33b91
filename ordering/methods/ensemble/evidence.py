"""All that the ensemble measures on a topic. No answer plays a part, so it is measured once."""

from dataclasses import dataclass

import numpy as np

from ordering.methods.ensemble.layout import Layout
from ordering.methods.ensemble.links import text_links
from ordering.methods.ensemble.signals import SIGNALS, date_spread
from ordering.methods.experts import EXPERTS
from ordering.methods.experts.expert import Preferences
from ordering.methods.material import TopicText


@dataclass(frozen=True)
class Evidence:
    # At [u, v, feature], in the order of `labels()`.
    pairs: np.ndarray
    prior: np.ndarray
    links: np.ndarray


def labels() -> dict[str, str]:
    """Each feature's name, and in plain words why it puts an extract before another."""
    own = {signal.name: signal.label for signal in SIGNALS}
    return own | {f"expert:{name}": f"{expert.label} expert" for name, expert in EXPERTS.items()}


def prior_weights(spread: float) -> np.ndarray:
    own = [(1 - spread) * signal.same_day + spread * signal.spread_out for signal in SIGNALS]
    return np.array(own + [0] * len(EXPERTS))


def evidence_of(topic: TopicText) -> Evidence:
    """For a topic with two extracts or more."""
    return topic.keep((Evidence, *EXPERTS.values()), lambda: _measure(topic))


def _measure(topic: TopicText) -> Evidence:
    layout = Layout(topic)
    pairs = [signal.measure(layout) for signal in SIGNALS]
    pairs += [_mean_view(expert.about(topic), len(topic)) for expert in EXPERTS.values()]
    # Rounded, so that what is equal in theory ties however the extracts are numbered.
    features = np.stack(pairs, axis=-1).round(12)
    return Evidence(features, prior_weights(date_spread(layout)), text_links(layout))


def _mean_view(preferences: Preferences, size: int) -> np.ndarray:
    """An expert's view of each pair, with nothing placed and with each other extract placed."""
    total = np.array(preferences([]), dtype=float)
    for placed in range(size):
        view = np.array(preferences([placed]), dtype=float)
        view[placed] = view[:, placed] = 0
        total += view
    return (total - total.T) / (size - 1)

"""All that the ensemble measures on a topic. No answer plays a part, so it is measured once.

A signal says which of two extracts comes first. It gives an antisymmetric matrix, positive at
[u, v] for "u first" and 0 for no view, scaled so that a clear view is about 1. That lets one
strength of shrinkage serve them all. A link says whether one extract directly follows another.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ordering.methods.ensemble.layout import Layout
from ordering.methods.experts import EXPERTS
from ordering.methods.framework.expert import Expert, Preferences
from ordering.methods.framework.material import TopicText

# Dates that typically lie this many days from their median give each prior half of the say.
HALFWAY_DAYS = 1.5

# The prior weights: those of `text_links` in its order, then those of `order_links`.
LINK_PRIOR = np.array([0.5, 0.8, 0.6, 0.4, 0.5, 0.3, -0.6, 0.7, 1.0])


@dataclass(frozen=True)
class Signal:
    name: str
    label: str
    measure: Callable[[Layout], np.ndarray]
    # The prior weight where the articles report one moment, and where they follow a long story.
    same_day: float
    spread_out: float


def date_spread(layout: Layout) -> float:
    """0 for articles of one day, nearly 1 for weeks. Medians withstand one mistyped date."""
    days = layout.article_days[~np.isnan(layout.article_days)]
    deviation = np.median(np.abs(days - np.median(days))) if days.size else 0
    return float(deviation**2 / (deviation**2 + HALFWAY_DAYS**2))


def _lower_first(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values - values[:, None])


def _weighted_mean(weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    """For each row of weights, the mean of the known values; NaN where they have no weight."""
    totals = weights @ ~np.isnan(values)
    return weights @ np.nan_to_num(values) / np.where(totals > 0, totals, np.nan)


def _date_order(layout: Layout) -> np.ndarray:
    return np.sign(_date_rank(layout))


def _date_rank(layout: Layout) -> np.ndarray:
    return 2 * _lower_first(layout.of_extracts(layout.article_ages))


def _date_gap(layout: Layout) -> np.ndarray:
    days = _lower_first(layout.of_extracts(layout.article_days))
    return np.sign(days) * np.log1p(np.abs(days)) / 3


def _content_date(layout: Layout) -> np.ndarray:
    shares = np.zeros((layout.size, len(layout.articles)))
    for number, article in enumerate(layout.articles):
        shares[:, number] = (article.similarity**2).sum(axis=1)
    return 3 * _lower_first(_weighted_mean(shares, layout.article_ages))


def _article_order(layout: Layout) -> np.ndarray:
    return layout.same_article * np.sign(_lower_first(layout.line))


def _position(layout: Layout) -> np.ndarray:
    return _lower_first(np.log(layout.line)) / 1.5


def _relative_position(layout: Layout) -> np.ndarray:
    return 2 * _lower_first(layout.depth)


def _look_alike_order(layout: Layout) -> np.ndarray:
    ahead = np.zeros((layout.size, layout.size))
    for article in layout.articles:
        # Squared, so that one close match outweighs many faint ones.
        matches = article.similarity**2
        ahead += matches.cumsum(axis=1) @ matches.T
    return np.tanh(3 * (ahead - ahead.T))


def _context(layout: Layout) -> np.ndarray:
    follows = layout.across_articles(1, None) - layout.across_articles(None, 0)
    return 2 * (follows - follows.T)


def _by_first_mention(layout: Layout, value: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """For each word, the mean value of the sentence numbers at which articles first use it."""
    totals, counts = np.zeros((2, layout.words.shape[1]))
    for article in layout.articles:
        used = article.first_mentions > 0
        totals[used] += value(article.first_mentions[used])
        counts += used
    return totals / np.where(counts > 0, counts, np.nan)


def _opening_words(layout: Layout) -> np.ndarray:
    return -4 * _lower_first(
        _weighted_mean(layout.words, _by_first_mention(layout, lambda n: 1 / n))
    )


def _first_mentions(layout: Layout) -> np.ndarray:
    depths = _weighted_mean(layout.words * layout.rarity, _by_first_mention(layout, np.log))
    return np.tanh(4.5 * _lower_first(depths))


def _lead_similarities(layout: Layout) -> np.ndarray:
    leads = [article.similarity[:, 0] for article in layout.articles]
    return np.reshape(leads, (len(leads), layout.size)).T


def _any_lead(layout: Layout) -> np.ndarray:
    return -1.5 * _lower_first(_lead_similarities(layout).max(axis=1, initial=0))


def _first_lead(layout: Layout) -> np.ndarray:
    oldest = layout.article_ages == np.fmin.reduce(layout.article_ages, initial=1)
    return -2 * _lower_first(_lead_similarities(layout) @ oldest / max(oldest.sum(), 1))


def _centrality(layout: Layout) -> np.ndarray:
    to_others = layout.similarity.sum(axis=1) - layout.similarity.diagonal()
    return -np.tanh(20 * _lower_first(to_others / max(layout.size - 1, 1)))


def _length(layout: Layout) -> np.ndarray:
    return -_lower_first(np.log1p(layout.words.sum(axis=1)))


SIGNALS = (
    Signal("date-order", "From an older article", _date_order, 0, 0.6),
    Signal("date-rank", "Many articles earlier", _date_rank, 0, 0.4),
    Signal("date-gap", "Many days earlier", _date_gap, 0.2, 0),
    Signal("content-date", "Its content is in older articles", _content_date, 0, 0.1),
    Signal("article-order", "Earlier in the same article", _article_order, 0.6, 1),
    Signal("position", "Fewer sentences into its article", _position, 0.4, 0),
    Signal("relative-position", "A smaller share into its article", _relative_position, 0, 0),
    Signal("look-alikes", "Its look-alikes come first", _look_alike_order, 0.7, 0.3),
    Signal("context", "Like the text that leads up to the other", _context, 0.4, 0),
    Signal("opening-words", "Uses the words that articles open with", _opening_words, 0.5, 0),
    Signal("first-mentions", "Its rare words are introduced earlier", _first_mentions, 0.5, 0),
    Signal("any-lead", "Like an article's first sentence", _any_lead, 0.4, 0),
    Signal("first-lead", "Like the oldest article's first sentence", _first_lead, 0, 0.3),
    Signal("centrality", "More like the other extracts", _centrality, 0.05, 0),
    Signal("length", "Longer", _length, 0.05, 0),
)


def text_links(layout: Layout) -> np.ndarray:
    """At [u, v], what the text says for v directly after u."""
    steps = layout.line - layout.line[:, None]
    distance = np.where(layout.same_article & (steps > 0), steps, np.inf)
    is_next = np.isfinite(distance) & (distance == distance.min(axis=1, keepdims=True))
    same_paragraph = layout.paragraph == layout.paragraph[:, None]
    like_what_precedes = layout.across_articles(-1, 0).T
    like_what_follows = layout.across_articles(1, 2)
    breaks_into_a_run = ~layout.same_article & is_next.any(axis=0)
    features = [
        is_next,
        is_next / np.sqrt(distance),
        is_next & same_paragraph,
        3 * layout.similarity,
        3 * like_what_precedes,
        3 * like_what_follows,
        breaks_into_a_run,
    ]
    return np.stack(features, axis=-1)


def order_links(log_odds: np.ndarray) -> np.ndarray:
    """At [u, v], how surely u comes before v, and how few extracts are likely to lie between."""
    log_before = -np.logaddexp(0, -log_odds)
    before = np.exp(log_before)
    np.fill_diagonal(before, 0)
    between = before @ before
    return np.stack([log_before, -2 * np.log1p(between + between.T)], axis=-1)


@dataclass(frozen=True)
class Evidence:
    # The rows of `pairs` for u ≤ v, which imply the rest. A large study's take much memory.
    half: np.ndarray
    prior: np.ndarray
    links: np.ndarray

    @property
    def pairs(self) -> np.ndarray:
        """At [u, v, feature], in the order of `feature_labels`."""
        return np.concatenate([self.half, 0 - self.half]).take(_mirror(len(self.links)), axis=0)


@lru_cache(64)
def _mirror(size: int) -> np.ndarray:
    """At [u, v], the pair's row in `Evidence.half`, or in its negative after that."""
    first, second = np.triu_indices(size)
    rows = np.empty((size, size), dtype=int)
    rows[second, first] = np.arange(first.size) + first.size
    rows[first, second] = np.arange(first.size)
    return rows


def _experts(added: Sequence[str]) -> dict[str, Expert]:
    """The built-in experts, and only those plug-ins that were asked for."""
    return {name: EXPERTS[name] for name in (*EXPERTS.built_in, *added)}


def feature_labels(added: Sequence[str] = ()) -> dict[str, str]:
    own = {signal.name: signal.label for signal in SIGNALS}
    return own | {f"expert:{name}": f"{e.label} expert" for name, e in _experts(added).items()}


def prior_weights(spread: float, added: Sequence[str] = ()) -> np.ndarray:
    own = [(1 - spread) * signal.same_day + spread * signal.spread_out for signal in SIGNALS]
    return np.array(own + [0] * len(_experts(added)))


def evidence_of(topic: TopicText, added: Sequence[str] = ()) -> Evidence:
    """For a topic with two extracts or more."""
    return topic.keep((Evidence, *_experts(added).values()), lambda: _measure(topic, added))


def _measure(topic: TopicText, added: Sequence[str]) -> Evidence:
    layout = Layout(topic)
    pairs = [signal.measure(layout) for signal in SIGNALS]
    pairs += [_mean_view(expert.about(topic), len(topic)) for expert in _experts(added).values()]
    # Rounded, so that what is equal in theory ties however the extracts are numbered.
    features = np.stack(pairs, axis=-1)[np.triu_indices(len(topic))].round(12)
    return Evidence(features, prior_weights(date_spread(layout), added), text_links(layout))


def _mean_view(preferences: Preferences, size: int) -> np.ndarray:
    """An expert's view of each pair, with nothing placed and with each other extract placed."""
    total = np.array(preferences([]), dtype=float)
    for placed in range(size):
        view = np.array(preferences([placed]), dtype=float)
        view[placed] = view[:, placed] = 0
        total += view
    return (total - total.T) / (size - 1)

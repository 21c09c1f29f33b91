"""The features that say which of two extracts comes first.

Each gives an antisymmetric matrix, positive at [u, v] for "u first" and 0 for no view, scaled so
that a clear view is about 1. That lets one strength of shrinkage serve them all.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ordering.methods.ensemble.layout import Layout

# Dates that typically lie this many days from their median give each prior half of the say.
HALFWAY_DAYS = 1.5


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

"""The features that say whether one extract directly follows another."""

import numpy as np

from ordering.methods.ensemble.layout import Layout

# The prior weights: those of `text_links` in its order, then those of `order_links`.
LINK_PRIOR = np.array([0.5, 0.8, 0.6, 0.4, 0.5, 0.3, -0.6, 0.7, 1.0])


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

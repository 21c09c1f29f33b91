"""Logistic regression that leaves its prior only as far as held-out groups bear it out."""

from array import array
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

# Penalties on the squared distance from the prior, the most cautious first.
STRENGTHS = (300.0, 60.0, 12.0, 2.4)
# With a single group there is nothing to hold out.
LONE_GROUP_STRENGTH = 12.0
MOST_STEPS = 50
SMALLEST_GAIN = 1e-4
# A Hessian is summed from this many rows at a time, which needs no copy of them all.
ROWS_AT_ONCE = 10_000


class Choices(NamedTuple):
    """A row for each choice: the features of what a person chose, less those of the other."""

    features: np.ndarray
    weights: np.ndarray


def joined(parts: Sequence[Choices]) -> Choices:
    return parts[0] if len(parts) == 1 else Choices(*map(np.concatenate, zip(*parts, strict=True)))


def learn(groups: Iterable[Choices], prior: np.ndarray) -> np.ndarray:
    """The fit at the greatest strength that predicts within one standard error of the best."""
    # Copied as they come, so that the rows are in memory only once.
    features, weights, ends = array("d"), array("d"), []
    for group in groups:
        features.frombytes(np.asarray(group.features, float).tobytes())
        weights.frombytes(np.asarray(group.weights, float).tobytes())
        ends.append(len(weights))
    if not ends:
        return prior
    choices = Choices(np.frombuffer(features).reshape(-1, len(prior)), np.frombuffer(weights))
    if len(ends) == 1:
        return fit(choices, prior, LONE_GROUP_STRENGTH, start=prior)
    edges = np.array([0, *ends])
    fits, losses = [prior], []
    for strength in STRENGTHS:
        fits.append(fit(choices, prior, strength, start=fits[-1]))
        losses.append(held_out_losses(choices, edges, fits[-1], strength))
    excess = np.array(losses) - min(losses, key=np.sum)
    standard_errors = excess.std(axis=1, ddof=1) / np.sqrt(len(ends))
    return fits[1 + int((excess.mean(axis=1) <= standard_errors).argmax())]


def fit(choices: Choices, prior: np.ndarray, strength: float, *, start: np.ndarray) -> np.ndarray:
    """Minimise the log loss plus strength / 2 × the squared distance from the prior."""
    features, weights = choices

    def cost(model: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = features @ model
        return weights @ _log_loss(log_odds) + strength / 2 * ((model - prior) ** 2).sum(), log_odds

    blocks = [slice(row, row + ROWS_AT_ONCE) for row in range(0, len(weights), ROWS_AT_ONCE)]
    model, (current, log_odds) = start, cost(start)
    for _ in range(MOST_STEPS):
        slopes, curvatures = _derivatives(weights, log_odds)
        descent = slopes @ features - strength * (model - prior)
        hessian = sum(_hessians(features, curvatures, blocks)) + strength * np.eye(len(prior))
        step = np.linalg.solve(hessian, descent)
        if descent @ step < SMALLEST_GAIN:
            return model + step
        # Newton's step overshoots where the prior is confidently wrong.
        while (reached := cost(model + step))[0] > current:
            step /= 2
        model, (current, log_odds) = model + step, reached
    return model


def held_out_losses(
    choices: Choices, edges: np.ndarray, model: np.ndarray, strength: float
) -> np.ndarray:
    """Each group's loss under the fit without it, reached by one Newton step from `model`."""
    features, weights = choices
    slopes, curvatures = _derivatives(weights, features @ model)
    rows = [slice(start, stop) for start, stop in pairwise(edges.tolist())]
    hessians = np.array(_hessians(features, curvatures, rows))
    pulls = np.array([slopes[group] @ features[group] for group in rows])
    without = hessians.sum(axis=0) + strength * np.eye(len(model)) - hessians
    models = model - np.linalg.solve(without, pulls[..., None])[..., 0]
    log_odds = np.concatenate([features[group] @ models[n] for n, group in enumerate(rows)])
    return np.add.reduceat(weights * _log_loss(log_odds), edges[:-1])


def _log_loss(log_odds: np.ndarray) -> np.ndarray:
    # Several times faster than np.logaddexp.
    return np.log1p(np.exp(-np.abs(log_odds))) - np.minimum(log_odds, 0)


def _derivatives(weights: np.ndarray, log_odds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How fast each row's loss falls with its log odds, and how it curves."""
    wrong = (1 - np.tanh(log_odds / 2)) / 2
    slopes = weights * wrong
    return slopes, slopes * (1 - wrong)


def _hessians(features: np.ndarray, curvatures: np.ndarray, parts: list[slice]) -> list[np.ndarray]:
    return [(features[rows].T * curvatures[rows]) @ features[rows] for rows in parts]

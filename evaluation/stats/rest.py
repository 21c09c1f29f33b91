"""Each person's order against those of the others on the same topic."""

from collections.abc import Sequence

import numpy as np

from evaluation.stats.orders import Ranks, pair_signs
from evaluation.stats.undefined import ONE_RATER, ONE_SENTENCE, Undefined


def tau_against_rest(
    ranks: Ranks, counting: Sequence[bool] | None = None
) -> list[float | Undefined]:
    """For each row, its mean τ with the other rows, or with those of them that are `counting`."""
    if ranks.shape[1] < 2:
        return [ONE_SENTENCE] * len(ranks)
    weights = np.ones(len(ranks)) if counting is None else np.array(counting, dtype=float)
    signs = pair_signs(ranks)
    pairs = signs.shape[1]
    sums = signs @ (weights @ signs) - weights * pairs
    return [
        total / (pairs * others) if others else ONE_RATER
        for total, others in zip(sums.tolist(), (weights.sum() - weights).tolist(), strict=True)
    ]

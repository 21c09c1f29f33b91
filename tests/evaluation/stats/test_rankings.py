from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from evaluation.stats import continuity, ranking_agreement, rankings, undefined


def noisy_ranks(seed):
    generator = np.random.default_rng(seed)
    people, size = generator.integers(2, 9), generator.integers(2, 12)
    return (np.arange(size) + generator.normal(size=(people, size))).argsort().argsort() + 1


@pytest.mark.parametrize("seed", range(20))
def test_means_match_a_loop_over_pairs(seed):
    ranks = noisy_ranks(seed)
    pairs = list(combinations(ranks, 2))
    rho = np.mean([stats.spearmanr(a, b)[0] for a, b in pairs])
    found = ranking_agreement(ranks)
    assert found.tau == pytest.approx(np.mean([stats.kendalltau(a, b)[0] for a, b in pairs]))
    assert found.spearman == pytest.approx(rho)
    assert found.kendall_w.value == pytest.approx((rho * (len(ranks) - 1) + 1) / len(ranks))
    assert found.continuity == pytest.approx(
        np.mean([continuity(a.argsort(), b.argsort()) for a, b in pairs])
    )


@pytest.mark.parametrize("block", [1, 20])
def test_continuity_is_the_same_in_blocks(monkeypatch, block):
    ranks = np.random.default_rng(0).random((7, 4))
    whole = ranking_agreement(ranks).continuity
    monkeypatch.setattr(rankings, "PAIRS_PER_BLOCK", block)
    assert ranking_agreement(ranks).continuity == pytest.approx(whole)


@pytest.mark.parametrize(
    ("ranks", "why"),
    [
        ([], undefined.NO_ANSWERS),
        ([[1, 2, 3]], undefined.ONE_RATER),
        ([[1], [1]], undefined.ONE_SENTENCE),
    ],
)
def test_undefined_cases(ranks, why):
    assert ranking_agreement(ranks) == why


@pytest.mark.parametrize("row", [[1, 1, 2], [1, 2, None]])
def test_ties_and_gaps_are_refused(row):
    with pytest.raises(ValueError, match="no ties or gaps"):
        ranking_agreement([[1, 2, 3], row])

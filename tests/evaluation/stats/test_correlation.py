import numpy as np
import pytest
from scipy.stats import spearmanr

from evaluation.stats.correlation import CONSTANT, FRAGILE, TOO_FEW_TEXTS, rank_correlation
from tests.evaluation.stats.gappy import jackknife


@pytest.mark.parametrize("seed", range(5))
def test_matches_scipy_with_ties(seed):
    rng = np.random.default_rng(seed)
    x, topics = rng.integers(6, size=40) / 5, np.arange(40) % 7
    y = (3 * x + rng.normal(size=40)).round()
    found, rho = rank_correlation(x, y, topics), spearmanr(x, y).statistic
    without = [spearmanr(x[topics != out], y[topics != out]).statistic for out in range(7)]
    assert found.value == pytest.approx(rho)
    assert found.ci == pytest.approx(np.tanh(jackknife(np.arctanh(rho), np.arctanh(without))))


def test_undefined_cases():
    rising, topics = np.arange(4.0), np.arange(4)
    assert rank_correlation(rising[:2], rising[:2], topics[:2]).value == TOO_FEW_TEXTS
    assert rank_correlation(rising, np.ones(4), topics).value == CONSTANT
    assert rank_correlation(rising, rising, topics).ci == FRAGILE

from itertools import permutations, product

import numpy as np
import pytest
from scipy import stats

from evaluation.stats import concordance_significance, kendall_w
from evaluation.stats.concordance_significance import significance_of_w


def significance(ranks, seed=0):
    return significance_of_w(np.array(ranks), kendall_w(ranks), seed=seed)


def drawn(people, size, seed):
    return np.random.default_rng(seed).random((people, size)).argsort(axis=1)


def test_the_exact_p_is_the_share_of_all_cases_with_as_high_a_w():
    cases = list(product(permutations(range(3)), repeat=3))
    ws = np.array([kendall_w(case).value for case in cases])
    for case, w in zip(cases[:36], ws, strict=False):
        found = significance(case)
        assert (found.test, found.p) == ("exact", pytest.approx((ws >= w - 1e-9).mean()))


@pytest.mark.parametrize("seed", range(3))
def test_permutation_comes_close_to_the_exact_p(seed, monkeypatch):
    ranks = drawn(3, 5, seed)
    exact = significance(ranks)
    monkeypatch.setattr(concordance_significance, "MOST_CASES_TO_ENUMERATE", 0)
    found = significance(ranks)
    assert (exact.test, found.test) == ("exact", "permutation")
    assert found.p == pytest.approx(exact.p, abs=0.02)


def test_a_permutation_p_is_never_zero():
    assert significance([range(7)] * 5).p == 1 / 10_000


def test_a_large_sample_gets_friedmans_test():
    ranks = drawn(21, 6, 0)
    found = significance(ranks)
    assert found.test == "chi-squared"
    assert found.p == pytest.approx(stats.friedmanchisquare(*ranks.T).pvalue)

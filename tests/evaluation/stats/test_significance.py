from itertools import combinations

import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.multicomp import pairwise_tukeyhsd
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import DescrStatsW

from evaluation.stats import significance
from evaluation.stats.significance import anova, holm, paired_t, permutation_test, tukey_hsd


def scores(methods, topics, seed=0):
    noise = np.random.default_rng(seed).normal(0, 0.3, (methods, topics))
    return noise + 0.1 * np.arange(methods)[:, None]


def names(count):
    return [f"g{n}" for n in range(count)]


def scipy_p(differences):
    return stats.permutation_test(
        (differences,), np.sum, permutation_type="samples", n_resamples=np.inf, vectorized=True
    ).pvalue


@pytest.mark.parametrize("seed", range(4))
def test_a_small_permutation_test_is_exact_also_with_ties(seed):
    a, b = scores(2, 9, seed).round(1)
    found = permutation_test(a, b, names(9))
    assert found.exact
    assert found.p == pytest.approx(scipy_p(np.round((a - b) * 10)))


def test_the_topics_of_a_group_flip_together():
    better, worse = [1.0] * 12, [0.0] * 12
    assert permutation_test(better, worse, names(12)).p == 2 / 2**12
    assert permutation_test(better, worse, names(3) * 4).p == 2 / 2**3


def test_a_sampled_test_is_seeded_and_close_to_the_exact_one():
    a, b = np.array([1.0] * 20 + [0.0] * 10), np.full(30, 0.5)
    found = permutation_test(a, b, names(30), seed=3)
    assert not found.exact
    assert found.p == pytest.approx(stats.binomtest(20, 30).pvalue, abs=0.007)
    assert found == permutation_test(b[::-1], a[::-1], names(30), seed=3)
    assert found != permutation_test(a, b, names(30), seed=4)
    assert permutation_test([1.0] * 60, [0.0] * 60, names(60)).p == 1 / 20_000


def test_equal_methods_have_p_one():
    assert permutation_test([0.1, 0.5], [0.1, 0.5], names(2)).p == 1


def test_holm_matches_statsmodels():
    p = [0.04, 0.001, 0.03, 0.03, 0.7, 0.6]
    assert holm(p) == pytest.approx(multipletests(p, method="holm")[1])


def test_paired_t_matches_statsmodels():
    a, b = scores(2, 15)
    found = paired_t(a, b)
    assert (found.t, found.p, found.df) == pytest.approx(DescrStatsW(a - b).ttest_mean())


def test_anova_and_tukey_match_scipy_and_statsmodels():
    table = scores(3, 12)
    found = anova(table)
    assert (found.f, found.p) == pytest.approx(tuple(stats.f_oneway(*table)))
    assert (found.df_between, found.df_within) == (2, 33)
    square = stats.tukey_hsd(*table).pvalue
    assert tukey_hsd(table) == pytest.approx([square[pair] for pair in combinations(range(3), 2)])
    theirs = pairwise_tukeyhsd(table.ravel(), np.repeat(range(3), 12))
    assert tukey_hsd(table) == pytest.approx(theirs.pvalues)


def test_what_cannot_be_tested_says_why():
    assert permutation_test([1, 0], [0, 0], ["g", "g"]) == significance.ONE_GROUP
    assert paired_t([1], [0]) == anova([[1], [0]]) == significance.TOO_FEW_TOPICS
    assert paired_t([0.3, 0.4], [0.2, 0.3]) == significance.SAME_DIFFERENCE
    assert anova([[1, 0]]) == tukey_hsd([]) == significance.ONE_METHOD
    assert anova([[1, 1], [0, 0]]) == tukey_hsd([[1, 1], [0, 0]]) == significance.NO_SPREAD_WITHIN

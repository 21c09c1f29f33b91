from itertools import combinations

import numpy as np
import pytest
from statsmodels.stats.inter_rater import cohens_kappa

from evaluation.stats import undefined
from evaluation.stats.judge_pairs import ONE_GRADE_THROUGHOUT, TOO_MANY_PAIRS, judge_pairs
from tests.evaluation.stats.gappy import SCALE, columns, gappy_table


def pairs_in(table):
    grades, items, judges = columns(np.array(table, dtype=float))
    names = [str(number) for number in range(len(table))]
    return judge_pairs(SCALE.searchsorted(grades), items, judges, scale=SCALE, names=names)


@pytest.mark.parametrize("seed", range(10))
def test_kappa_and_confusion_match_statsmodels(seed):
    table = gappy_table(seed)
    for pair, (x, y) in zip(pairs_in(table), combinations(table, 2), strict=True):
        counts = np.array([[((x == a) & (y == b)).sum() for b in SCALE] for a in SCALE])
        assert np.array_equal(pair.confusion, counts)
        assert pair.kappa == pytest.approx(cohens_kappa(counts, SCALE, False, wt="quadratic"))
        assert (pair.n, pair.agreement) == (counts.sum(), counts.trace() / counts.sum())


def test_undefined_kappa():
    assert pairs_in([[1, None], [None, 2]]) == undefined.NO_OVERLAP
    assert pairs_in([[1, 2], [None, 2]])[0].kappa == undefined.ONE_ITEM
    assert pairs_in([[1, 2], [2, 2]])[0].kappa == ONE_GRADE_THROUGHOUT
    assert pairs_in(np.ones((400, 1))) == TOO_MANY_PAIRS

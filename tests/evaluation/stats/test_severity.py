import numpy as np
import pytest
from scipy import stats

from evaluation.stats.severity import ALONE, severities
from tests.evaluation.stats.gappy import columns


def test_severity_is_measured_on_shared_texts_only():
    table = np.array([[1, 2, 1, 4, None], [3, 3, 2, None, None], [3, None, 3, None, None]], float)
    grades, items, judges = columns(np.vstack([table, [np.nan] * 4 + [1]]))
    harsh, _, mild, alone = severities(grades, items, judges, items, names="abcd")
    assert (harsh.value, harsh.n, mild.value) == (1.5, 3, -1.25)
    assert harsh.ci == pytest.approx(stats.ttest_1samp([2, 1, 1.5], 0).confidence_interval())
    assert (alone.value, alone.n) == (ALONE, 0)

from itertools import combinations

import krippendorff
import numpy as np
import pytest

from evaluation.stats import gwet_ac2, interval_alpha, nominal_alpha, raw_agreement, undefined
from tests.evaluation.stats.gappy import SCALE, columns, gappy_table, jackknife


def textbook_ac2(table):
    weights = 1 - (np.subtract.outer(SCALE, SCALE) / np.ptp(SCALE)) ** 2
    counts = np.array([[(item == grade).sum() for grade in SCALE] for item in table.T])
    counts = counts[counts.any(axis=1)]
    observed = np.mean(
        [r @ (weights @ r - 1) / (r.sum() * (r.sum() - 1)) for r in counts if r.sum() > 1]
    )
    shares = (counts / counts.sum(axis=1, keepdims=True)).mean(axis=0)
    chance = weights.sum() / (5 * 4) * (shares @ (1 - shares))
    return (observed - chance) / (1 - chance)


def plain_agreement(table):
    items = [item[~np.isnan(item)] for item in table.T]
    return np.mean(
        [np.mean([a == b for a, b in combinations(item, 2)]) for item in items if len(item) > 1]
    )


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (lambda grades, **labels: gwet_ac2(grades, scale=SCALE, **labels), textbook_ac2),
        (raw_agreement, plain_agreement),
        (nominal_alpha, lambda table: krippendorff.alpha(table, level_of_measurement="nominal")),
        (interval_alpha, lambda table: krippendorff.alpha(table, level_of_measurement="interval")),
    ],
)
def test_value_and_interval_match_a_reference(ours, theirs, seed):
    table = gappy_table(seed)
    grades, items, _ = columns(table)
    found = ours(grades, items=items, topics=items % 3)
    topic = np.arange(table.shape[1]) % 3
    ends = jackknife(theirs(table), [theirs(table[:, topic != out]) for out in range(3)])
    assert found.value == pytest.approx(theirs(table))
    assert found.ci == pytest.approx(np.clip(ends, 0 if ours is raw_agreement else -1, 1))


@pytest.mark.parametrize(
    ("grades", "items", "why"),
    [
        ([None, None], "xx", undefined.NO_ANSWERS),
        ([1, 2], "xy", undefined.NO_OVERLAP),
        ([2, 2, 2, 2, 1], "xxyyz", undefined.NO_VARIANCE),
    ],
)
def test_undefined_ac2(grades, items, why):
    found = gwet_ac2(grades, items=items, scale=[1, 2, 3])
    assert (found.value, found.ci) == (why, why)


def test_a_grade_off_the_scale_is_refused():
    with pytest.raises(ValueError, match="not on the scale"):
        gwet_ac2([1, 7], items="xx", scale=[1, 2, 3])

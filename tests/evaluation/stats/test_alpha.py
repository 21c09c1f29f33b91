import krippendorff
import numpy as np
import pytest
from scipy import stats

from evaluation.stats import ordinal_alpha, undefined
from evaluation.stats.jackknife import RESTS_ON_ONE_TOPIC


def oracle(table):
    return krippendorff.alpha(reliability_data=table, level_of_measurement="ordinal")


@pytest.mark.parametrize("seed", range(20))
def test_alpha_and_its_jackknife_match_krippendorff_with_gaps(seed):
    generator = np.random.default_rng(seed)
    shape = generator.integers(3, 7), 24
    # Uneven numbers, since only the order of the grades may count.
    table = np.array([1, 2, 7, 40.0])[
        np.digitize(generator.normal(size=24) + generator.normal(size=shape), [-1, 0, 1])
    ]
    table[generator.random(shape) < 0.3] = np.nan
    items = np.indices(shape)[1].ravel()
    found = ordinal_alpha(table.ravel(), items=items, topics=items // 4)
    assert found.value == pytest.approx(oracle(table))

    without = [oracle(table[:, np.arange(24) // 4 != topic]) for topic in range(6)]
    margin = stats.t.ppf(0.975, 5) * np.sqrt(5 * np.var(without))
    assert found.ci == pytest.approx(np.clip([found.value - margin, found.value + margin], -1, 1))


@pytest.mark.parametrize(
    ("grades", "items", "why"),
    [
        ([], "", undefined.NO_ANSWERS),
        ([1, 2, None], "xyy", undefined.NO_OVERLAP),
        ([2, 2, 2, 2, 4], "xxyyz", undefined.NO_VARIANCE),
    ],
)
def test_undefined_alpha(grades, items, why):
    found = ordinal_alpha(grades, items=items)
    assert found.value == found.ci == why


@pytest.mark.parametrize(
    ("topics", "why"),
    [
        ("ssssssss", undefined.ONE_TOPIC),
        ("sssstttt", undefined.NO_SPREAD),
        ("ssttsstt", RESTS_ON_ONE_TOPIC),
    ],
)
def test_undefined_interval(topics, why):
    found = ordinal_alpha([1, 1, 2, 2, 1, 1, 2, 2], items="wwxxyyzz", topics=topics)
    assert (found.value, found.ci) == (1, why)


def test_an_item_under_two_topics_is_refused():
    with pytest.raises(ValueError, match="two topics"):
        ordinal_alpha([1, 2], items="xx", topics="st")

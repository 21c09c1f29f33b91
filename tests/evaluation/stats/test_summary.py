import numpy as np
import pytest
from scipy import stats

from evaluation.stats import summarize, undefined


def test_few_topics_get_students_interval():
    values = [0.2, 0.5, 0.4, 0.9]
    found = summarize([*values, undefined.ONE_RATER])
    assert (found.mean, found.min, found.max, found.n) == (0.5, 0.2, 0.9, 4)
    assert found.sd == pytest.approx(stats.tstd(values))
    assert found.ci == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_the_interval_depends_on_the_seed_but_not_on_listing_order():
    values = np.random.default_rng(0).random(30)
    assert summarize(values, seed=1) == summarize(values[::-1], seed=1)
    assert summarize(values, seed=1).ci != summarize(values, seed=2).ci


def test_the_interval_stays_in_the_range_of_the_measure():
    assert summarize([0.1, 0.9], bounds=(0, 1)).ci == (0, 1)


def test_one_topic_unlike_all_the_others_gives_a_finite_interval():
    values = [1.0] * 29 + [0.5]
    assert summarize(values).ci == pytest.approx(stats.ttest_1samp(values, 0).confidence_interval())


def test_undefined_cases():
    assert summarize([]).mean == undefined.NO_TOPICS
    assert summarize([undefined.ONE_RATER] * 2).mean == undefined.ONE_RATER
    assert summarize([undefined.ONE_RATER, undefined.NO_ANSWERS]).ci == undefined.NO_TOPICS
    one = summarize([0.3])
    assert (one.mean, one.sd, one.ci) == (0.3, undefined.ONE_TOPIC, undefined.ONE_TOPIC)
    same = summarize([0.1] * 12)
    assert (same.mean, same.sd, same.ci) == (0.1, 0, undefined.NO_SPREAD)


def test_nan_is_refused():
    with pytest.raises(ValueError, match="finite"):
        summarize([0.1, float("nan")])

"""Seeded simulations of 30 topics: how often a 95% interval holds the true value."""

import numpy as np
import pytest

from evaluation.stats import ordinal_alpha, summarize

TOPICS = 30
STUDIES = 2000


def check_coverage(intervals, truth):
    coverage = np.mean([low <= truth <= high for low, high in intervals])
    print(f"true value {truth:.2f}, coverage {coverage:.1%}")
    assert 0.93 <= coverage <= 0.97


@pytest.mark.parametrize(("a", "b"), [(5, 5), (5, 1.5), (0.5, 2)])
def test_the_interval_of_a_mean(a, b):
    studies = np.random.default_rng(0).beta(a, b, size=(STUDIES, TOPICS))
    check_coverage([summarize(values).ci for values in studies], a / (a + b))


def simulated_alpha(generator, topics):
    """Four systems; each topic has three judges of its own, who differ in severity."""
    quality = np.linspace(-0.6, 0.6, 4)[:, None] + generator.normal(0, 0.6, (topics, 1, 1))
    quality = quality + generator.normal(0, 0.6, (topics, 4, 1))
    seen = (
        quality
        + generator.normal(0, 0.25, (topics, 1, 3))
        + generator.normal(0, 0.8, (topics, 4, 3))
    )
    entries = np.arange(seen.size)
    grades = np.digitize(seen, [-1, 0, 1]).ravel()
    return ordinal_alpha(grades, items=(entries // 3).tolist(), topics=(entries // 12).tolist())


def test_the_interval_of_alpha():
    generator = np.random.default_rng(0)
    truth = simulated_alpha(generator, 20_000).value
    check_coverage([simulated_alpha(generator, TOPICS).ci for _ in range(STUDIES)], truth)

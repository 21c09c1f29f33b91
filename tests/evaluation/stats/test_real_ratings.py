import csv

import numpy as np
import pytest

from evaluation.stats import (
    interval_alpha,
    kendall_w,
    kendall_w_by_panel,
    nominal_alpha,
    ordinal_alpha,
    ranking_agreement,
)

pytestmark = pytest.mark.realdata


@pytest.fixture
def table(real_data):
    return lambda name: np.genfromtxt(real_data / "ratings" / name, delimiter=",", skip_header=1)


def test_w_of_irrs_anxiety_ratings(table):
    found = kendall_w(table("anxiety.csv").T)
    assert (found.value, found.df, found.p) == pytest.approx((0.539657, 19, 0.042883), abs=5e-7)
    assert found.chi2 == pytest.approx(30.7604, abs=5e-5)


@pytest.mark.parametrize(
    ("alpha", "value"),
    [(nominal_alpha, 0.743421), (ordinal_alpha, 0.815388), (interval_alpha, 0.849107)],
)
def test_alpha_of_krippendorffs_example(table, alpha, value):
    grades = table("cac.raw4raters.csv")[:, 1:]
    found = alpha(grades.ravel(), items=np.indices(grades.shape)[0].ravel())
    assert found.value == pytest.approx(value, abs=5e-7)


def test_steen_and_markerts_coherence_grades(real_data):
    with (real_data / "ratings" / "likert_coherence_cnn_dm.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    grades = [float(row["score"]) for row in rows]
    items = [(row["document"], row["system"]) for row in rows]
    w = kendall_w_by_panel(grades, items=items, judges=[row["annotator"] for row in rows])
    alpha = ordinal_alpha(grades, items=items, topics=[row["document"] for row in rows])
    assert (w.panels, w.items) == (20, 500)
    assert (w.value, alpha.value) == pytest.approx((0.525934, 0.221088), abs=5e-7)


@pytest.mark.parametrize(
    ("name", "w", "tau"),
    [("potato_visual.csv", 0.922619, 0.782137), ("sushi_rankings.csv", 0.191676, 0.147479)],
)
def test_rankings(table, name, w, tau):
    found = ranking_agreement(table(name))
    assert (found.kendall_w.value, found.tau) == pytest.approx((w, tau), abs=5e-7)

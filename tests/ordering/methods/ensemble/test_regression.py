import numpy as np
import pytest

from ordering.methods.ensemble import regression
from ordering.methods.ensemble.regression import Choices, fit, held_out_losses, joined, learn


def simulated(truth, groups, rows=30):
    generator = np.random.default_rng(0)

    def group():
        features = generator.normal(size=(rows, len(truth)))
        chosen = features @ truth > generator.logistic(size=rows)
        return Choices(np.where(chosen[:, None], features, -features), np.ones(rows))

    return [group() for _ in range(groups)]


@pytest.mark.parametrize("prior", [0.0, -30.0])
def test_three_choices_against_one_give_odds_of_three_from_any_prior(prior):
    choices = Choices(np.array([[1.0], [-1.0]]), np.array([3.0, 1.0]))
    start = np.array([prior])
    assert fit(choices, start, 1e-6, start=start) == pytest.approx(np.log(3), abs=1e-3)


def test_the_fit_balances_the_choices_against_the_prior():
    # At log 3 the choice pulls with 8 × 1/4, and the prior with 2 × its distance of 1.
    prior = np.array([np.log(3) - 1])
    fitted = fit(Choices(np.ones((1, 1)), np.array([8.0])), prior, 2, start=prior)
    assert fitted == pytest.approx(np.log(3), abs=1e-4)


def test_held_out_losses_match_fitting_without_each_group():
    groups, prior = simulated(np.array([1, -1, 0]), 8), np.zeros(3)
    model = fit(joined(groups), prior, 2, start=prior)
    expected = []
    for group in groups:
        refitted = fit(joined([g for g in groups if g is not group]), prior, 2, start=prior)
        expected.append(np.logaddexp(0, -group.features @ refitted).sum())
    losses = held_out_losses(joined(groups), np.arange(9) * 30, model, 2)
    assert losses == pytest.approx(expected, rel=0.003)


def test_a_right_prior_is_held_and_a_wrong_one_is_left():
    truth = np.array([2.0, -1, 0, 0, 0, 0])
    groups = simulated(truth, 10)
    cautious = fit(joined(groups), truth, max(regression.STRENGTHS), start=truth)
    assert learn(groups, truth) == pytest.approx(cautious)
    assert learn(groups, -truth) == pytest.approx(truth, abs=0.7)
    assert learn([], truth) is truth

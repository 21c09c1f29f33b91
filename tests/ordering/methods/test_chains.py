import numpy as np

from ordering.methods.chains import best_chain


def test_every_start_is_tried():
    # From 0: 0.9 + 0.1. From 1: 0.3 + 0.2. From 2: 0.5 + 0.9.
    weights = np.array([[9, 0.9, 0.2], [0.3, 9, 0.1], [0.5, 0.4, 9]])
    assert best_chain(weights, np.random.default_rng(0)) == [2, 0, 1]


def test_totals_that_differ_by_rounding_are_drawn_for():
    weights = np.array([[0, 0.1 + 0.2], [0.3, 0]])
    chains = {tuple(best_chain(weights, np.random.default_rng(seed))) for seed in range(20)}
    assert chains == {(0, 1), (1, 0)}

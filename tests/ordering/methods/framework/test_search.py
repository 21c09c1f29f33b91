import numpy as np
import pytest

from ordering.methods.framework.search import GreedySearch, best_chain, greedy_order, greedy_steps


def test_bollegala_figure_6():
    matrix = np.array([[0.5, 0.7, 0.4], [0.3, 0.5, 0.6], [0.6, 0.4, 0.5]])
    steps = list(greedy_steps(3, lambda placed: matrix, np.random.default_rng(0)))
    assert steps[0].potentials == pytest.approx([0.2, -0.2, 0])
    order = [step.chosen for step in steps]
    assert order == [0, 1, 2]

    def total(order):
        return np.triu(matrix[order][:, order], 1).sum()

    assert (total(order), total([1, 2, 0])) == pytest.approx((1.7, 1.5))


def test_preferences_are_asked_again_after_each_choice():
    forward = np.triu(np.ones((4, 4)), 1)
    generator = np.random.default_rng(0)
    assert greedy_order(4, lambda q: forward.T if q else forward, generator) == [0, 3, 2, 1]


def test_a_tie_is_drawn_even_through_rounding():
    matrix = np.array([[0, 0.1 + 0.2], [0.3, 0]])
    firsts = [greedy_order(2, lambda q: matrix, np.random.default_rng(n))[0] for n in range(100)]
    assert 30 < sum(firsts) < 70


def test_every_start_is_tried():
    # From 0: 0.9 + 0.1. From 1: 0.3 + 0.2. From 2: 0.5 + 0.9.
    weights = np.array([[9, 0.9, 0.2], [0.3, 9, 0.1], [0.5, 0.4, 9]])
    assert best_chain(weights, np.random.default_rng(0)) == [2, 0, 1]


def test_totals_that_differ_by_rounding_are_drawn_for():
    weights = np.array([[0, 0.1 + 0.2], [0.3, 0]])
    chains = {tuple(best_chain(weights, np.random.default_rng(seed))) for seed in range(20)}
    assert chains == {(0, 1), (1, 0)}


def test_a_repeated_search_follows_new_weights_and_asks_only_off_its_last_order():
    draw, asked = np.random.default_rng(0), []

    def expert(views):
        return lambda placed: asked.append(placed) or views[placed[-1] if placed else 7]

    votes = [expert(views) for views in draw.integers(0, 3, (3, 8, 7, 7)) / 2]
    search, orders = GreedySearch(7), set()
    for seed, weights in enumerate(draw.integers(1, 4, (40, 3)) / 4):
        votes = votes[::-1] if seed == 20 else votes

        def total(placed, weights=weights, votes=votes):
            return sum(weight * vote(placed) for weight, vote in zip(weights, votes, strict=True))

        expected = greedy_order(7, total, np.random.default_rng(seed))
        assert search.order(votes, weights, np.random.default_rng(seed)) == expected
        asked.clear()
        assert search.order(votes, weights, np.random.default_rng(seed)) == expected
        assert not asked
        orders.add(tuple(expected))
    assert len(orders) > 5

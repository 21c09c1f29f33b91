from itertools import combinations, pairwise, permutations

import numpy as np
import pytest

from ordering.methods.ensemble.search import LONGEST_RUN, best_order, improved_order


def problem(seed, size):
    before, adjacent = np.random.default_rng(seed).normal(size=(2, size, size))
    return before - before.T, adjacent


def score(order, before, adjacent):
    return sum(before[pair] for pair in combinations(order, 2)) + sum(
        adjacent[pair] for pair in pairwise(order)
    )


@pytest.mark.parametrize("size", range(8))
def test_a_small_topic_gets_the_order_that_brute_force_finds(size):
    for seed in range(3):
        scores = problem(seed, size)
        best = max(permutations(range(size)), key=lambda order: score(order, *scores))
        assert best_order(*scores, np.random.default_rng(seed)) == list(best)


@pytest.mark.parametrize("seed", range(5))
def test_no_exchange_of_runs_improves_on_the_local_search(seed):
    scores = problem(seed, 14)
    order = improved_order(*scores)
    assert sorted(order) == list(range(14))
    reached = score(order, *scores)
    for start, middle, end in combinations(range(15), 3):
        if min(middle - start, end - middle) <= LONGEST_RUN:
            other = order[:start] + order[middle:end] + order[start:middle] + order[end:]
            assert score(other, *scores) <= reached + 1e-8


def test_a_strong_link_outweighs_a_weak_preference():
    # 0 1 2 earns 1 + 1 + 0.1. 0 2 1 earns 1 + 1 − 0.1, and the link from 0 to 2.
    before = np.array([[0, 1, 1], [-1, 0, 0.1], [-1, -0.1, 0]])
    for link, expected in ((0.19, [0, 1, 2]), (0.21, [0, 2, 1])):
        adjacent = np.zeros((3, 3))
        adjacent[0, 2] = link
        assert best_order(before, adjacent, np.random.default_rng(0)) == expected


@pytest.mark.parametrize("size", [4, 12])
def test_ties_are_drawn(size):
    nothing = np.zeros((size, size))
    firsts = {best_order(nothing, nothing, np.random.default_rng(seed))[0] for seed in range(100)}
    assert firsts == set(range(size))

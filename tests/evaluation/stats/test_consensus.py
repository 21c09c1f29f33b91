from itertools import combinations, permutations

import numpy as np
import pytest

from evaluation.stats.consensus import (
    NOT_SEARCHED,
    DisputedPair,
    consensus,
    disputed_pairs,
    shared_blocks,
)
from evaluation.stats.orders import to_ranks


def reversals(order, ranks):
    return sum(row[u] > row[v] for row in ranks for u, v in combinations(order, 2))


@pytest.mark.parametrize("seed", range(30))
def test_the_consensus_and_its_ties_are_those_of_brute_force(seed):
    people, size = 1 + seed % 5, 1 + seed % 6
    ranks = np.random.default_rng(seed).random((people, size)).argsort(axis=1)
    costs = {order: reversals(order, ranks.tolist()) for order in permutations(range(size))}
    found = consensus(ranks)
    assert costs[found.order] == found.reversals == min(costs.values())
    assert found.equally_good == list(costs.values()).count(found.reversals)
    assert consensus(ranks[::-1]) == found


def test_two_opposite_orders_of_eighteen_tie_with_every_order():
    found = consensus(np.array([range(18), range(17, -1, -1)]))
    assert (found.reversals, found.equally_good) == (153, 6_402_373_705_728_000)


def test_the_heuristic_finds_a_majority_order_that_mean_places_miss():
    majority, other = np.random.default_rng(0).random((2, 25)).argsort(axis=1)
    ranks = np.array([majority, majority, other])
    found = consensus(ranks)
    assert list(found.order) == majority.argsort().tolist() != ranks.sum(axis=0).argsort().tolist()
    assert (found.reversals, found.equally_good) == (reversals(found.order, ranks), NOT_SEARCHED)


def test_a_block_is_side_by_side_and_the_same_way_round_for_everyone():
    assert shared_blocks(to_ranks(["abcdefg", "fgedabc"])) == [(0, 1, 2), (5, 6)]


def test_the_most_evenly_split_pair_comes_first():
    ranks = to_ranks(["abc", "acb", "bac", "bac"])
    assert disputed_pairs(ranks) == [DisputedPair(0, 1, 2, 2), DisputedPair(1, 2, 3, 1)]

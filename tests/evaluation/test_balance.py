from collections import Counter
from itertools import pairwise, permutations, product

import pytest

from evaluation.balance import balanced_order


@pytest.mark.parametrize("size", range(1, 10))
def test_each_text_stands_once_in_each_place(size):
    places = [pair for turn in range(size) for pair in enumerate(balanced_order(size, turn))]
    assert sorted(places) == list(product(range(size), repeat=2))


@pytest.mark.parametrize("size", range(2, 10))
def test_each_text_follows_each_other_equally_often(size):
    squares = 1 + size % 2
    rows = [balanced_order(size, turn) for turn in range(size * squares)]
    pairs = Counter(pair for row in rows for pair in pairwise(row))
    assert pairs == dict.fromkeys(permutations(range(size), 2), squares)

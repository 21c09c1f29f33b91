"""Grades in long form: parallel columns with one entry for each grade given."""

from collections.abc import Hashable, Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

Codes = NDArray[np.intp]


def given_grades(grades: ArrayLike, *labels: Iterable[Hashable]) -> list[Codes]:
    """Drop the missing grades (NaN or None) and number each column from 0.

    Grades are numbered in their own order, and labels in an order that does not depend on how
    the entries are listed.
    """
    values = np.asarray(grades, dtype=float)
    columns = [list(column) for column in labels]
    if values.ndim != 1 or any(len(column) != len(values) for column in columns):
        raise ValueError("Give flat columns of one length, with an entry for each grade.")
    given = np.flatnonzero(~np.isnan(values)).tolist()
    coded = [np.unique(values[given], return_inverse=True)[1]]
    for column in columns:
        kept = [column[index] for index in given]
        codes = {label: code for code, label in enumerate(sorted(set(kept), key=repr))}
        coded.append(np.array([codes[label] for label in kept], dtype=np.intp))
    return coded


def grade_values(grades: ArrayLike) -> NDArray[np.float64]:
    """The number behind each of `given_grades`' levels."""
    values = np.asarray(grades, dtype=float)
    if np.isinf(values).any():
        raise ValueError("Grades must be finite numbers, or NaN or None where missing.")
    return np.unique(values[~np.isnan(values)])


def counts_by_item(levels: Codes, items: Codes, topics: Codes) -> tuple[NDArray[np.float64], Codes]:
    """How often each item got each grade, and each item's topic."""
    counts = np.zeros((items.max() + 1, levels.max() + 1))
    np.add.at(counts, (items, levels), 1)
    topic_of_item = np.empty(len(counts), dtype=np.intp)
    topic_of_item[items] = topics
    if (topic_of_item[items] != topics).any():
        raise ValueError("An item is listed under two topics: give each item a label of its own.")
    return counts, topic_of_item

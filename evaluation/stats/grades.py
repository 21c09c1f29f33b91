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

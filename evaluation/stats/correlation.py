"""Spearman's correlation over texts, with an interval that takes the topic as its unit."""

import math

import numpy as np

from evaluation.stats.clustered import Floats
from evaluation.stats.grades import Codes
from evaluation.stats.gwet import Coefficient
from evaluation.stats.jackknife import jackknife_interval
from evaluation.stats.summary import ROUNDING, Interval
from evaluation.stats.undefined import ONE_TOPIC, Undefined

# Beyond this many topics the jackknife leaves out several at a time, so its cost stays flat.
MOST_FOLDS = 100
TOO_FEW_TEXTS = Undefined("A correlation needs three graded texts that annotators also ordered.")
CONSTANT = Undefined("The measure or the mean grade is the same for every text.")
FRAGILE = Undefined("Without one of the topics the correlation is perfect or undefined.")


def rank_correlation(x: Floats, y: Floats, topics: Codes) -> Coefficient:
    named, topics = np.unique(topics, return_inverse=True)
    sizes = len(x), len(named)
    if len(x) < 3:
        return Coefficient(TOO_FEW_TEXTS, TOO_FEW_TEXTS, *sizes)
    # Means that are equal but for rounding must tie.
    first, second = (np.unique(v.round(10), return_inverse=True)[1] for v in (x, y))
    value = _spearman(first, second)
    if math.isnan(value):
        return Coefficient(CONSTANT, CONSTANT, *sizes)
    if len(named) < 2:
        return Coefficient(value, ONE_TOPIC, *sizes)
    folds = topics % MOST_FOLDS
    kept = (folds != fold for fold in range(folds.max() + 1))
    estimates = np.array([_spearman(first[rest], second[rest]) for rest in kept])
    if not (np.abs([value, *estimates]) < 1 - ROUNDING).all():
        return Coefficient(value, FRAGILE, *sizes)
    z = jackknife_interval(math.atanh(value), np.arctanh(estimates), (-math.inf, math.inf))
    ci = z if isinstance(z, Undefined) else Interval(math.tanh(z.low), math.tanh(z.high))
    return Coefficient(value, ci, *sizes)


def _spearman(first: Codes, second: Codes) -> float:
    x, y = _centred_midranks(first), _centred_midranks(second)
    spread = math.sqrt((x * x).sum() * (y * y).sum())
    return float((x * y).sum() / spread) if spread else math.nan


def _centred_midranks(levels: Codes) -> Floats:
    counts = np.bincount(levels)
    return (counts.cumsum() - counts / 2 - len(levels) / 2)[levels]

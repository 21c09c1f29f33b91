"""How well a text's closeness to people's orders predicts the grades that it gets."""

from collections.abc import Iterable, Iterator
from statistics import fmean

import numpy as np

from evaluation.reports.items import Item, score
from evaluation.reports.measures import SYSTEM_MEASURES
from evaluation.stats.correlation import rank_correlation
from evaluation.stats.gwet import Coefficient
from evaluation.stats.orders import continuity_table, spearman_table, tau_table, to_ranks
from studies.corpus import Topic


def predict_grades(judged: Iterable[tuple[Topic, list[Item]]]) -> dict[str, Coefficient]:
    rows = [(number, *text) for number, pair in enumerate(judged) for text in _texts(*pair)]
    topics, grades, *measures = np.array(rows).reshape(-1, 2 + len(SYSTEM_MEASURES)).T
    return {
        name: rank_correlation(values, grades, topics.astype(np.intp))
        for name, values in zip(SYSTEM_MEASURES, measures, strict=True)
    }


def _texts(topic: Topic, items: list[Item]) -> Iterator[tuple[float, ...]]:
    """Each text's mean grade, and its mean τ, Spearman and continuity against the annotators."""
    known = [item for item in items if len(item.order) > 1]
    if not known or not topic.orderings:
        return
    ranks = to_ranks([item.order for item in known] + [o.order for o in topic.orderings])
    tables = [
        table(ranks[: len(known)], ranks[len(known) :]).tolist()
        for table in (tau_table, spearman_table, continuity_table)
    ]
    for row, item in enumerate(known):
        authors = {
            o.author
            for o in topic.system_orderings
            if o.order == item.order and o.round in (item.round, "")
        }
        others = [i for i, o in enumerate(topic.orderings) if o.annotator not in authors]
        if others:
            closeness = (fmean([table[row][i] for i in others]) for table in tables)
            yield fmean([score(grade) for grade in item.by_judge.values()]), *closeness

"""The results on one criterion: how far judges agree, how each system did, and who won."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from statistics import fmean
from typing import Any

import numpy as np

from evaluation.reports.analysis.comparisons import Comparison, compare_systems
from evaluation.reports.analysis.criteria import Judgements
from evaluation.reports.analysis.items import Item, items_of, numbered
from evaluation.reports.analysis.measures import MOST_PAIRS_SHOWN, SYSTEM_MEASURES
from evaluation.reports.analysis.model_judges import ModelJudge, count_answers, model_judges
from evaluation.reports.analysis.system_grades import SystemGrades, display_scale, system_grades
from evaluation.reports.analysis.verdict import SCORES, Verdict, standings, verdict
from evaluation.stats import (
    Alpha,
    PanelConcordance,
    Undefined,
    kendall_w,
    kendall_w_by_panel,
    nominal_alpha,
    ordinal_alpha,
)
from evaluation.stats.coefficients import Coefficient, gwet_ac2, rank_correlation, raw_agreement
from evaluation.stats.judges import JudgePair, Severity, judge_pairs, plain_kappa, severities
from evaluation.stats.orders import to_ranks
from evaluation.stats.substitution import EPSILON
from studies.corpus import Topic
from studies.corpus.criteria import PAIR, SCALE, Criterion
from studies.corpus.model import SystemOrdering

ONLY_MODELS = Undefined("Only models have answered, and results rest on people alone.")
UNORDERED = Undefined("This needs ordered answers, and a pair’s A, B and tie have no order.")
NO_SEVERITY = Undefined("A judge who only compares texts cannot be harsher than another.")


@dataclass(frozen=True)
class Panel:
    """Two or more judges, and the items that exactly these judges graded."""

    judges: tuple[str, ...]
    items: int
    value: float | Undefined
    chi2: float | Undefined
    df: int | Undefined
    p: float | Undefined


@dataclass(frozen=True, kw_only=True)
class GradeAgreement:
    """Only people count in it, but for `models`."""

    # The criterion's id, and its rounds too where another criterion has that id.
    name: str
    criterion: Criterion
    rounds: tuple[str, ...]
    verdict: Verdict
    judges: int
    items: int
    answers: int
    # Best first: the grades, a ranking's ranks, or a pair's outcomes.
    scale: tuple[str, ...]
    # What the systems' distributions are shown under.
    labels: tuple[str, ...]
    # The least and the most that a mean, or a mean rank, can be.
    bounds: tuple[float, float]
    kendall_w: PanelConcordance
    # The largest first.
    panels: tuple[Panel, ...]
    alpha: Alpha
    ac2: Coefficient
    raw_agreement: Coefficient
    pairs: tuple[JudgePair, ...] | Undefined
    # Above 0 only in what `for_pages` gives.
    pairs_left_out: int = 0
    severity: tuple[Severity, ...]
    # By name.
    systems: tuple[SystemGrades, ...]
    # Their names, best first.
    standing: tuple[str, ...]
    comparisons: tuple[Comparison, ...] | Undefined
    # For τ, Spearman and continuity, the rank correlation with a text's mean grade.
    prediction: dict[str, Coefficient]
    models: tuple[ModelJudge, ...]

    @property
    def kind(self) -> str:
        return self.criterion.kind

    @property
    def best_first(self) -> list[SystemGrades]:
        return sorted(self.systems, key=lambda system: self.standing.index(system.name))

    @property
    def leading_comparisons(self) -> list[Comparison]:
        """Those of the best system first, then those of the next."""
        place = {name: place for place, name in enumerate(self.standing)}
        pairs = () if isinstance(self.comparisons, Undefined) else self.comparisons
        return sorted(pairs, key=lambda pair: sorted((place[pair.first], place[pair.second])))

    def for_pages(self) -> "GradeAgreement":
        """With only the pairs of judges that are shown: those who share the most, in that order."""
        if isinstance(self.pairs, Undefined):
            return self
        shown = tuple(sorted(self.pairs, key=lambda pair: -pair.n)[:MOST_PAIRS_SHOWN])
        left_out = self.pairs_left_out + len(self.pairs) - len(shown)
        return replace(self, pairs=shown, pairs_left_out=left_out)

    @property
    def score(self) -> str:
        """The attribute of a system that it is ranked by. Its interval's name ends in `_ci`."""
        return SCORES[self.kind]


def grade_agreement(judged: Judgements, *, epsilon: float = EPSILON) -> GradeAgreement:
    kind = judged.criterion.kind
    shown = items_of(judged.people, judged.same, pairs=kind == PAIR)
    systems = system_grades(judged)
    comparisons = compare_systems(judged) if shown else ONLY_MODELS
    standing = standings(judged, systems)
    return GradeAgreement(
        name=judged.name,
        criterion=judged.criterion,
        rounds=judged.rounds,
        verdict=verdict(judged, systems, comparisons) if shown else Verdict(ONLY_MODELS.reason),
        judges=len({rating.judge for rating in judged.people}),
        items=len(shown),
        answers=count_answers(judged.people, kind),
        scale=tuple(judged.numbers),
        labels=display_scale(judged)[0],
        bounds=judged.bounds,
        **(_agreement(judged, shown) if shown else _no_agreement(ONLY_MODELS)),
        systems=systems,
        standing=tuple(sorted(standing, key=lambda name: -standing[name])),
        comparisons=comparisons,
        prediction=_prediction(judged, shown),
        models=model_judges(judged, shown, epsilon),
    )


def _no_agreement(why: Undefined) -> dict[str, Any]:
    return {
        "kendall_w": PanelConcordance(why, 0, 0, why, why, why),
        "panels": (),
        "alpha": Alpha(why, why, 0, 0),
        "ac2": Coefficient(why, why, 0, 0),
        "raw_agreement": Coefficient(why, why, 0, 0),
        "pairs": why,
        "severity": (),
    }


def _possible_points(judged: Judgements) -> list[float]:
    """A level that only an import supposed must not move chance agreement."""
    points = judged.points
    if not judged.criterion.inferred:
        return [*points.values()]
    given = {each.grade for own in (judged.people, *judged.models.values()) for each in own}
    return [point for grade, point in points.items() if grade in given]


def _agreement(judged: Judgements, shown: list[Item]) -> dict[str, Any]:
    # Sorted throughout, so that no rounding depends on how the study lists its answers.
    level_of = {grade: level for level, grade in enumerate(judged.numbers)}
    points = np.array(list(judged.points.values()), dtype=float)
    given = [pair for item in shown for pair in sorted(item.by_judge.items())]
    names = sorted({judge for judge, _ in given})
    judges = numbered(judge for judge, _ in given)
    levels = np.array([level_of[grade] for _, grade in given])
    items = np.repeat(np.arange(len(shown)), [len(item.by_judge) for item in shown])
    topics = numbered(item.topic for item in shown)[items]
    scores, columns = points[levels], {"items": items.tolist(), "topics": topics.tolist()}
    pairs = judge_pairs(levels, items, judges, scale=points, names=names)
    severity = tuple(Severity(name, NO_SEVERITY, NO_SEVERITY, 0, 0) for name in names)
    if judged.criterion.kind == SCALE:
        severity = severities(scores, items, judges, topics, names=names)
    found = {"raw_agreement": raw_agreement(scores, **columns), "severity": severity}
    if judged.criterion.kind == PAIR:
        if not isinstance(pairs, Undefined):
            pairs = tuple(replace(pair, kappa=plain_kappa(pair)) for pair in pairs)
        found |= {"alpha": nominal_alpha(scores, **columns), "pairs": pairs}
        return _no_agreement(UNORDERED) | found
    return found | {
        "kendall_w": kendall_w_by_panel(scores, items=items.tolist(), judges=judges.tolist()),
        "panels": _panels(shown, judged.points),
        "alpha": ordinal_alpha(scores, **columns),
        "ac2": gwet_ac2(scores, scale=_possible_points(judged), **columns),
        "pairs": pairs,
    }


def _panels(items: list[Item], points: Mapping[str, float]) -> tuple[Panel, ...]:
    rows = defaultdict(list)
    for item in items:
        if len(judges := tuple(sorted(item.by_judge))) > 1:
            rows[judges].append([points[item.by_judge[judge]] for judge in judges])
    panels = []
    for judges, scores in rows.items():
        w = kendall_w(np.transpose(scores))
        test = (w, w, w, w) if isinstance(w, Undefined) else (w.value, w.chi2, w.df, w.p)
        panels.append(Panel(judges, len(scores), *test))
    return tuple(sorted(panels, key=lambda panel: (-panel.items, panel.judges)))


def _prediction(judged: Judgements, shown: list[Item]) -> dict[str, Coefficient]:
    """How well a text's closeness to people's orders predicts what the judges make of it."""
    if judged.criterion.kind == PAIR:
        return dict.fromkeys(SYSTEM_MEASURES, Coefficient(UNORDERED, UNORDERED, 0, 0))
    by_topic, points = defaultdict(list), judged.points
    for item in shown:
        by_topic[item.topic].append(item)
    rows = [
        (number, *text)
        for number, topic in enumerate(judged.topics)
        for text in _texts(topic, by_topic[topic.id], points)
    ]
    topics, grades, *measures = np.array(rows).reshape(-1, 2 + len(SYSTEM_MEASURES)).T
    return {
        name: rank_correlation(values, grades, topics.astype(np.intp))
        for name, values in zip(SYSTEM_MEASURES, measures, strict=True)
    }


def _texts(
    topic: Topic, items: list[Item], points: Mapping[str, float]
) -> Iterator[tuple[float, ...]]:
    """Each text's mean grade, and its mean τ, Spearman and continuity against the annotators."""
    if not topic.orderings:
        return
    outputs = ((item, topic.judged_output(item.system, item.round)) for item in items)
    known = [(i, o.order) for i, o in outputs if isinstance(o, SystemOrdering) and len(o.order) > 1]
    if not known:
        return
    ranks = to_ranks([order for _, order in known] + [o.order for o in topic.orderings])
    tables = [
        table(ranks[: len(known)], ranks[len(known) :]).tolist()
        for table in SYSTEM_MEASURES.values()
    ]
    for row, (item, order) in enumerate(known):
        authors = {
            o.author
            for o in topic.system_orderings
            if o.order == order and o.round in (item.round, "")
        }
        others = [i for i, o in enumerate(topic.orderings) if o.annotator not in authors]
        if others:
            closeness = (fmean([table[row][i] for i in others]) for table in tables)
            yield fmean([points[grade] for grade in item.by_judge.values()]), *closeness

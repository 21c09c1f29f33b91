"""How far judges agree with each other, and how they graded each system."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from evaluation.reports.comparisons import Comparison, compare_systems
from evaluation.reports.items import Item, judged_items, numbered, scale_in, score
from evaluation.reports.prediction import predict_grades
from evaluation.reports.system_grades import SystemGrades, system_grades
from evaluation.stats import (
    Alpha,
    PanelConcordance,
    Undefined,
    kendall_w,
    kendall_w_by_panel,
    ordinal_alpha,
)
from evaluation.stats.gwet import Coefficient, gwet_ac2, raw_agreement
from evaluation.stats.judge_pairs import JudgePair, judge_pairs
from evaluation.stats.severity import Severity, severities
from studies.corpus import Study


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
    judges: int
    items: int
    answers: int
    # Best first.
    scale: tuple[str, ...]
    kendall_w: PanelConcordance
    # The largest first.
    panels: tuple[Panel, ...]
    alpha: Alpha
    ac2: Coefficient
    raw_agreement: Coefficient
    pairs: tuple[JudgePair, ...] | Undefined
    severity: tuple[Severity, ...]
    systems: tuple[SystemGrades, ...]
    comparisons: tuple[Comparison, ...] | Undefined
    # For τ, Spearman and continuity, the rank correlation with a text's mean grade.
    prediction: dict[str, Coefficient]


def grade_agreement(study: Study) -> GradeAgreement | None:
    # Sorted throughout, so that no rounding depends on how the study lists its answers.
    by_id = sorted(study.topics, key=lambda topic: topic.id)
    judged = [(topic, list(judged_items(topic))) for topic in by_id if topic.grades]
    shown = [item for _, own in judged for item in own]
    if not shown:
        return None
    scale = scale_in(study)
    level_of = {grade: level for level, grade in enumerate(scale)}
    points = np.array([score(grade) for grade in scale], dtype=float)
    given = [pair for item in shown for pair in sorted(item.by_judge.items())]
    names = sorted({judge for judge, _ in given})
    judges = numbered(judge for judge, _ in given)
    levels = np.array([level_of[grade] for _, grade in given])
    items = np.repeat(np.arange(len(shown)), [len(item.by_judge) for item in shown])
    topics = numbered(item.topic for item in shown)[items]
    scores, columns = points[levels], {"items": items.tolist(), "topics": topics.tolist()}
    systems = system_grades(study, scale)
    return GradeAgreement(
        judges=len(names),
        items=len(shown),
        answers=sum(system.n for system in systems),
        scale=scale,
        kendall_w=kendall_w_by_panel(scores, items=items.tolist(), judges=judges.tolist()),
        panels=_panels(shown),
        alpha=ordinal_alpha(scores, **columns),
        ac2=gwet_ac2(scores, scale=points, **columns),
        raw_agreement=raw_agreement(scores, **columns),
        pairs=judge_pairs(levels, items, judges, scale=points, names=names),
        severity=severities(scores, items, judges, topics, names=names),
        systems=systems,
        comparisons=compare_systems(study),
        prediction=predict_grades(judged),
    )


def _panels(items: list[Item]) -> tuple[Panel, ...]:
    rows = defaultdict(list)
    for item in items:
        if len(judges := tuple(sorted(item.by_judge))) > 1:
            rows[judges].append([score(item.by_judge[judge]) for judge in judges])
    panels = []
    for judges, scores in rows.items():
        w = kendall_w(np.transpose(scores))
        test = (w, w, w, w) if isinstance(w, Undefined) else (w.value, w.chi2, w.df, w.p)
        panels.append(Panel(judges, len(scores), *test))
    return tuple(sorted(panels, key=lambda panel: (-panel.items, panel.judges)))

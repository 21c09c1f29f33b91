"""Each system's share of each grade."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from evaluation.reports.items import numbered
from evaluation.reports.marks import Marks, marks_by_system
from evaluation.stats import Interval, Undefined
from evaluation.stats.clustered import Design
from evaluation.stats.judge_pairs import LONG_SCALE, LONGEST_SCALE
from evaluation.stats.shares import share_intervals
from studies.corpus import GRADES, Study

ACCEPTABLE = "acceptable_or_better"
NUMERIC_SCALE = Undefined("The grades are numbers, so none of them stands for acceptable.")


@dataclass(frozen=True)
class GradeShare:
    grade: str
    count: int
    # From 0 to 1.
    share: float
    ci: Interval | Undefined


@dataclass(frozen=True)
class SystemGrades:
    name: str
    n: int
    topics: int
    judges: int
    # Every grade of the scale, best first.
    grades: tuple[GradeShare, ...]
    acceptable: GradeShare | Undefined
    marks: Marks


def system_grades(study: Study, scale: tuple[str, ...]) -> tuple[SystemGrades, ...]:
    level_of = {grade: level for level, grade in enumerate(scale)}
    given = defaultdict(list)
    for topic in study.topics:
        for grade in topic.grades:
            given[grade.system].append((topic.id, grade.judge, level_of[grade.grade]))
    marks = marks_by_system(study)
    return tuple(_system(name, sorted(given[name]), scale, marks[name]) for name in sorted(given))


def _system(
    name: str, given: list[tuple[str, str, int]], scale: tuple[str, ...], marks: Marks
) -> SystemGrades:
    topics, judges, levels = zip(*given, strict=True)
    design = Design(numbered(topics), numbered(judges))
    counts = np.bincount(levels, minlength=len(scale)).tolist()
    acceptable: GradeShare | Undefined = NUMERIC_SCALE
    intervals: list[Interval | Undefined] = [LONG_SCALE] * len(scale)
    if len(scale) <= LONGEST_SCALE:
        hits = np.eye(len(scale))[list(levels)]
        intervals = share_intervals(hits, design)
        if scale == tuple(GRADES):
            good = hits[:, : GRADES.index("acceptable") + 1].sum(axis=1, keepdims=True)
            (ci,) = share_intervals(good, design)
            acceptable = GradeShare(ACCEPTABLE, int(good.sum()), float(good.mean()), ci)
    shares = tuple(
        GradeShare(grade, count, count / len(given), ci)
        for grade, count, ci in zip(scale, counts, intervals, strict=True)
    )
    return SystemGrades(name, len(given), design.topics, design.judges, shares, acceptable, marks)

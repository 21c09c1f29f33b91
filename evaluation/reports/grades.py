"""How far judges agree with each other, and how they graded each system."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.reports.marks import Marks, marks_by_system
from evaluation.stats import Alpha, PanelConcordance, kendall_w_by_panel, ordinal_alpha
from studies.corpus import GRADES, Grade, Study, Topic

SCORES = {grade: len(GRADES) - place for place, grade in enumerate(GRADES)}


@dataclass(frozen=True)
class GradeShare:
    grade: str
    count: int
    # From 0 to 1.
    share: float


@dataclass(frozen=True)
class SystemGrades:
    name: str
    n: int
    # Every grade of the scale, best first.
    grades: tuple[GradeShare, ...]
    marks: Marks


@dataclass(frozen=True)
class GradeAgreement:
    judges: int
    items: int
    answers: int
    kendall_w: PanelConcordance
    alpha: Alpha
    systems: tuple[SystemGrades, ...]


@dataclass(frozen=True)
class Item:
    """One text shown to judges. `system` is the first by name of those that gave this text."""

    topic: str
    round: str
    system: str
    by_judge: dict[str, str]


def grade_agreement(study: Study) -> GradeAgreement | None:
    items = [item for topic in study.topics for item in judged_items(topic)]
    if not items:
        return None
    scores = [_score(grade) for item in items for grade in item.by_judge.values()]
    judges = [judge for item in items for judge in item.by_judge]
    labels = [(item.topic, item.round, item.system) for item in items for _ in item.by_judge]
    systems = _system_grades(study)
    return GradeAgreement(
        judges=len(set(judges)),
        items=len(items),
        answers=sum(system.n for system in systems),
        kendall_w=kendall_w_by_panel(scores, items=labels, judges=judges),
        alpha=ordinal_alpha(scores, items=labels, topics=[label[0] for label in labels]),
        systems=systems,
    )


def judged_items(topic: Topic) -> Iterator[Item]:
    """Systems with one order in a round are one item, unless a judge graded them differently."""
    by_system: dict[tuple[str, str], list[Grade]] = defaultdict(list)
    for grade in topic.grades:
        by_system[grade.round, grade.system].append(grade)
    by_text: dict[tuple[str, tuple[str, ...] | str], list[Item]] = defaultdict(list)
    for (round_id, system), grades in sorted(by_system.items()):
        ordering = topic.judged_ordering(grades[0])
        item = Item(topic.id, round_id, system, {grade.judge: grade.grade for grade in grades})
        by_text[round_id, ordering.order if ordering else system].append(item)
    for alike in by_text.values():
        given = {pair for item in alike for pair in item.by_judge.items()}
        by_judge = dict(given)
        if len(by_judge) == len(given):
            yield Item(topic.id, alike[0].round, alike[0].system, by_judge)
        else:
            yield from alike


def _score(grade: str) -> float:
    """A table of grades may hold numbers in place of our four words."""
    return SCORES.get(grade) or float(grade)


def _system_grades(study: Study) -> tuple[SystemGrades, ...]:
    counts = Counter((g.system, g.grade) for topic in study.topics for g in topic.grades)
    marks = marks_by_system(study)
    given = {grade for _, grade in counts}
    scale = GRADES if given <= set(GRADES) else sorted(given, key=_score, reverse=True)
    systems = []
    for name in sorted({system for system, _ in counts}):
        n = sum(counts[name, grade] for grade in scale)
        shares = tuple(GradeShare(g, counts[name, g], counts[name, g] / n) for g in scale)
        systems.append(SystemGrades(name, n, shares, marks[name]))
    return tuple(systems)

"""The joins at which judges said that a system's text loses its thread."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from studies.corpus import Grade, Study, Topic

JOINS_LISTED = 5


@dataclass(frozen=True)
class MarkedJoin:
    topic: str
    round: str
    # Extract ids. `before` is None where the study lacks the graded order, or `after` opens it.
    before: str | None
    after: str
    marked: int
    # All who graded this text, whether or not they marked anything.
    judges: int


@dataclass(frozen=True)
class Marks:
    count: int
    # Over the system's grades: one judge's reading of one text counts once.
    per_text: float
    # The most marked first.
    joins: tuple[MarkedJoin, ...]


def marks_by_system(study: Study) -> dict[str, Marks]:
    graded: Counter[str] = Counter()
    joins: dict[str, list[MarkedJoin]] = defaultdict(list)
    for topic in study.topics:
        by_text: dict[tuple[str, str], list[Grade]] = defaultdict(list)
        for grade in topic.grades:
            by_text[grade.system, grade.round].append(grade)
        for (system, _), grades in by_text.items():
            graded[system] += len(grades)
            joins[system] += _marked_joins(topic, grades)
    return {system: _marks(joins[system], n) for system, n in graded.items()}


def _marked_joins(topic: Topic, grades: Sequence[Grade]) -> Iterator[MarkedJoin]:
    marked = Counter(after for grade in grades for after in set(grade.breaks))
    if not marked:
        return
    ordering = topic.judged_ordering(grades[0])
    order = ordering.order if ordering else ()
    before = dict(zip(order[1:], order, strict=False))
    for after, count in marked.items():
        yield MarkedJoin(topic.id, grades[0].round, before.get(after), after, count, len(grades))


def _marks(joins: Sequence[MarkedJoin], graded: int) -> Marks:
    count = sum(join.marked for join in joins)
    ranked = sorted(joins, key=lambda j: (-j.marked, j.judges, j.topic, j.round, j.after))
    return Marks(count, count / graded, tuple(ranked[:JOINS_LISTED]))

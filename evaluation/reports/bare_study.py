"""A study made of answers alone: its extracts are ids without text."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from studies.corpus import Extract, Grade, HumanOrdering, InputError, Study, SystemOrdering, Topic
from studies.corpus.intake.findings import Findings, FoundGrade, FoundOrdering
from studies.corpus.phrasing import quote, quote_all

# Alpha counts each distinct grade for each item.
MOST_ITEMS_BY_GRADES = 20_000_000


def bare_study(found: Sequence[Findings]) -> Study:
    """A numeric grade is kept as its text, so this study serves only for a report."""
    orderings: dict[str, list[FoundOrdering]] = defaultdict(list)
    grades: dict[str, list[FoundGrade]] = defaultdict(list)
    for findings in found:
        for ordering in findings.orderings:
            orderings[ordering.topic].append(ordering)
        for grade in findings.grades:
            grades[grade.topic].append(grade)
    _check_grades([grade for given in grades.values() for grade in given])
    names = dict.fromkeys([*orderings, *grades])
    return Study(topics=tuple(_topic(name, orderings[name], grades[name]) for name in names))


def _topic(name: str, orderings: list[FoundOrdering], grades: list[FoundGrade]) -> Topic:
    ids = _extract_ids(orderings)
    return Topic(
        id=name,
        extracts=tuple(Extract(id=extract, text="") for extract in sorted(ids)),
        orderings=tuple(
            HumanOrdering(annotator=o.annotator, order=o.items, seconds=o.seconds)
            for o in orderings
            if o.annotator
        ),
        system_orderings=tuple(
            SystemOrdering(system=o.system, order=o.items) for o in orderings if not o.annotator
        ),
        grades=tuple(
            Grade(judge=g.judge, system=g.system, grade=_grade_text(g.grade), round=g.round)
            for g in grades
        ),
    )


def _grade_text(grade: str | float) -> str:
    return grade if isinstance(grade, str) else repr(grade + 0.0).removesuffix(".0")


def _extract_ids(orderings: list[FoundOrdering]) -> frozenset[str]:
    """The extracts that most orderings have, which all of them must have."""
    sets = Counter(frozenset(ordering.items) for ordering in orderings)
    usual = max(sets, key=lambda ids: (sets[ids], len(ids)), default=frozenset())
    authors: dict[tuple[str, str], FoundOrdering] = {}
    for ordering in orderings:
        whose = (
            f"{ordering.place}: the ordering by {quote(ordering.annotator or ordering.system)} "
            f"in topic {quote(ordering.topic)}"
        )
        if not ordering.items:
            raise InputError(
                f"{whose} is running text, which needs the extracts. List their ids in a column "
                '"order", or import the study and make its report.'
            )
        first = authors.setdefault((ordering.annotator, ordering.system), ordering)
        if first is not ordering:
            raise InputError(f"{whose} is a duplicate of {first.place}. Keep one of the two.")
        counts = Counter(ordering.items)
        faults = {
            "repeats": [item for item, count in counts.items() if count > 1],
            "is missing": sorted(usual - set(counts)),
            "has the extra": sorted(set(counts) - usual),
        }
        if told := [f"{fault} {quote_all(items)}" for fault, items in faults.items() if items]:
            raise InputError(
                f"{whose} {' and '.join(told)}. Every ordering of a topic must hold the same "
                "extracts, each once."
            )
    return usual


def _check_grades(grades: list[FoundGrade]) -> None:
    seen: dict[tuple[str, ...], FoundGrade] = {}
    for grade in grades:
        first = seen.setdefault((grade.topic, grade.system, grade.round, grade.judge), grade)
        if first is not grade:
            raise InputError(f"{grade.place}: duplicate of {first.place}. Keep one of the two.")
        if isinstance(grade.grade, str) != isinstance(grades[0].grade, str):
            raise InputError(f"{grade.place}: the grades mix words and numbers. Use only one.")
    items, levels = len({key[:3] for key in seen}), len({grade.grade for grade in grades})
    if items * levels > MOST_ITEMS_BY_GRADES:
        raise InputError(
            f"{grades[0].place}: {levels:,} different grades are too many for {items:,} items. "
            "Round them."
        )

"""How a study was run, in sentences that claim no more than its records show."""

from collections.abc import Iterable
from statistics import median

from evaluation.reports.plain_text import one_line
from studies.corpus import Study
from studies.corpus.model import Answer

LAYOUTS = {"side-by-side": "side by side", "one-at-a-time": "one at a time"}


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def span(numbers: Iterable[int], noun: str) -> str:
    low, high = min(given := list(numbers)), max(given)
    return count(low, noun) if low == high else f"{low:,} to {high:,} {noun}s"


def ordering_design(study: Study) -> str:
    """This and the others take the study as it is reported."""
    topics = [topic for topic in study.topics if topic.orderings]
    if not topics:
        return ""
    given = [ordering for topic in topics for ordering in topic.orderings]
    text = (
        f"{_people(study, {o.annotator for o in given}, 'annotator')} ordered the sentences of "
        f"{count(len(topics), 'topic')} ({span((len(t.extracts) for t in topics), 'sentence')} "
        f"and {span((len(t.orderings) for t in topics), 'annotator')} per topic), giving "
        f"{count(len(given), 'ordering')}."
    )
    if started := sum(ordering.start is not None for ordering in given):
        text += f" The order first shown was recorded for {_part(started, len(given))}."
    return text


def judging_design(study: Study) -> str:
    topics = [topic for topic in study.topics if topic.grades]
    if not topics:
        return ""
    given = [grade for topic in topics for grade in topic.grades]
    judges = span((len({grade.judge for grade in topic.grades}) for topic in topics), "judge")
    text = (
        f"{_people(study, {g.judge for g in given}, 'judge')} graded the orderings of "
        f"{count(len({g.system for g in given}), 'system')} on {count(len(topics), 'topic')} "
        f"({judges} per topic) as perfect, acceptable, poor or unacceptable, giving "
        f"{count(len(given), 'grade')}."
    )
    if placed := sum(grade.position is not None for grade in given):
        text += f" The text's place among those shown was recorded for {_part(placed, len(given))}."
    return text


def rounds(study: Study) -> list[str]:
    used = {grade.round for topic in study.topics for grade in topic.grades}
    return [
        f"Round “{one_line(each.title or each.id)}” was set to show a topic's texts "
        f"{LAYOUTS[each.layout]} to {count(each.judges_per_topic, 'judge')}."
        for each in study.rounds
        if each.id in used
    ]


def time_taken(answers: Iterable[Answer], noun: str) -> str:
    seconds = [answer.seconds for answer in answers if answer.seconds is not None]
    if not seconds:
        return ""
    return f"The median of {count(len(seconds), f'timed {noun}')} is {median(seconds):,.0f} s."


def _people(study: Study, names: set[str], role: str) -> str:
    simulated = len(names & {person.id for person in study.participants if person.simulated})
    if simulated == len(names):
        return count(len(names), f"simulated {role}")
    return count(len(names), role) + (f" ({simulated:,} simulated)" if simulated else "")


def _part(some: int, whole: int) -> str:
    return "each" if some == whole else f"{some:,} of them"

"""A topic's texts, what each judge answered about them, and where judges are furthest apart.

Answers on every kind of criterion are placed on one line, so that they can be told apart alike.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from evaluation.reports.analysis.items import told_apart
from evaluation.reports.plain_text import clipped
from studies.corpus import Grade, Study, Topic
from studies.corpus.criteria import FOUR_GRADES, GRADES, PAIR, Criterion
from studies.corpus.model import Output, Ranking, SystemText, counted

# The line runs from 0 (best) to this, so that on the four grades a distance is one in grades.
WORST = len(GRADES) - 1
# Two answers on a slider count as equal within this share of its range.
SLIDER_TOLERANCE = 0.1
DISPUTES_KEPT = 100
OPENING_LENGTH = 140

# By round and id.
Criteria = Mapping[tuple[str, str], Criterion]
# Systems, best first, with those that tie together.
Tiers = tuple[tuple[str, ...], ...]


def criteria_of(study: Study) -> Criteria:
    asked = {(round_.id, each.id): each for round_ in study.rounds for each in round_.asked}
    return defaultdict(lambda: FOUR_GRADES, asked)


@dataclass(frozen=True)
class Text:
    round: str
    # Those that gave this text, by name.
    systems: tuple[str, ...]
    # None where answers were imported without it.
    output: Output | None = field(compare=False)


class Reply(NamedTuple):
    # From 0 to `WORST`. On a pair, it is the first text's.
    place: float
    label: str


@dataclass(frozen=True)
class Question:
    """One criterion, asked of one text or of a pair."""

    criterion: Criterion
    texts: tuple[Text, ...]
    # How many answers are possible; 0 on a slider.
    choices: int
    replies: dict[str, Reply]

    @property
    def chance_distance(self) -> float:
        """How far apart two answers drawn at random are."""
        return WORST * (self.choices + 1) / (3 * self.choices) if self.choices else WORST / 3

    def equal(self, distance: float) -> bool:
        return round(distance - (0 if self.choices else SLIDER_TOLERANCE * WORST), 9) <= 0

    def outcomes(self, text: Text, judges: Collection[str]) -> Iterator[str]:
        """How one of a pair's texts fared with each of these judges."""
        best: float = 0 if text == self.texts[0] else WORST
        for judge, (place, _) in self.replies.items():
            if judge in judges:
                yield {best: "won", WORST - best: "lost"}.get(place, "tied")

    def tally(self, judges: Collection[str]) -> list[tuple[str, list[str]]]:
        """Each answer that these judges gave, best first, with those who gave it."""
        givers = defaultdict(list)
        for reply, judge in sorted((r, j) for j, r in self.replies.items() if j in judges):
            givers[reply.label].append(judge)
        return list(givers.items())


def topic_texts(topic: Topic) -> list[Text]:
    """By round. Equal texts are one, unless a judge told their systems apart."""
    answers: tuple[Grade | Ranking, ...] = (*topic.grades, *topic.rankings)
    named = {(answer.round, system) for answer in answers for system in answer.systems}
    named |= {(output.round, output.system) for output in topic.outputs if output.round}
    in_a_round = {system for _, system in named}
    named |= {("", output.system) for output in topic.outputs if output.system not in in_a_round}
    alike = defaultdict(list)
    for round_id, system in sorted(named):
        output = topic.judged_output(system, round_id)
        content = (output.content,) if output else system
        alike[round_id, content].append(Text(round_id, (system,), output))
    texts = []
    for first, *others in alike.values():
        systems = tuple(each.systems[0] for each in (first, *others))
        if others and not told_apart(topic, first.round, list(systems)):
            texts.append(Text(first.round, systems, first.output))
        else:
            texts += [first, *others]
    return texts


def questions(
    texts: Iterable[Text], answers: Iterable[Grade | Ranking], criteria: Criteria
) -> dict[tuple[object, ...], Question]:
    """The keys are the same for a topic's first answers and for its repeats."""
    text_of = {(text.round, system): text for text in texts for system in text.systems}
    found: dict[tuple[object, ...], Question] = {}

    def read(answer: Grade | Ranking, tiers: Tiers) -> Iterator[tuple[Question, Reply]]:
        criterion = criteria[answer.round, answer.criterion]
        if all((answer.round, system) in text_of for tied in tiers for system in tied):
            order = [{text_of[answer.round, system] for system in tied} for tied in tiers]
            for about, choices, reply in _replies(answer, order, criterion):
                new = Question(criterion, about, choices, {})
                yield found.setdefault((criterion.id, *about), new), reply

    # Many judges give the same answer, which is read once.
    readings: dict[tuple[object, ...], list[tuple[Question, Reply]]] = {}
    for answer in answers:
        tiers = answer.order if isinstance(answer, Ranking) else (answer.systems,)
        said = answer.round, answer.criterion, tiers, getattr(answer, "grade", None)
        if said not in readings:
            readings[said] = list(read(answer, tiers))
        for question, reply in readings[said]:
            question.replies[answer.judge] = reply
    return found


def _replies(
    answer: Grade | Ranking, order: Sequence[set[Text]], criterion: Criterion
) -> Iterator[tuple[tuple[Text, ...], int, Reply]]:
    size = sum(map(len, order))
    if isinstance(answer, Grade):
        yield tuple(order[0]), len(criterion.levels), graded(answer.grade, criterion)
    elif size > 1 and criterion.kind == PAIR:
        pair = tuple(sorted(set().union(*order), key=lambda text: text.systems))
        if len(order) == 1:
            reply = Reply(WORST / 2, "Tie")
        else:
            (winner,) = order[0]
            reply = Reply(0 if winner == pair[0] else WORST, ", ".join(winner.systems))
        yield pair, 3 if criterion.ties else 2, reply
    elif size > 1:
        above = 0
        for tied in order:
            place = WORST * (above + (len(tied) - 1) / 2) / (size - 1)
            label = f"Rank {above + 1}" + ", tied" * (len(tied) > 1)
            yield from (((text,), size, Reply(place, label)) for text in tied)
            above += len(tied)


def graded(grade: str, criterion: Criterion) -> Reply:
    if criterion.is_slider:
        low, high = criterion.range
        return Reply(WORST * (high - float(grade)) / (high - low), grade)
    step = [level.id for level in criterion.levels].index(grade)
    return Reply(WORST * step / max(len(criterion.levels) - 1, 1), level_name(criterion, grade))


def level_name(criterion: Criterion, grade: str) -> str:
    """A level's label, after its number where it has one."""
    if criterion == FOUR_GRADES:
        return grade.capitalize()
    label = next((level.label for level in criterion.levels if level.id == grade), "")
    return f"{grade}: {label}" if label not in ("", grade) and grade.isdecimal() else label or grade


@dataclass(frozen=True)
class Dispute:
    topic: str
    round: str
    criterion: str
    # The systems of the text, or of each of a pair's two.
    texts: tuple[tuple[str, ...], ...]
    # How a single free text begins.
    opening: str
    # Each answer, best first, and how many people gave it.
    answers: tuple[tuple[str, int], ...]
    # The mean distance between two people, as a share of the largest possible.
    spread: float
    judges: int

    @property
    def is_pair(self) -> bool:
        return len(self.texts) > 1


def most_disputed(study: Study) -> tuple[Dispute, ...]:
    """Among counted people, the widest first, and at most `DISPUTES_KEPT` on each criterion."""
    criteria, found = criteria_of(study), []
    for topic in counted(study).topics:
        asked = questions(topic_texts(topic), (*topic.grades, *topic.rankings), criteria)
        found += [d for question in asked.values() if (d := _dispute(topic, question))]
    found.sort(key=lambda d: (-d.spread, -d.judges, d.topic, d.round, d.criterion, d.texts))
    seen: Counter[str] = Counter()
    kept = []
    for dispute in found:
        seen[dispute.criterion] += 1
        if seen[dispute.criterion] <= DISPUTES_KEPT:
            kept.append(dispute)
    return tuple(kept)


def _dispute(topic: Topic, question: Question) -> Dispute | None:
    places, n = sorted(reply.place for reply in question.replies.values()), len(question.replies)
    if places[0] == places[-1]:
        return None
    # The distances of all pairs: each place is the larger in `rank` of them, and else the smaller.
    total = math.fsum(place * (2 * rank - (n - 1)) for rank, place in enumerate(places))
    output = question.texts[0].output if len(question.texts) == 1 else None
    return Dispute(
        topic=topic.id,
        round=question.texts[0].round,
        criterion=question.criterion.id,
        texts=tuple(text.systems for text in question.texts),
        opening=clipped(output.text, OPENING_LENGTH) if isinstance(output, SystemText) else "",
        answers=tuple((label, len(who)) for label, who in question.tally(question.replies)),
        spread=round(total / (n * (n - 1) / 2) / WORST, 9),
        judges=n,
    )

"""How each person worked, and rules of thumb for whose work deserves a look."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import accumulate
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np

from evaluation.reports.analysis.selections import selection_scores
from evaluation.reports.analysis.texts import (
    Criteria,
    Question,
    criteria_of,
    graded,
    questions,
    topic_texts,
)
from evaluation.stats.orders import tau_table, to_ranks
from evaluation.stats.rankings import tau_against_rest
from studies.corpus import Study, Topic
from studies.corpus.model import BAD, GOOD, MODEL, REFERENCE, SCRAMBLED, Grade, Ranking

PASSING_TAU = 0.6
CHECKED = ((REFERENCE, SCRAMBLED), (GOOD, BAD))


@dataclass
class Observations:
    """One for each topic or text that it rests on."""

    values: list[float] = field(default_factory=list)

    @property
    def n(self) -> int:
        return len(self.values)

    @property
    def mean(self) -> float | None:
        return fmean(self.values) if self.values else None

    @property
    def median(self) -> float | None:
        return median(self.values) if self.values else None

    @property
    def count(self) -> int:
        """For observations of yes or no, how many are yes."""
        return sum(map(bool, self.values))


@dataclass
class Quality:
    """One person in one role. All but `checks` rests on main topics alone."""

    person: str
    model: bool = False
    answers: int = 0
    seconds: Observations = field(default_factory=Observations)
    untouched: Observations = field(default_factory=Observations)
    # τ for annotators; the share of equal answers for judges.
    agreement: Observations = field(default_factory=Observations)
    consistency: Observations = field(default_factory=Observations)
    # For judges, the same two comparisons as distances, and the distances that chance gives.
    distance: Observations = field(default_factory=Observations)
    own_distance: Observations = field(default_factory=Observations)
    chance: Observations = field(default_factory=Observations)
    own_chance: Observations = field(default_factory=Observations)
    checks: Observations = field(default_factory=Observations)
    # For annotators who pick their own sentences, κ with the others' picks.
    picks: Observations = field(default_factory=Observations)


class _People(dict[str, Quality]):
    def __missing__(self, person: str) -> Quality:
        return self.setdefault(person, Quality(person))


def annotator_quality(study: Study) -> list[Quality]:
    """Excluded people and models are measured too, but nobody is compared with them."""
    people, excluded = _People(), _uncounted(study)
    for topic in (each for each in study.topics if not each.withdrawn):
        if topic.purpose == "main":
            _measure_orderings(topic, people, excluded)
            _measure_selections(topic, people, excluded)
        for person, passed in check_results(topic, {}, judges=False):
            people[person].checks.values.append(passed)
    return _marked(people, study)


def check_results(topic: Topic, criteria: Criteria, *, judges: bool) -> Iterator[tuple[str, bool]]:
    """Who took this topic as an attention check, each time, and whether they passed."""
    if topic.purpose != "check" or topic.withdrawn:
        return
    if judges:
        for (judge, _), verdicts in _checked(topic, criteria).items():
            yield judge, 2 * sum(verdicts) > len(verdicts)
    elif len(topic.reference) > 1:
        ranks = to_ranks([topic.reference, *(ordering.order for ordering in topic.orderings)])
        taus = tau_table(ranks[1:], ranks[:1]).ravel().tolist()
        for ordering, tau in zip(topic.orderings, taus, strict=True):
            yield ordering.annotator, tau >= PASSING_TAU


def _measure_orderings(topic: Topic, people: _People, excluded: set[str]) -> None:
    for ordering in topic.orderings:
        people[ordering.annotator].answers += 1
        if ordering.seconds is not None:
            people[ordering.annotator].seconds.values.append(ordering.seconds)
    if not topic.orderings or len(topic.orderings[0].order) < 2:
        return
    ranks = to_ranks([ordering.order for ordering in topic.orderings])
    counting = [ordering.annotator not in excluded for ordering in topic.orderings]
    repeats = {ordering.annotator: ordering.order for ordering in topic.repeated_orderings}
    for ordering, tau in zip(topic.orderings, tau_against_rest(ranks, counting), strict=True):
        person = people[ordering.annotator]
        if ordering.start is not None:
            person.untouched.values.append(ordering.order == ordering.start)
        if isinstance(tau, float):
            person.agreement.values.append(tau)
        if ordering.annotator in repeats:
            person.consistency.values.append(_tau(ordering.order, repeats[ordering.annotator]))


def _measure_selections(topic: Topic, people: _People, excluded: set[str]) -> None:
    """τ is on the sentences that two selections share."""
    if not topic.selections:
        return
    given = (*topic.selections, *topic.repeated_selections)
    rows = (row for block in selection_scores(topic, given) for row in zip(*block, strict=True))
    counting = np.flatnonzero([each.person not in excluded for each in topic.selections])
    repeats = {each.person: n for n, each in enumerate(given) if n >= len(topic.selections)}
    for selection, (kappa, _, tau) in zip(topic.selections, rows, strict=False):
        person = people[selection.annotator]
        person.answers += 1
        if selection.seconds is not None:
            person.seconds.values.append(selection.seconds)
        again = [repeats[selection.annotator]] if selection.annotator in repeats else []
        for observed, values in (
            (person.picks, kappa[counting]),
            (person.agreement, tau[counting]),
            (person.consistency, tau[again]),
        ):
            if not np.isnan(values).all():
                observed.values.append(float(np.nanmean(values)))


def judge_quality(study: Study) -> list[Quality]:
    """An answer is one topic in one round. A text that several systems share counts once."""
    people, excluded, criteria = _People(), _uncounted(study), criteria_of(study)
    for topic in (each for each in study.topics if not each.withdrawn):
        if topic.purpose == "main":
            _measure_turns(topic, people)
            _measure_replies(topic, criteria, people, excluded)
        for judge, passed in check_results(topic, criteria, judges=True):
            people[judge].checks.values.append(passed)
    return _marked(people, study)


def _checked(topic: Topic, criteria: Criteria) -> dict[tuple[str, str], list[bool]]:
    """By judge and round: on each criterion, whether the good text was put above the bad one."""
    answers: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    for grade in topic.grades:
        place = graded(grade.grade, criteria[grade.round, grade.criterion]).place
        answers[grade.judge, grade.round, grade.criterion][grade.system] = place
    for ranking in topic.rankings:
        if any({*pair} <= {*ranking.systems} for pair in CHECKED):
            tiers = {system: tier for tier, tied in enumerate(ranking.order) for system in tied}
            answers[ranking.judge, ranking.round, ranking.criterion].update(tiers)
    verdicts = defaultdict(list)
    for (judge, round_id, _), places in answers.items():
        for good, bad in CHECKED:
            if good in places and bad in places:
                verdicts[judge, round_id].append(places[good] < places[bad])
    return verdicts


def _measure_turns(topic: Topic, people: _People) -> None:
    turns = defaultdict(list)
    answers: tuple[Grade | Ranking, ...] = (*topic.grades, *topic.rankings)
    for answer in answers:
        turns[answer.judge, answer.round].append(answer.seconds)
    for (judge, _), times in turns.items():
        people[judge].answers += 1
        # Each answer of a turn carries the whole turn's time.
        if known := [seconds for seconds in times if seconds is not None]:
            people[judge].seconds.values.append(max(known))


def _measure_replies(topic: Topic, criteria: Criteria, people: _People, excluded: set[str]) -> None:
    texts = topic_texts(topic)
    repeats = questions(texts, (*topic.repeated_grades, *topic.repeated_rankings), criteria)
    for key, question in questions(texts, (*topic.grades, *topic.rankings), criteria).items():
        counting = [reply.place for j, reply in question.replies.items() if j not in excluded]
        against = _against(question, sorted(counting))
        again = repeats[key].replies if key in repeats else {}
        for judge, (place, _) in question.replies.items():
            person, counted = people[judge], judge not in excluded
            if others := len(counting) - counted:
                equal, distance = against[place]
                person.agreement.values.append((equal - counted) / others)
                person.distance.values.append(distance / others)
                person.chance.values.append(question.chance_distance)
            if judge in again:
                gap = abs(place - again[judge].place)
                person.consistency.values.append(question.equal(gap))
                person.own_distance.values.append(gap)
                person.own_chance.values.append(question.chance_distance)


def _against(question: Question, places: list[float]) -> dict[float, tuple[int, float]]:
    """For each reply: how many of the rising `places` equal it, and their distances, summed."""
    sums = [0.0, *accumulate(places)]

    def compared(own: float) -> tuple[int, float]:
        below, above = bisect_left(places, own), bisect_right(places, own)
        distance = own * below - sums[below] + sums[-1] - sums[above] - own * (len(places) - above)
        first = bisect_left(places, True, hi=below, key=lambda place: question.equal(own - place))
        end = bisect_left(places, True, above, key=lambda place: not question.equal(place - own))
        return end - first, distance

    return {own: compared(own) for own in {reply.place for reply in question.replies.values()}}


def _uncounted(study: Study) -> set[str]:
    return {each.id for each in study.participants if each.excluded or each.kind == MODEL}


def _marked(people: _People, study: Study) -> list[Quality]:
    models = {each.id for each in study.participants if each.kind == MODEL}
    return [replace(each, model=each.person in models) for each in people.values()]


def _tau(order: Sequence[str], other: Sequence[str]) -> float:
    ranks = to_ranks([order, other])
    return tau_table(ranks[:1], ranks[1:]).item()


# Fewer observations, or fewer people to take a usual pace from, say too little.
ENOUGH = 3
HASTE = 3
LOW_TAU = 0.2


def usual_seconds(people: Iterable[Quality], excluded: Collection[str]) -> float | None:
    """The median of the counted people's median times."""
    times = [p.seconds.median for p in people if p.person not in excluded and not p.model]
    known = [seconds for seconds in times if seconds is not None]
    return median(known) if len(known) >= ENOUGH else None


def hints(person: Quality, *, judge: bool, usual: float | None) -> list[str]:
    failed = person.checks.n - person.checks.count
    seconds = person.seconds.median if person.seconds.n >= ENOUGH and not person.model else None
    if judge:
        apart = _far(person.distance, person.chance)
        unsteady = _far(person.own_distance, person.own_chance)
    else:
        apart, unsteady = _low(person.agreement, ENOUGH), _low(person.consistency, 1)
    found = {
        f"Failed {failed} attention check{'s' * (failed > 1)}": failed > 0,
        "Much faster than the others": seconds is not None and seconds * HASTE < (usual or 0),
        "Often changes nothing": person.untouched.count >= max(2, person.untouched.n / 2),
        "Far from the others": apart,
        "Picks as if by chance": person.picks.n >= ENOUGH and (person.picks.mean or 0) <= 0,
        "Answers repeats differently": unsteady,
    }
    return [hint for hint, applies in found.items() if applies]


def _low(tau: Observations, enough: int) -> bool:
    return tau.n >= enough and (tau.mean or 0) < LOW_TAU


def _far(distance: Observations, chance: Observations) -> bool:
    """Further than answers at random would be: on the four grades, over 1.25."""
    return distance.n >= ENOUGH and (distance.mean or 0) > (chance.mean or 0)


class Figures(NamedTuple):
    """What is shown of some `Observations`."""

    n: int = 0
    mean: float | None = None
    median: float | None = None
    yes: int = 0


UNMEASURED = Figures()


@dataclass(frozen=True, kw_only=True)
class Work:
    """A `Quality` as the page and the API give it. Its size does not grow with the answers."""

    person: str
    answers: int
    model: bool = False
    excluded: bool = False
    hints: tuple[str, ...] = ()
    seconds: Figures = UNMEASURED
    untouched: Figures = UNMEASURED
    agreement: Figures = UNMEASURED
    consistency: Figures = UNMEASURED
    distance: Figures = UNMEASURED
    own_distance: Figures = UNMEASURED
    checks: Figures = UNMEASURED
    picks: Figures = UNMEASURED


def everyones_work(study: Study, *, judges: bool) -> tuple[Work, ...]:
    """By name."""
    measured = (judge_quality if judges else annotator_quality)(study)
    excluded = {person.id for person in study.participants if person.excluded}
    usual = usual_seconds(measured, excluded)
    shown = [each.name for each in fields(Work) if each.type is Figures]

    def work(quality: Quality) -> Work:
        figures: dict[str, Any] = {
            name: Figures(seen.n, seen.mean, seen.median, seen.count)
            for name in shown
            if (seen := getattr(quality, name)).values
        }
        return Work(
            person=quality.person,
            answers=quality.answers,
            model=quality.model,
            excluded=quality.person in excluded,
            hints=tuple(hints(quality, judge=judges, usual=usual)),
            **figures,
        )

    return tuple(work(each) for each in sorted(measured, key=lambda each: each.person))

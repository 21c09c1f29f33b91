"""What lies ahead of one person in one role.

Practice comes first. Main topics follow, least covered first, with attention checks among them.
Repeats come last, as far as can be from the first answers.
"""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import Q, QuerySet

from studies.models import Assignment, Participant, Pool, Study, Task, Topic

State = Assignment.State
Purpose = Topic.Purpose

MAIN_TOPICS_BEFORE_FIRST_CHECK = 2
MAIN_TOPICS_BETWEEN_CHECKS = 5


@dataclass(frozen=True)
class Turn:
    task: int
    topic: int
    purpose: str
    state: str
    repeat: bool


@dataclass(frozen=True)
class Standing:
    """How far a person is. The total shrinks when others take the last places."""

    done: int
    total: int


def is_open_to(participant: Participant) -> bool:
    return participant.study.status == Study.Status.OPEN and not participant.excluded


class Agenda:
    def __init__(self, participant: Participant, role: str) -> None:
        self.participant, self.role, self.study = participant, role, participant.study
        rows = participant.assignments.filter(role=role).order_by("id")
        columns = ("task", "task__topic", "task__topic__purpose", "state", "repeat")
        self.turns = [Turn(*row) for row in rows.values_list(*columns)]
        self.main_done = [t for t in self._first_turns(Purpose.MAIN) if t.state == State.DONE]

    @property
    def is_under_cap(self) -> bool:
        return self._allowance(len(self.main_done)) > 0

    def next(self) -> tuple[Task, bool] | None:
        """The task to hand out now, and whether it is a repeat."""
        main = self._least_covered() if self.is_under_cap else None
        if main and (practice := self._unseen(Purpose.PRACTICE)):
            return practice[0], False
        if checks := self._checks_due(len(self.main_done), finished=main is None):
            return checks[0], False
        if main:
            return main, False
        if repeats := self._repeats_due():
            return self._tasks().get(pk=repeats[0]), True
        return None

    def standing(self, current: Assignment | None) -> Standing:
        done = sum(turn.state == State.DONE for turn in self.turns)
        under_way = current is not None and current.state != State.DONE
        if not self._pools:
            return Standing(done, done + under_way)
        main_under_way = under_way and current is not None and _is_main(current)
        begun = len(self.main_done) + main_under_way
        free = sum(self._free(pool).count() for pool in self._pools)
        ahead = min(free, self._allowance(begun, free))
        practice = len(self._unseen(Purpose.PRACTICE)) if ahead else 0
        checks = len(self._checks_due(begun + ahead, finished=True))
        to_repeat = len(self._repeats_due()) + main_under_way + ahead
        repeats = min(to_repeat, self._repeats_left)
        return Standing(done, done + under_way + practice + ahead + checks + repeats)

    def _first_turns(self, purpose: str) -> list[Turn]:
        return [turn for turn in self.turns if turn.purpose == purpose and not turn.repeat]

    def _allowance(self, begun: int, uncapped: int = 1) -> int:
        cap = self.study.topics_per_person
        return uncapped if cap is None else max(0, cap - begun)

    @cached_property
    def _pools(self) -> list[Pool]:
        if not is_open_to(self.participant):
            return []
        return list(Pool.objects.filter(study=self.study, role=self.role, is_open=True))

    def _tasks(self) -> QuerySet[Task]:
        tasks = Task.objects.filter(pool__in=self._pools, offered=True)
        return tasks.select_related("topic", "pool")

    def _free(self, pool: Pool) -> QuerySet[Task]:
        # A topic seen in the other role is barred: nobody judges what they ordered, or the reverse.
        seen = self.participant.assignments.filter(Q(task__pool=pool) | ~Q(role=pool.role))
        return free_tasks(pool).exclude(topic__in=seen.values("task__topic"))

    def _least_covered(self) -> Task | None:
        for pool in self._pools:
            if task := self._free(pool).select_related("topic").order_by("taken", "id").first():
                task.pool = pool
                return task
        return None

    @cached_property
    def _side_tasks(self) -> dict[int, Task]:
        """Practice and check tasks by topic. A topic that is in two rounds is still done once."""
        topics = self.study.topics.exclude(purpose=Purpose.MAIN)
        return {t.topic_id: t for t in self._tasks().filter(topic__in=topics).order_by("id")}

    def _unseen(self, purpose: str) -> list[Task]:
        seen = {turn.topic for turn in self.turns}
        tasks = self._side_tasks.values()
        return [t for t in tasks if t.topic.purpose == purpose and t.topic_id not in seen]

    def _checks_due(self, main_done: int, *, finished: bool) -> list[Task]:
        since_first = main_done - MAIN_TOPICS_BEFORE_FIRST_CHECK
        owed = 1 + since_first // MAIN_TOPICS_BETWEEN_CHECKS
        if finished and main_done:
            owed = max(owed, 1)
        # A check that was skipped, or left to lapse, is made up for by the next.
        had = sum(t.state in Assignment.HOLDING for t in self._first_turns(Purpose.CHECK))
        return self._unseen(Purpose.CHECK)[: max(0, owed - had)]

    @property
    def _repeats_left(self) -> int:
        return max(0, self.study.repeats - sum(turn.repeat for turn in self.turns))

    def _repeats_due(self) -> list[int]:
        if not self._repeats_left:
            return []
        repeated = {turn.task for turn in self.turns if turn.repeat}
        earliest = [turn.task for turn in self.main_done if turn.task not in repeated]
        doable = set(self._tasks().filter(pk__in=earliest).values_list("pk", flat=True))
        return [task for task in earliest if task in doable]


def free_tasks(pool: Pool) -> QuerySet[Task]:
    return Task.objects.filter(
        pool=pool, offered=True, taken__lt=pool.per_topic, topic__purpose=Purpose.MAIN
    )


def _is_main(assignment: Assignment) -> bool:
    return assignment.task.topic.purpose == Purpose.MAIN and not assignment.repeat

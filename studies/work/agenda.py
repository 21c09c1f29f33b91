"""What lies ahead of one person in one role.

Practice comes first. Main topics follow, least covered first and else in the person's own shuffle,
with attention checks among them. Repeats come last, as far as can be from the first answers.
"""

from dataclasses import dataclass
from typing import NamedTuple

from django.utils.functional import cached_property

from studies.models import Assignment, Participant, Pool, Study, Task, Topic
from studies.sql import Select, rows
from studies.work import shuffle
from studies.work.lock import once_when_shared
from studies.work.shuffle import HANDFUL, Candidate

State = Assignment.State
Purpose = Topic.Purpose

MAIN_TOPICS_BEFORE_FIRST_CHECK = 2
MAIN_TOPICS_BETWEEN_CHECKS = 5

_POOLS = Select(Pool)
_TASKS = Select(
    Task, "topic", "pool", only={"topic": "study key title group purpose withdrawn digest version"}
)
_TURNS = """
    SELECT turn.id, task.id, task.pool_id, topic.id, topic."group", topic.purpose, turn.state,
        turn.repeat, turn.ahead
    FROM studies_assignment turn
    JOIN studies_task task ON task.id = turn.task_id
    JOIN studies_topic topic ON topic.id = task.topic_id
    WHERE turn.participant_id = %s AND turn.role = %s
"""
_OFFERED = """
    task.offered AND topic.withdrawn = '' AND pool.study_id = %s AND pool.role = %s AND pool.is_open
"""
# Topics of a group share their articles, so one seen in the other role bars them all: nobody
# judges what they picked from or ordered, or the reverse. Each subquery runs once a statement.
_FREE = """
    task.pool_id = %s AND task.offered AND task.taken < %s AND topic.purpose = 'main'
    AND topic.withdrawn = ''
    AND task.id NOT IN (SELECT task_id FROM studies_assignment WHERE participant_id = %s)
    AND topic."group" NOT IN (
        SELECT had."group" FROM studies_assignment turn
        JOIN studies_task seen ON seen.id = turn.task_id
        JOIN studies_topic had ON had.id = seen.topic_id
        WHERE turn.participant_id = %s AND turn.role <> %s
        UNION ALL
        SELECT had."group" FROM studies_voidturn turn
        JOIN studies_topic had ON had.study_id = %s AND had."key" = turn.topic
        WHERE turn.participant_id = %s AND turn.role <> %s AND turn."work" IS NOT NULL
    )
"""
_COUNT_FREE = f"""
    SELECT COUNT(*) FROM (
        SELECT 1 FROM studies_task task JOIN studies_topic topic ON topic.id = task.topic_id
        WHERE {_FREE} LIMIT %s
    ) free
"""
_CANDIDATES = f"""
    SELECT task.id, task.taken, topic."group"
    FROM studies_task task JOIN studies_topic topic ON topic.id = task.topic_id WHERE {_FREE}
"""
_LAST_EQUAL = "SELECT MAX(id) FROM studies_task WHERE pool_id = %s AND taken = %s"
_SIDE_TOPICS = (
    "SELECT id FROM studies_topic WHERE study_id = %s AND purpose IN ('practice', 'check')"
)
_NO_CAP = 2**31 - 1


class Turn(NamedTuple):
    assignment: int
    task: int
    pool: int
    topic: int
    group: str
    purpose: str
    state: str
    repeat: bool
    ahead: bool = False


@dataclass(frozen=True)
class Standing:
    """How far a person is. The total shrinks when others take the last places."""

    done: int
    total: int


def is_open_to(participant: Participant) -> bool:
    """A crowd is paid only for finishing, so a pause does not stop those who have joined."""
    status = participant.study.status
    carries_on = status == Study.Status.PAUSED and participant.open_link_id is not None
    is_out = participant.excluded or participant.screened_out
    return (status == Study.Status.OPEN or carries_on) and not is_out


class Agenda:
    def __init__(self, participant: Participant, role: str) -> None:
        self.participant, self.role, self.study = participant, role, participant.study
        turns = list(map(Turn._make, sorted(rows(_TURNS, participant.pk, role))))
        self.turns = [turn for turn in turns if not turn.ahead]
        # The place at a main topic that is kept during practice or first questions.
        self.hold = next((turn for turn in turns if turn.ahead), None)
        self.main_done = [t for t in self._first_turns(Purpose.MAIN) if t.state == State.DONE]
        # By pool, where a search has come upon them all, so that they need not be counted again.
        self._all_free: dict[int, list[Candidate]] = {}

    @property
    def is_under_cap(self) -> bool:
        return self._allowance(len(self.main_done)) > 0

    def held_task(self) -> Task | None:
        """None too if the hold has lapsed, or its topic is no longer handed out."""
        hold = self.hold
        if hold is None or (hold.state, hold.purpose) != (State.RESERVED, Purpose.MAIN):
            return None
        return next(iter(self._offered("task.id = %s", hold.task)), None)

    def next_main(self) -> Task | None:
        return (self.held_task() or self._least_covered()) if self.is_under_cap else None

    def next(self) -> tuple[Task, bool] | None:
        """The task to hand out now, and whether it is a repeat."""
        main = self.next_main()
        # Rounds differ in their criteria and texts, so a check from another would stand out.
        pool = main.pool_id if main else self.turns[-1].pool if self.turns else None
        if main and (practice := self._unseen(Purpose.PRACTICE, pool)):
            return practice[0], False
        if checks := self._checks_due(len(self.main_done), finished=main is None, pool=pool):
            return checks[0], False
        if main:
            return main, False
        if repeats := self._repeats_due():
            return self._offered("task.id = %s", repeats[0])[0], True
        return None

    def add(self, new: Assignment) -> None:
        topic = new.task.topic
        place = (new.pk, new.task_id, new.task.pool_id, topic.pk)
        turn = Turn(*place, topic.group, topic.purpose, new.state, new.repeat, new.ahead)
        if new.ahead:
            self.hold = turn
        else:
            self.turns.append(turn)

    def standing(self, current: Assignment | None) -> Standing:
        done = sum(turn.state == State.DONE for turn in self.turns)
        under_way = current is not None and current.state != State.DONE
        if not self._pools:
            return Standing(done, done + under_way)
        main_under_way = under_way and current is not None and is_main(current)
        # Someone who looks at an earlier answer may hold another topic meanwhile.
        if not under_way and (held := [t for t in self.turns if t.state == State.RESERVED]):
            under_way, main_under_way = True, held[0] in self._first_turns(Purpose.MAIN)
        begun = len(self.main_done) + main_under_way
        allowed = self._allowance(begun)
        free = sum(self._count_free(pool, allowed) for pool in self._pools) if allowed else 0
        ahead = min(free + bool(self.hold), allowed)
        practice = len(self._unseen(Purpose.PRACTICE)) if ahead else 0
        checks = len(self._checks_due(begun + ahead, finished=True))
        to_repeat = len(self._repeats_due()) + main_under_way + ahead
        repeats = min(to_repeat, self._repeats_left)
        return Standing(done, done + under_way + practice + ahead + checks + repeats)

    def _first_turns(self, purpose: str) -> list[Turn]:
        return [turn for turn in self.turns if turn.purpose == purpose and not turn.repeat]

    def _allowance(self, begun: int) -> int:
        cap = self.study.topics_per_person
        return _NO_CAP if cap is None else max(0, cap - begun)

    @cached_property
    def _pools(self) -> list[Pool]:
        if not is_open_to(self.participant):
            return []
        return _open_pools(self.study.pk, self.role)

    def _offered(self, condition: str, *values: int) -> list[Task]:
        if not self._pools:
            return []
        statement = f"{_OFFERED} AND {condition} ORDER BY task.id"
        return _TASKS.where(statement, self.study.pk, self.role, *values)

    def _free_in(self, pool: Pool) -> tuple[int | str, ...]:
        person = self.participant.pk
        turns = (person, pool.role)
        return pool.pk, pool.per_topic, person, *turns, self.study.pk, *turns

    def _count_free(self, pool: Pool, most: int) -> int:
        had = {turn.task for turn in (*self.turns, self.hold) if turn}
        if (seen := self._all_free.get(pool.pk)) is not None:
            return sum(each.task not in had for each in seen)
        return int(rows(_COUNT_FREE, *self._free_in(pool), most)[0][0])

    def _least_covered(self) -> Task | None:
        for pool in self._pools:
            first = self._candidates(pool)
            if len(first) < HANDFUL:
                self._all_free[pool.pk] = first
            if first:
                lot = shuffle.lot(self.study.seed, self.participant.pk, len(self.turns))
                groups = [turn.group for turn in self._first_turns(Purpose.MAIN)]
                equal = [each for each in first if each.taken == first[0].taken]
                if len(equal) == HANDFUL:
                    equal = self._handful(pool, equal, lot, groups[-1] if groups else None)
                return _TASKS.where("task.id = %s", shuffle.draw(equal, groups, lot))[0]
        return None

    def _candidates(self, pool: Pool, condition: str = "", *values: int | str) -> list[Candidate]:
        statement = f"{_CANDIDATES} {condition} ORDER BY task.taken, task.id LIMIT {HANDFUL}"
        return list(map(Candidate._make, rows(statement, *self._free_in(pool), *values)))

    def _handful(
        self, pool: Pool, first: list[Candidate], lot: int, last_group: str | None
    ) -> list[Candidate]:
        """Tasks as little covered as the `first`, from a place in the index that the lot picks."""
        lowest, taken = first[0].task, first[0].taken
        start = lowest + lot % (rows(_LAST_EQUAL, pool.pk, taken)[0][0] - lowest + 1)
        onward = self._candidates(pool, "AND task.taken = %s AND task.id >= %s", taken, start)
        found = [*dict.fromkeys(onward + first)][:HANDFUL]
        if last_group is not None and all(each.group == last_group for each in found):
            elsewhere = 'AND task.taken = %s AND topic."group" <> %s'
            return self._candidates(pool, elsewhere, taken, last_group) or found
        return found

    @cached_property
    def _side_tasks(self) -> list[Task]:
        return _side_tasks(self.study.pk, self.role) if self._pools else []

    def _unseen(self, purpose: str, pool: int | None = None) -> list[Task]:
        """Those of `pool` come first. A topic that is in two rounds is still done once."""
        if not self._side_tasks:
            return []
        seen = {turn.topic for turn in self.turns}
        by_topic: dict[int, Task] = {}
        for task in sorted(self._side_tasks, key=lambda task: task.pool_id != pool):
            if task.topic.purpose == purpose and task.topic_id not in seen:
                by_topic.setdefault(task.topic_id, task)
        return list(by_topic.values())

    def _checks_due(self, main_done: int, *, finished: bool, pool: int | None = None) -> list[Task]:
        if not self._side_tasks:
            return []
        since_first = main_done - MAIN_TOPICS_BEFORE_FIRST_CHECK
        owed = 1 + since_first // MAIN_TOPICS_BETWEEN_CHECKS
        if finished and main_done:
            owed = max(owed, 1)
        # A check that was skipped, or left to lapse, is made up for by the next.
        had = sum(t.state in Assignment.HOLDING for t in self._first_turns(Purpose.CHECK))
        return self._unseen(Purpose.CHECK, pool)[: max(0, owed - had)]

    @property
    def _repeats_left(self) -> int:
        wanted = self.study.repeats
        return max(0, wanted - sum(turn.repeat for turn in self.turns)) if wanted else 0

    def _repeats_due(self) -> list[int]:
        if not self._repeats_left:
            return []
        repeated = {turn.task for turn in self.turns if turn.repeat}
        earliest = [turn.task for turn in self.main_done if turn.task not in repeated]
        tasks = Task.objects.filter(
            pk__in=earliest, pool__in=self._pools, offered=True, topic__withdrawn=""
        )
        doable = set(tasks.values_list("pk", flat=True))
        return [task for task in earliest if task in doable]


@once_when_shared
def _open_pools(study_id: int, role: str) -> list[Pool]:
    return _POOLS.where("study_id = %s AND role = %s AND is_open ORDER BY id", study_id, role)


@once_when_shared
def _side_tasks(study_id: int, role: str) -> list[Task]:
    if not rows(f"{_SIDE_TOPICS} LIMIT 1", study_id):
        return []
    statement = f"{_OFFERED} AND task.topic_id IN ({_SIDE_TOPICS}) ORDER BY task.id"
    return _TASKS.where(statement, study_id, role, study_id)


def has_free_place(study_id: int, role: str) -> bool:
    """Whether a newcomer would get a main topic."""
    free = f"{_OFFERED} AND task.taken < pool.per_topic AND topic.purpose = 'main' LIMIT 1"
    return bool(_TASKS.where(free, study_id, role))


def is_main(assignment: Assignment) -> bool:
    return assignment.task.topic.purpose == Purpose.MAIN and not assignment.repeat

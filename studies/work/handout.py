"""Decides who works on what, for ordering and judging alike."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from django.db.models import F, QuerySet
from django.utils import timezone

from studies.models import Assignment, Participant, Task, Topic
from studies.sql import Select, insert, update
from studies.work.agenda import Agenda, is_main, is_open_to
from studies.work.lock import in_lock
from studies.work.places import change_state, release_expired

State = Assignment.State

_ASSIGNMENTS = Select(Assignment, "task", "task__topic", "task__pool")
_HOLD = ("state", "expires")


class Handed(NamedTuple):
    """What a person has before them, and their agenda as of then."""

    assignment: Assignment | None
    agenda: Agenda


def assignments_of(participant: Participant, role: str) -> QuerySet[Assignment]:
    turns = participant.assignments.filter(role=role, ahead=False)
    return turns.select_related("task__topic", "task__pool")


def own_assignment(
    participant: Participant, role: str, number: int, *, lock: bool = False
) -> Assignment | None:
    """`lock` is for a caller that will save it, since a draft does not take the study's lock."""
    own = "assignment.id = %s AND assignment.participant_id = %s AND assignment.role = %s"
    # Any number may stand in an address, and SQLite refuses those past 64 bits.
    values = (min(number, 2**63 - 1), participant.pk, role)
    for assignment in _ASSIGNMENTS.where(own, *values, lock=lock):
        assignment.participant = participant
        return None if assignment.ahead else assignment
    return None


def hand_out(*, participant: Participant, role: str, start: Callable[[Assignment], Any]) -> Handed:
    """The person's unfinished work, else what is next on their agenda, else None.

    `start` says what a new assignment shows first.
    """
    if not is_open_to(participant):
        return Handed(None, Agenda(participant, role))
    with in_lock(participant.study_id):
        release_expired(participant.study_id)
        handed = _take_next(_agenda_now(participant, role), start)
        if handed.assignment and _is_practice(handed.assignment):
            _hold_place(handed.agenda)
    return handed


def look(*, participant: Participant, role: str) -> Handed | None:
    """What `hand_out` would show, or None where that would take a place."""
    if not is_open_to(participant):
        return Handed(None, Agenda(participant, role))
    with in_lock(participant.study_id):
        release_expired(participant.study_id)
        agenda = _agenda_now(participant, role)
        for assignment in _unfinished(agenda):
            begun = assignment.draft_stamp and is_main(assignment)
            at_hand = _is_offered(assignment) and (assignment.state == State.RESERVED or begun)
            return Handed(assignment, agenda) if at_hand else None
        return None if agenda.next() else Handed(None, agenda)


def hold_place(*, participant: Participant, role: str) -> None:
    """Keep a main topic for someone who has something else to do first."""
    with in_lock(participant.study_id):
        _hold_place(_agenda_now(participant, role))


def drop_holds(participant: Participant, **only: str) -> None:
    """The caller holds the lock."""
    for held in participant.assignments.filter(ahead=True, **only):
        change_state(held, State.LAPSED)
        held.delete()


def _take_next(agenda: Agenda, start: Callable[[Assignment], Any]) -> Handed:
    participant, role = agenda.participant, agenda.role
    for assignment in _unfinished(agenda):
        # A late answer from an old tab may have completed the person's share since.
        surplus = is_main(assignment) and not agenda.is_under_cap and not assignment.draft_stamp
        if surplus or not _is_offered(assignment):
            # Its place is freed, so that the person can be given work in an open round.
            change_state(assignment, State.LAPSED)
            update(assignment, _HOLD)
            agenda = Agenda(participant, role)
        elif assignment.state == State.RESERVED or _can_resume(assignment, agenda):
            resumed = assignment.state == State.LAPSED
            reserve(assignment)
            update(assignment, _HOLD)
            return Handed(assignment, Agenda(participant, role) if resumed else agenda)
        elif assignment.draft_stamp and not _is_practice(assignment):
            # The place has gone to someone else, but work that was begun may be finished.
            return Handed(assignment, agenda)
    chosen = agenda.next()
    if agenda.hold and (not chosen or chosen[0].pk == agenda.hold.task):
        _drop_hold(agenda)
    if not chosen:
        return Handed(None, agenda)
    task, repeat = chosen
    assignment = Assignment(task=task, participant=participant, role=role, repeat=repeat)
    assignment.start = start(assignment)
    _add(assignment, agenda)
    return Handed(assignment, agenda)


def _add(assignment: Assignment, agenda: Agenda) -> None:
    reserve(assignment)
    insert(assignment)
    agenda.add(assignment)


def _agenda_now(participant: Participant, role: str) -> Agenda:
    agenda = Agenda(participant, role)
    if agenda.hold and not agenda.held_task():
        _drop_hold(agenda)
    return agenda


def _hold_place(agenda: Agenda) -> None:
    """Practice is not paid for, so a main topic must still be there when it ends."""
    participant, role = agenda.participant, agenda.role
    if not _renew_hold(participant, role) and (task := agenda.next_main()):
        _add(Assignment(task=task, participant=participant, role=role, ahead=True), agenda)


def _renew_hold(participant: Participant, role: str) -> bool:
    held = participant.assignments.filter(role=role, ahead=True, state=State.RESERVED)
    return bool(held.update(expires=_expiry(participant)))


def _drop_hold(agenda: Agenda) -> None:
    drop_holds(agenda.participant, role=agenda.role)
    agenda.hold = None


def _is_practice(assignment: Assignment) -> bool:
    return assignment.task.topic.purpose == Topic.Purpose.PRACTICE


def _is_offered(assignment: Assignment) -> bool:
    return assignment.task.pool.is_open and assignment.task.offered


def _unfinished(agenda: Agenda) -> Iterator[Assignment]:
    for state in (State.RESERVED, State.LAPSED):
        for number in [turn.assignment for turn in agenda.turns if turn.state == state]:
            if assignment := own_assignment(agenda.participant, agenda.role, number):
                yield assignment


def _can_resume(assignment: Assignment, agenda: Agenda) -> bool:
    task = assignment.task
    if task.topic.withdrawn:
        return False
    if _is_practice(assignment):
        return agenda.next_main() is not None
    if not is_main(assignment):
        return True
    has_room = task.taken < task.pool.per_topic
    return has_room and agenda.is_under_cap


def reserve(assignment: Assignment) -> None:
    """Take or keep the place for another spell. The caller holds the lock, and saves."""
    change_state(assignment, State.RESERVED)
    assignment.expires = _expiry(assignment.participant)


def _expiry(participant: Participant) -> datetime:
    return timezone.now() + timedelta(minutes=participant.study.reservation_minutes)


def may_take_place(assignment: Assignment) -> bool:
    """Whether `keep_place` needs the study's lock. Else the assignment's own will do."""
    return assignment.state == State.LAPSED or _is_practice(assignment)


def keep_place(assignment: Assignment) -> None:
    """Someone at work keeps their place, or gets it back if it is free. The caller saves."""
    participant, role = assignment.participant, assignment.role
    if assignment.state == State.RESERVED or (
        assignment.state == State.LAPSED
        and not assignments_of(participant, role).filter(state=State.RESERVED)
        and fits(assignment)
    ):
        reserve(assignment)
        if _is_practice(assignment) and not _renew_hold(participant, role):
            hold_place(participant=participant, role=role)


def fits(assignment: Assignment) -> bool:
    """Whether a turn that gave up its place can have it back, within both caps."""
    task = Task.objects.filter(pk=assignment.task_id, pool__is_open=True, offered=True)
    task = task.filter(topic__withdrawn="")
    if not is_main(assignment):
        return task.exists()
    cap = assignment.participant.study.topics_per_person
    mains = assignments_of(assignment.participant, assignment.role).filter(
        state__in=Assignment.HOLDING, repeat=False, task__topic__purpose=Topic.Purpose.MAIN
    )
    has_room = task.filter(taken__lt=F("pool__per_topic")).exists()
    return has_room and (cap is None or mains.count() < cap)

"""Decides who works on what, for ordering and judging alike."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone

from studies.agenda import Agenda, is_open_to
from studies.locking import locked
from studies.models import Assignment, Participant, Task, Topic
from studies.places import change_state, release_expired

State = Assignment.State


def assignments_of(participant: Participant, role: str) -> QuerySet[Assignment]:
    return participant.assignments.filter(role=role).select_related("task__topic", "task__pool")


def hand_out(
    *, participant: Participant, role: str, start: Callable[[Assignment], Any]
) -> Assignment | None:
    """The person's unfinished work, else what is next on their agenda, else None.

    `start` says what a new assignment shows first.
    """
    if not is_open_to(participant):
        return None
    with locked(participant.study_id):
        release_expired(participant.study_id)
        unfinished = assignments_of(participant, role).filter(
            state__in=[State.RESERVED, State.LAPSED]
        )
        for assignment in sorted(unfinished, key=lambda a: a.state != State.RESERVED):
            if not (assignment.task.pool.is_open and assignment.task.offered):
                # Its place is freed, so that the person can be given work in an open round.
                change_state(assignment, State.LAPSED)
                assignment.save(update_fields=["state", "expires"])
            elif assignment.state == State.RESERVED or _can_resume(assignment):
                reserve(assignment)
                assignment.save(update_fields=["state", "expires"])
                return assignment
            elif assignment.draft_stamp:
                # The place has gone to someone else, but work that was begun may be finished.
                return assignment
        if chosen := Agenda(participant, role).next():
            task, repeat = chosen
            assignment = Assignment(task=task, participant=participant, role=role, repeat=repeat)
            assignment.start = start(assignment)
            reserve(assignment)
            assignment.save()
            return assignment
    return None


def _can_resume(assignment: Assignment) -> bool:
    task = assignment.task
    if assignment.repeat or task.topic.purpose != Topic.Purpose.MAIN:
        return True
    has_room = task.taken < task.pool.per_topic
    return has_room and Agenda(assignment.participant, assignment.role).is_under_cap


def reserve(assignment: Assignment) -> None:
    """Take or keep the place for another spell. The caller holds the lock, and saves."""
    change_state(assignment, State.RESERVED)
    minutes = assignment.participant.study.reservation_minutes
    assignment.expires = timezone.now() + timedelta(minutes=minutes)


def keep_place(assignment: Assignment) -> None:
    """Someone at work keeps their place, or gets it back if it is free. As for `reserve`."""
    if assignment.state == State.LAPSED:
        free = Task.objects.filter(pool__is_open=True, taken__lt=F("pool__per_topic"))
        others = assignments_of(assignment.participant, assignment.role)
        if free.filter(pk=assignment.task_id) and not others.filter(state=State.RESERVED):
            reserve(assignment)
    elif assignment.state == State.RESERVED:
        reserve(assignment)

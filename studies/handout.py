"""Decides who works on what, for ordering and judging alike."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from studies.locking import locked
from studies.models import Assignment, Participant, Pool, Task
from studies.places import change_state, release_expired

State = Assignment.State


@dataclass(frozen=True)
class Standing:
    """How far a person is. The total shrinks when others take the last places."""

    done: int
    total: int


def assignments_of(participant: Participant, role: str) -> QuerySet[Assignment]:
    return participant.assignments.filter(role=role).select_related("task__topic", "task__pool")


def hand_out(
    *, participant: Participant, role: str, start: Callable[[Assignment], Any]
) -> Assignment | None:
    """The person's unfinished work, else a place at the least covered topic, else None.

    `start` says what a new assignment shows first.
    """
    with locked(participant.study_id):
        release_expired(participant.study_id)
        unfinished = assignments_of(participant, role).filter(
            state__in=[State.RESERVED, State.LAPSED]
        )
        for assignment in sorted(unfinished, key=lambda a: a.state != State.RESERVED):
            task = assignment.task
            if not task.pool.is_open:
                # Its place is freed, so that the person can be given work in an open round.
                change_state(assignment, State.LAPSED)
                assignment.save(update_fields=["state", "expires"])
            elif assignment.state == State.RESERVED or task.taken < task.pool.per_topic:
                reserve(assignment)
                assignment.save(update_fields=["state", "expires"])
                return assignment
            elif assignment.draft_stamp:
                # The place has gone to someone else, but work that was begun may be finished.
                return assignment
        for pool in _open_pools(participant, role):
            free = _free_tasks(participant, pool).select_related("topic")
            if chosen := free.order_by("taken", "id").first():
                chosen.pool = pool
                assignment = Assignment(task=chosen, participant=participant, role=role)
                assignment.start = start(assignment)
                reserve(assignment)
                assignment.save()
                return assignment
    return None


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


def standing(participant: Participant, role: str, current: Assignment | None) -> Standing:
    done = participant.assignments.filter(role=role, state=State.DONE).count()
    free = sum(_free_tasks(participant, pool).count() for pool in _open_pools(participant, role))
    return Standing(done, done + free + (current is not None and current.state != State.DONE))


def _open_pools(participant: Participant, role: str) -> QuerySet[Pool]:
    return Pool.objects.filter(study=participant.study_id, role=role, is_open=True)


def _free_tasks(participant: Participant, pool: Pool) -> QuerySet[Task]:
    # A topic seen in the other role is barred: nobody judges what they ordered, in either order.
    seen = participant.assignments.filter(Q(task__pool=pool) | ~Q(role=pool.role))
    tasks = Task.objects.filter(pool=pool, offered=True, taken__lt=pool.per_topic)
    return tasks.exclude(topic__in=seen.values("task__topic"))

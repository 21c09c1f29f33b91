"""Counts the places that are taken at each task. Callers that write hold the study's lock."""

from django.db import connection
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from studies.models import Assignment, Task
from studies.sql import rows, run
from studies.work.lock import once_when_shared

State = Assignment.State

# From this many people at work, all else gives way to the desks.
CROWD = 80

_TAKE = """
    UPDATE studies_task SET taken = taken + %s WHERE id = %s
    AND EXISTS (
        SELECT 1 FROM studies_participant WHERE id = %s AND excluded = '' AND kind = 'person'
    )
"""
# Only reservations have an expiry. With a join, SQLite would read all the study's assignments.
_EXPIRED = """
    SELECT task_id FROM studies_assignment WHERE expires < %s
    AND (SELECT study_id FROM studies_participant WHERE id = participant_id) = %s
"""


def people_at_work() -> int:
    """In all studies, since they share the server."""
    return Assignment.objects.filter(expires__gt=timezone.now()).count()


def recount(tasks: QuerySet[Task]) -> None:
    holding = Assignment.objects.filter(
        Assignment.COUNTING, task=OuterRef("pk"), state__in=Assignment.HOLDING
    )
    count = holding.values("task").annotate(count=Count("*")).values("count")
    tasks.update(taken=Coalesce(Subquery(count), 0))


def change_state(assignment: Assignment, state: str) -> None:
    """Set the state, and take or free the task's place. The caller saves the assignment."""
    held = assignment.pk is not None and assignment.state in Assignment.HOLDING
    if not assignment.repeat and (change := (state in Assignment.HOLDING) - held):
        # Asked of the database: the person may have been excluded since this request began.
        run(_TAKE, change, assignment.task_id, assignment.participant_id)
    assignment.state = state
    if state != State.RESERVED:
        assignment.expires = None


@once_when_shared
def release_expired(study_id: int) -> None:
    """Free the places of people who left. Their drafts stay, and a late answer is still kept."""
    now = timezone.now()
    if tasks := rows(_EXPIRED, connection.ops.adapt_datetimefield_value(now), study_id):
        expired = Assignment.objects.filter(expires__lt=now, task__pool__study=study_id)
        expired.update(state=State.LAPSED, expires=None)
        recount(Task.objects.filter(pk__in={task for (task,) in tasks}))

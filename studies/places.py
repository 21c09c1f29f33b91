"""Counts the places that are taken at each task. Callers hold the study's lock."""

from django.db.models import Count, Exists, F, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.utils import timezone

from studies.models import Assignment, Participant, Task

State = Assignment.State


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
        counts = Exists(Participant.objects.filter(pk=assignment.participant_id, excluded=""))
        Task.objects.filter(counts, pk=assignment.task_id).update(taken=F("taken") + change)
    assignment.state = state
    if state != State.RESERVED:
        assignment.expires = None


def release_expired(study_id: int) -> None:
    """Free the places of people who left. Their drafts stay, and a late answer is still kept."""
    # Only reservations have an expiry.
    expired = Assignment.objects.filter(expires__lt=timezone.now(), task__pool__study=study_id)
    if tasks := set(expired.values_list("task_id", flat=True)):
        expired.update(state=State.LAPSED, expires=None)
        recount(Task.objects.filter(pk__in=tasks))

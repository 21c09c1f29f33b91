"""Asking for background work, and claiming it."""

import hashlib
import json
from collections.abc import Callable, Collection
from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from studies.models import Run, Study
from studies.sql import rows
from studies.work.lock import locked, once_when_shared

# Called with the step's name, how much is done and how much there is.
Progress = Callable[[str, int, int], None]

STALE_AFTER = timedelta(seconds=15)
STALLED_AFTER = timedelta(minutes=1)
_WAITING = "SELECT 1 FROM studies_run WHERE state = 'queued' AND fingerprint = %s"


def request_run(*, study: Study, kind: str, **arguments: Any) -> None:
    """Queue a run, unless the same one is waiting already.

    Call it inside the locked write that makes the run necessary. A worker claims under the same
    lock, so a waiting run cannot start before that write is visible.
    """
    _queue(json.dumps([study.pk, kind, arguments], sort_keys=True))


@once_when_shared
def _queue(identity: str) -> None:
    fingerprint = hashlib.sha256(identity.encode()).hexdigest()
    if not rows(_WAITING, fingerprint):
        study_id, kind, arguments = json.loads(identity)
        run = Run(study_id=study_id, kind=kind, arguments=arguments, fingerprint=fingerprint)
        Run.objects.bulk_create([run], ignore_conflicts=True)


def latest_run(study: Study, kind: str, **arguments: Any) -> Run | None:
    """The run to show on a page: the one under way, else the newest."""
    runs = study.runs.filter(kind=kind, **{f"arguments__{k}": v for k, v in arguments.items()})
    return runs.filter(state=Run.State.RUNNING).first() or runs.order_by("id").last()


def cancel_run(*, run: Run) -> None:
    """A run that has ended is left as it is. One under way stops at its next report of progress.

    Cancel only kinds of run that write nothing but their result.
    """
    with locked(run.study_id):
        Run.objects.filter(pk=run.pk, state__in=Run.ACTIVE).update(
            state=Run.State.CANCELLED, finished=timezone.now()
        )


def claimable_runs(*, rested: bool = True) -> QuerySet[Run]:
    """Those that wait and that no other holds up, and those whose worker died."""
    now, running = timezone.now(), Run.objects.filter(state=Run.State.RUNNING)
    in_turn = Q(kind__in=settings.RUNS_IN_TURN)
    held_up = Q(fingerprint__in=running.values("fingerprint")) | (
        in_turn & Q(study__in=running.filter(in_turn).values("study"))
    )
    earlier_input = Run.objects.filter(
        study=OuterRef("study"),
        pk__lt=OuterRef("pk"),
        kind__in=settings.RUNS_THAT_ADD,
        state__in=Run.ACTIVE,
    )
    held_up |= Q(Exists(earlier_input), kind__in=settings.RUN_TRACKS["long"]["kinds"])
    if rested:
        held_up |= Q(fingerprint__in=Run.objects.filter(rests_until__gt=now).values("fingerprint"))
    return Run.objects.filter(
        (Q(state=Run.State.QUEUED) & ~held_up)
        | Q(state=Run.State.RUNNING, heartbeat__lt=now - STALE_AFTER)
    )


def claim_run(*, rested: bool = False, leave: Collection[str] = ()) -> Run | None:
    """Take the oldest run, short ones first. `leave` names kinds that are for other workers."""
    claimable = claimable_runs(rested=rested).exclude(kind__in=leave)
    is_long = Q(kind__in=settings.RUN_TRACKS["long"]["kinds"])
    while run := claimable.alias(is_long=is_long).order_by("is_long", "id").first():
        with locked(run.study_id):
            won = claimable.filter(pk=run.pk, attempt=run.attempt).update(
                state=Run.State.RUNNING, attempt=run.attempt + 1, heartbeat=timezone.now()
            )
        if won:
            run.state, run.attempt = Run.State.RUNNING, run.attempt + 1
            return run
    return None


def claimed(run: Run) -> QuerySet[Run]:
    """The run's row, for as long as this claim on it stands."""
    return Run.objects.filter(pk=run.pk, attempt=run.attempt, state=Run.State.RUNNING)


def hand_back(*, run: Run, step: str, pause: timedelta = timedelta()) -> None:
    """Give up a claim, which then does not count as an attempt. Any worker may take the run."""
    # It goes stale instead of back to the queue, where an equal run may be waiting by now.
    stale = timezone.now() - STALE_AFTER + pause
    claimed(run).update(attempt=run.attempt - 1, heartbeat=stale, step=step, done=0, total=0)


def is_stalled() -> bool:
    """Whether work has been waiting while no worker has shown a sign of life."""
    since = timezone.now() - STALLED_AFTER
    waiting = Run.objects.filter(state__in=Run.ACTIVE, created__lt=since)
    return waiting.exists() and not Run.objects.filter(heartbeat__gte=since).exists()


def is_any_worked_on() -> bool:
    """Whether some worker is in the middle of a run. One that was handed back has no attempt."""
    beating = Q(attempt__gt=0, heartbeat__gte=timezone.now() - STALE_AFTER)
    return Run.objects.filter(beating, state=Run.State.RUNNING).exists()

"""What storing and loading have in common for orderings, grades and notes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from studies.corpus import model as values
from studies.models import Assignment, Note, Participant, Pool, Study, Task
from studies.places import recount
from studies.records import BATCH

# The columns that only a study file needs; statistics do without them.
DETAIL_COLUMNS = ("opened", "comment", "submitted", "extra")


def answer_columns(answer: values.Answer) -> dict[str, Any]:
    return {
        "seconds": answer.seconds,
        "opened": answer.opened,
        "comment": answer.comment,
        "submitted": _stored_time(answer.submitted),
        "extra": dict(answer.extra),
    }


def answer_details(row: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "opened": tuple(row["opened"]),
        "comment": row["comment"],
        "submitted": _loaded_time(row["submitted"]),
        "extra": row["extra"],
    }


def tasks_by_topic(pool: Pool) -> dict[str, int]:
    return dict(pool.tasks.values_list("topic__key", "id"))


def store_turns(*, pool: Pool, turns: Iterable[Assignment]) -> None:
    """Save assignments that were done elsewhere. They count towards coverage like any other."""
    rows = Assignment.objects.bulk_create(
        turns,
        BATCH,
        # The person may have the same topic open on a desk.
        update_conflicts=True,
        unique_fields=["participant", "task", "repeat"],
        update_fields=["state", "revision", "expires"],
    )
    if tasks := [row.task_id for row in rows]:
        recount(pool.tasks.filter(pk__range=(min(tasks), max(tasks))))


def store_notes(
    *,
    pool: Pool,
    notes: Iterable[tuple[str, values.Note]],
    people: Mapping[str, Participant],
) -> None:
    """Save (topic id, note) pairs. Whoever skipped a topic is not offered it again."""
    tasks = tasks_by_topic(pool)
    rows = Note.objects.bulk_create(
        Note(
            task_id=tasks[topic],
            participant=people[note.participant],
            kind=note.kind,
            reason=note.reason,
            text=note.text,
            submitted=_stored_time(note.submitted),
            extra=dict(note.extra),
        )
        for topic, note in notes
    )
    skipped = Assignment.State.SKIPPED
    Assignment.objects.bulk_create(
        (
            Assignment(task_id=n.task_id, participant=n.participant, role=pool.role, state=skipped)
            for n in rows
            if n.kind == Note.Kind.SKIP
        ),
        ignore_conflicts=True,
    )


def load_notes(study: Study, round_keys: Mapping[int, str]) -> dict[int, list[values.Note]]:
    """Notes by topic. `round_keys` names the round of each judging pool."""
    notes = defaultdict(list)
    tasks = Task.objects.filter(pool__study=study)
    for row in Note.objects.filter(task__in=tasks).select_related("task__pool", "participant"):
        notes[row.task.topic_id].append(
            values.Note(
                participant=row.participant.key,
                role=row.task.pool.role,
                kind=row.kind,
                reason=row.reason,
                text=row.text,
                round=round_keys.get(row.task.pool_id, ""),
                submitted=_loaded_time(row.submitted),
                extra=row.extra,
            )
        )
    return notes


def _stored_time(moment: str | None) -> datetime | None:
    return datetime.fromisoformat(moment) if moment else None


def _loaded_time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None

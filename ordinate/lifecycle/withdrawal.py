"""Deletes a person who withdraws, with all that they gave and all that was worked out from it."""

from typing import Any

from django.db import models
from django.db.models import F, QuerySet

from evaluation.judging.anchors import remove_anchors
from evaluation.models import KeptResults
from evaluation.results.built_files import forget_downloads
from ordering.models import MethodOrdering, SystemOrdering
from studies.corpus import InputError
from studies.corpus.errors import quote
from studies.desk.parting import exit_url
from studies.models import Participant, Role, Study, Task
from studies.people.traces import leave_traces
from studies.records import id_batches
from studies.runs.queue import request_run
from studies.versions import remove_earlier_anchors
from studies.work.lock import locked
from studies.work.places import recount

_UPLOAD_RUNS = ("preview", "import")
_RUNS_ON_ORDERINGS = ("experiment", "explain", "train")


def withdraw_person(*, participant: Participant) -> None:
    """Only a count stays, and nothing can be undone. Twice is as once."""
    if participant.is_model:
        raise InputError(f"{quote(participant.key)} is a model, and cannot withdraw. Exclude it.")
    with locked(participant.study_id):
        row = Participant.objects.filter(pk=participant.pk)
        if not (person := row.select_related("study").first()):
            return
        study, turns = person.study, person.assignments
        tasks = list(turns.values_list("task", flat=True))
        ordered = turns.exclude(role=Role.JUDGE).filter(revision__gte=1).exists()
        leave_traces(
            participant=person, exits={role: exit_url(person, role) for role in Role.values}
        )
        remove_anchors(author=person)
        remove_earlier_anchors(study=study, author=person.key)
        copied, _ = SystemOrdering.objects.filter(topic__study=study, author=person.key).delete()
        _delete_with_dependants(row)
        for batch in id_batches(tasks):
            recount(Task.objects.filter(pk__in=batch))
        _forget_derived(study, orderings=ordered or bool(copied))
        Study.objects.filter(pk=study.pk).update(withdrawn_people=F("withdrawn_people") + 1)


def _delete_with_dependants(rows: QuerySet[Any]) -> None:
    """As a cascade would, but also through the keys that otherwise protect answers."""
    for key in rows.model._meta.get_fields(include_hidden=True):
        if isinstance(key, models.ManyToOneRel) and key.on_delete is not models.SET_NULL:
            table: Any = key.related_model
            _delete_with_dependants(table._base_manager.filter(**{f"{key.field.name}__in": rows}))
    rows.only("pk").delete()


def _forget_derived(study: Study, *, orderings: bool) -> None:
    """Runs under way go too: a worker whose run or upload has gone stores nothing."""
    # All uploads, since a name cannot be sought reliably in a zip or a workbook.
    study.imports.all().delete()
    forget_downloads(study=study)
    KeptResults.objects.filter(study=study).delete()
    study.runs.filter(kind__in=("results", *_UPLOAD_RUNS)).delete()
    if orderings:
        study.runs.filter(kind__in=_RUNS_ON_ORDERINGS).delete()
        MethodOrdering.objects.filter(topic__study=study).delete()
        request_run(study=study, kind="learn")

"""Moves a hidden study's rows to a real one, in a few statements however many rows there are."""

from typing import Any

from django.db.models import Exists, Model, OuterRef, QuerySet, Subquery

from evaluation.models import FrozenText, Grade
from evaluation.storing import create_round
from ordering.models import SystemOrdering
from ordinate.importing.staging import STAND_IN, claim
from studies.corpus.model import Round
from studies.models import Assignment, Note, Participant, Pool, Study, Task, Topic
from studies.places import recount
from studies.records import ordering_pool


def adopt(*, stage: Study, study: Study) -> None:
    """`study` has the same people and the topics that stand-ins name. The caller holds its lock."""
    claim(stage, title=stage.title)
    person = _pk(study.participants.filter(key=_through(Participant, "participant", "key")))
    for rows in (Assignment.objects, Note.objects):
        rows.filter(participant__study=stage).update(participant=person)
    topic = _pk(study.topics.filter(key=_through(Topic, "topic", "key")))
    for parts in (Task.objects, SystemOrdering.objects):
        parts.filter(topic__in=stage.topics.filter(**STAND_IN)).update(topic=topic)
    _join_pools(ordering_pool(stage), ordering_pool(study))
    for round_ in stage.rounds.all():
        real = study.rounds.filter(key=round_.key).first()
        real = real or create_round(study=study, value=Round(id=round_.key))
        _join_pools(round_.pool, real.pool)
        real.pool.tasks.filter(texts__isnull=False, texts__order__isnull=True).update(offered=False)
    stage.topics.exclude(**STAND_IN).update(study=study)


def _join_pools(hidden: Pool, real: Pool) -> None:
    if not hidden.tasks.exists():
        return
    hidden.tasks.exclude(topic__in=real.tasks.values("topic")).update(pool=real)
    # The tasks that are left have a twin in the real pool. So may their texts.
    task = _pk(real.tasks.filter(topic=_through(Task, "task", "topic")))
    frozen = FrozenText.objects.filter(task__pool=real)
    texts = FrozenText.objects.filter(task__pool=hidden)
    twins = frozen.filter(task__topic=OuterRef("task__topic"), system=OuterRef("system"))
    doubles = texts.filter(Exists(twins))
    twin = FrozenText.objects.filter(pk=OuterRef("text")).values(twin=_pk(twins))
    Grade.objects.filter(text__in=doubles).update(text=Subquery(twin))
    texts.exclude(Exists(twins)).update(task=task)
    for rows in (Assignment.objects, Note.objects):
        rows.filter(task__pool=hidden).update(task=task)
    texts.delete()
    hidden.tasks.all().delete()
    recount(real.tasks.all())


def _through(model: type[Model], link: str, column: str) -> Subquery:
    """`link__column` of the row being updated, since an UPDATE cannot join."""
    return Subquery(model._base_manager.filter(pk=OuterRef(OuterRef(link))).values(column))


def _pk(rows: QuerySet[Any]) -> Subquery:
    return Subquery(rows.values("pk"))

"""Takes a whole study into the database, all or nothing."""

import re
from typing import Any

from django.db import IntegrityError, transaction

from annotator.records import store_orderings
from evaluation.storing import store_judging
from ordering.records import store_system_orderings
from studies import corpus
from studies.answer_records import store_notes
from studies.corpus import InputError
from studies.models import Role, Study
from studies.records import create_study, ordering_pool, store_participants, store_topics
from studies.runs import request_run

_SLUG = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,59}")


def check_slug(slug: str) -> None:
    if not _SLUG.fullmatch(slug):
        raise InputError(
            f"{slug!r} cannot be a study's short name. Use up to 60 letters, digits, hyphens "
            "and underscores, starting with a letter or digit."
        )
    if Study.objects.filter(slug=slug).exists():
        raise InputError(f"A study with the short name {slug!r} exists already. Choose another.")


def import_study(*, data: corpus.Study, slug: str, owner: Any) -> Study:
    check_slug(slug)
    try:
        with transaction.atomic():
            study = create_study(data=data, slug=slug, owner=owner)
            store_topics(study=study, topics=data.topics)
            _store_answers(study, data)
    except IntegrityError:
        # Someone else took the name in the meantime.
        check_slug(slug)
        raise
    return study


def _store_answers(study: Study, data: corpus.Study) -> None:
    people = store_participants(study=study, data=data)
    store_orderings(study=study, topics=data.topics, people=people)
    notes = [(t.id, note) for t in data.topics for note in t.notes if note.role == Role.ANNOTATOR]
    store_notes(pool=ordering_pool(study), notes=notes, people=people)
    store_system_orderings(study=study, topics=data.topics)
    store_judging(study=study, data=data, people=people)
    request_run(study=study, kind="learn")

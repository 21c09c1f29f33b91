"""The one lock that guards a study's places and answers."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from studies.models import Study


@contextmanager
def locked(study_id: int) -> Iterator[None]:
    """A transaction that no other locked write to this study overlaps."""
    with transaction.atomic():
        # SQLite's IMMEDIATE transactions already run one at a time.
        if connection.features.has_select_for_update:
            list(Study.objects.select_for_update(no_key=True).filter(pk=study_id).values("pk"))
        yield

"""The one lock that guards a study's places and answers."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from django.db import DEFAULT_DB_ALIAS, connections, transaction

from studies.sql import rows

# SQLite's own waiting sleeps and tries again, which idles the server and lets a request starve.
_sqlite_queue = threading.Lock()
_QUEUE_SECONDS = 2


class _Held(threading.local):
    studies: tuple[int, ...] = ()


_held = _Held()


@contextmanager
def locked(study_id: int) -> Iterator[None]:
    """A transaction that no other locked write to this study overlaps."""
    database, before = connections[DEFAULT_DB_ALIAS], _held.studies
    # SQLite's IMMEDIATE transactions already run one at a time.
    on_sqlite = database.vendor == "sqlite"
    queue = _turn() if on_sqlite and not database.in_atomic_block else nullcontext()
    with queue, transaction.atomic():
        if not on_sqlite and study_id not in before:
            rows("SELECT 1 FROM studies_study WHERE id = %s FOR NO KEY UPDATE", study_id)
        _held.studies = (*before, study_id)
        try:
            yield
        finally:
            _held.studies = before


def in_lock(study_id: int) -> AbstractContextManager[None]:
    """`locked`, but with no savepoint inside a `locked` block, which an error must then end too."""
    return nullcontext() if study_id in _held.studies else locked(study_id)


@contextmanager
def _turn() -> Iterator[None]:
    # A longer wait is left to SQLite, or the timeouts of all in the queue would add up.
    first = _sqlite_queue.acquire(timeout=_QUEUE_SECONDS)
    try:
        yield
    finally:
        if first:
            _sqlite_queue.release()

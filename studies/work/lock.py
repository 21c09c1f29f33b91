"""The one lock that guards a study's places and answers, and transactions that requests share."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import wraps
from typing import Any, TypeVar

from django.db import InternalError, connection, transaction

from studies.sql import is_aborted, is_sqlite, one_cursor, rows, run

T = TypeVar("T")

# SQLite's own waiting sleeps and tries again, which idles the server and lets a request starve.
_sqlite_queue = threading.Lock()
_QUEUE_SECONDS = 2


# Well under PostgreSQL's deadlock_timeout, so that in a deadlock it is the batch that fails.
_SHARED_PATIENCE = "SET LOCAL lock_timeout = '200ms'"


class _Held(threading.local):
    studies: tuple[int, ...] = ()
    # None outside a shared transaction. Inside, what `once_when_shared` has found.
    shared: dict[tuple[Any, ...], Any] | None = None


_held = _Held()


@contextmanager
def locked(study_id: int) -> Iterator[None]:
    """A transaction that no other locked write to this study overlaps."""
    before = _held.studies
    with writing():
        if study_id not in before:
            _lock_study(study_id)
        _held.studies = (*before, study_id)
        try:
            yield
        finally:
            _held.studies = before


def in_lock(study_id: int) -> AbstractContextManager[None]:
    """`locked`, but with no savepoint inside a `locked` block, which an error must then end too."""
    return nullcontext() if study_id in _held.studies else locked(study_id)


@contextmanager
def writing() -> Iterator[None]:
    """A transaction that holds up other writers no longer than it must."""
    if _held.shared is not None:
        # No savepoint: an error spoils the whole of a shared transaction.
        with transaction.mark_for_rollback_on_error():
            yield
        return
    outermost_on_sqlite = is_sqlite() and not connection.in_atomic_block
    with _turn() if outermost_on_sqlite else nullcontext(), transaction.atomic():
        yield


@contextmanager
def sharing() -> Iterator[None]:
    """One transaction for several requests. The caller gives it up if any of them fails."""
    with writing(), one_cursor():
        if not is_sqlite():
            run(_SHARED_PATIENCE)
        _held.shared = {}
        try:
            yield
        finally:
            _held.shared = None
        # A template's condition swallows errors, and committing after one fails without a word.
        if connection.needs_rollback or is_aborted():
            raise InternalError("The database has given up a shared transaction.")


def once_when_shared(function: Callable[..., T]) -> Callable[..., T]:
    """For what cannot change, or need not be done again, while a study's lock is held.

    A shared transaction holds each lock that it takes until its end.
    """

    @wraps(function)
    def remembering(*arguments: Any) -> T:
        found, key = _held.shared, (function, *arguments)
        if found is None:
            return function(*arguments)
        if key not in found:
            found[key] = function(*arguments)
        return found[key]

    return remembering


@once_when_shared
def _lock_study(study_id: int) -> None:
    # SQLite's IMMEDIATE transactions already run one at a time.
    if not is_sqlite():
        rows("SELECT 1 FROM studies_study WHERE id = %s FOR NO KEY UPDATE", study_id)


@contextmanager
def _turn() -> Iterator[None]:
    # A longer wait is left to SQLite, or the timeouts of all in the queue would add up.
    first = _sqlite_queue.acquire(timeout=_QUEUE_SECONDS)
    try:
        yield
    finally:
        if first:
            _sqlite_queue.release()

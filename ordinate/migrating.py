"""Brings the database up to date before a command uses it."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from studies.corpus import InputError

_MIGRATION_LOCK = int.from_bytes(b"ordinate")


def prepare_database() -> None:
    _check_data_dir()
    if _is_behind():
        with _one_at_a_time():
            call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def _check_data_dir() -> None:
    if connection.vendor != "sqlite" and os.environ.get("ORDINATE_SECRET_KEY"):
        return
    if not (settings.DATA_DIR.is_dir() and os.access(settings.DATA_DIR, os.W_OK)):
        raise InputError(
            f"The data folder {settings.DATA_DIR} cannot be written. "
            "Set ORDINATE_DATA_DIR to a folder that can."
        )


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextmanager
def _one_at_a_time() -> Iterator[None]:
    """Servers and workers that share a PostgreSQL may all start at once."""
    if connection.vendor != "postgresql":
        yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])

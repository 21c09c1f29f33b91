"""Carries out background runs.

A run's function is called as `function(study=, progress=, **arguments)` and returns JSON or None.
It must be idempotent, because a run whose worker died is started again.
"""

import json
import logging
import threading
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from studies.corpus import InputError
from studies.models import Run
from studies.runs import claim_run

logger = logging.getLogger(__name__)

POLL_SECONDS = 0.5
HEARTBEAT_SECONDS = 0.5
MOST_ATTEMPTS = 3


class Superseded(Exception):
    """The run is no longer this worker's to finish: another took it, or it was cancelled."""


class Heartbeat:
    """Writes progress from its own thread, so that a long step does not look like a death."""

    def __init__(self, run: Run) -> None:
        self.mine = Run.objects.filter(pk=run.pk, attempt=run.attempt, state=Run.State.RUNNING)
        self._latest: dict[str, Any] = {}
        self._superseded = False
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> "Heartbeat":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stop.set()
        self._thread.join()

    def report(self, step: str, done: int, total: int) -> None:
        if self._superseded:
            raise Superseded
        self._latest = {"step": step, "done": done, "total": total}

    def _beat(self) -> None:
        while not self._stop.wait(HEARTBEAT_SECONDS):
            try:
                self._superseded = not self.mine.update(heartbeat=timezone.now(), **self._latest)
            except Error:
                connection.close()
        connection.close()


def work(stop: threading.Event) -> None:
    """Carry out runs until told to stop. A database that is away for a while is waited for."""
    while not stop.is_set():
        try:
            if run := claim_run():
                execute(run)
                continue
        except Error as error:
            logger.warning("The database is not answering: %s", error)
            with suppress(Error):
                connection.close()
        stop.wait(POLL_SECONDS)


def execute(run: Run) -> None:
    heartbeat = Heartbeat(run)
    outcome: dict[str, Any] = {"state": Run.State.FAILED}
    try:
        if run.attempt > MOST_ATTEMPTS:
            raise InputError(f"The worker stopped {MOST_ATTEMPTS} times in the middle of this run.")
        function = import_string(settings.RUN_KINDS[run.kind])
        with heartbeat:
            result = function(study=run.study, progress=heartbeat.report, **run.arguments)
        # A result that cannot be stored fails the run here, not the whole worker below.
        json.dumps(result, allow_nan=False)
        outcome = {"state": Run.State.DONE, "result": result}
    except Superseded:
        return
    except (OperationalError, InterfaceError):
        # The run is not at fault. It goes stale, and is claimed again.
        raise
    except InputError as error:
        outcome["error"] = str(error)
    except Exception as error:
        logger.exception("Run %s (%s) failed", run.pk, run.kind)
        outcome["error"] = f"Unexpected {type(error).__name__}. The server's log has the details."
    if heartbeat.mine.update(finished=timezone.now(), **outcome):
        same = Run.objects.filter(fingerprint=run.fingerprint, id__lt=run.pk)
        same.exclude(state__in=Run.ACTIVE).delete()

"""Carries out background runs.

A run's function is called as `function(study=, progress=, **arguments)` and returns JSON or None.
It must be idempotent, because a run that was interrupted is started again.
"""

import json
import logging
import threading
import time
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone
from django.utils.module_loading import import_string

from studies.corpus import InputError
from studies.corpus.studyfile.json_text import UNSTORABLE
from studies.models import Run
from studies.runs.outages import Outage, outage_behind, outages
from studies.runs.queue import STALE_AFTER, claim_run, claimed, hand_back

logger = logging.getLogger(__name__)

T = TypeVar("T")

POLL_SECONDS = 0.5
HEARTBEAT_SECONDS = 0.5
MOST_ATTEMPTS = 3
# A run is not repeated at once. While answers pour in, learning would otherwise never pause.
REST_FACTOR = 4
LONGEST_REST_SECONDS = 5
# Before each new try at a run that met an outage. They grow, since the run may be what fills the
# disk. The last one repeats.
PAUSE_SECONDS = (0, 1, 2, 5, 15, 60)


class Superseded(Exception):
    """The run is no longer this worker's to finish: it was taken, cancelled or given up."""


class Heartbeat:
    """Writes progress from its own thread, so that a long step does not look like a death."""

    def __init__(self, run: Run, stop: threading.Event) -> None:
        self._run = run
        self._stop = stop
        self._latest: dict[str, Any] = {}
        self._superseded = False
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._beat, daemon=True)

    def __enter__(self) -> "Heartbeat":
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._thread.join()

    def report(self, step: str, done: int, total: int) -> None:
        if self._superseded or self._stop.is_set():
            raise Superseded
        self._latest = {"step": step, "done": done, "total": total}

    def _beat(self) -> None:
        while not (self._ended.wait(HEARTBEAT_SECONDS) or self._stop.is_set()):
            try:
                beat = claimed(self._run).update(heartbeat=timezone.now(), **self._latest)
                self._superseded = not beat
            except Error:
                disconnect()
        disconnect()


class Team:
    """The processes that a worker shares the queue with, as it sees them. By default, none."""

    def kinds_to_leave(self) -> Collection[str]:
        return ()

    def working_on(self, run: Run | None) -> None:
        """Called as each run begins, and with None as it ends."""

    def may_retire(self, *, idle: float, longest: float) -> bool:
        """Both are in seconds. `longest` is 0 before the first run."""
        return False


class Worker:
    """Carries out runs until `stop` is set. An outage is waited for, however long it lasts."""

    def __init__(self, stop: threading.Event, team: Team | None = None) -> None:
        self._stop = stop
        self._team = team or Team()
        self._run: Run | None = None
        self._giving_up = threading.Lock()
        self._setbacks: Counter[int] = Counter()

    def work(self) -> None:
        """It also returns once its team lets it retire."""
        longest, ended = 0.0, time.monotonic()
        while not self._stop.is_set():
            with surviving_refusals(self._stop):
                if run := insist(self._claim, self._stop):
                    started = time.monotonic()
                    self._team.working_on(run)
                    try:
                        self.execute(run)
                    finally:
                        self._team.working_on(None)
                    ended = time.monotonic()
                    longest = max(longest, ended - started)
                    continue
                if self._team.may_retire(idle=time.monotonic() - ended, longest=longest):
                    break
            self._stop.wait(POLL_SECONDS)
        disconnect()

    def execute(self, run: Run) -> None:
        self._run, started = run, time.monotonic()
        try:
            outcome = self._outcome_of(run)
        except Superseded:
            self.give_up()
        else:
            if isinstance(outcome, Outage):
                self._postpone(run, outcome)
            else:
                self._setbacks.pop(run.pk, None)
                seconds = time.monotonic() - started
                rest = timedelta(seconds=min(REST_FACTOR * seconds, LONGEST_REST_SECONDS))
                self._insist(partial(_record, run, outcome, rest))
                logger.info(
                    "Run %s (%s) %s in %.1f s.", run.pk, run.kind, outcome["state"], seconds
                )
        self._run = None

    def give_up(self) -> None:
        """Once stopped, hand back the run under way. Another thread may call this."""
        with self._giving_up:
            run, self._run = self._run, None
            if run and self._stop.is_set():
                # The connection may have died unnoticed, and there is no second try.
                disconnect()
                self._insist(partial(hand_back, run=run, step="Waiting for the worker"))

    def _claim(self) -> Run | None:
        return claim_run(rested=True, leave=self._team.kinds_to_leave())

    def _outcome_of(self, run: Run) -> dict[str, Any] | Outage:
        try:
            if run.attempt > MOST_ATTEMPTS:
                raise InputError(
                    f"The worker stopped {MOST_ATTEMPTS} times in the middle of this run."
                )
            function = import_string(settings.RUN_KINDS[run.kind])
            logger.info("Run %s (%s) of %s started.", run.pk, run.kind, run.study.slug)
            with Heartbeat(run, self._stop) as heartbeat:
                result = function(study=run.study, progress=heartbeat.report, **run.arguments)
            # A result that cannot be stored fails the run here, where the cause is logged.
            _check_storable(result)
        except Superseded:
            raise
        except InputError as error:
            return {"state": Run.State.FAILED, "error": UNSTORABLE.sub("\ufffd", str(error))}
        except Exception as error:
            if outage := outage_behind(error):
                return outage
            logger.exception("Run %s (%s) failed", run.pk, run.kind)
            message = f"Unexpected {type(error).__name__}. The server's log has the details."
            return {"state": Run.State.FAILED, "error": message}
        return {"state": Run.State.DONE, "result": result}

    def _postpone(self, run: Run, outage: Outage) -> None:
        _note(outage)
        pause = PAUSE_SECONDS[min(self._setbacks[run.pk], len(PAUSE_SECONDS) - 1)]
        self._setbacks[run.pk] += 1
        step = f"Waiting, because {outage.cause.value}"
        self._insist(partial(hand_back, run=run, step=step, pause=timedelta(seconds=pause)))

    def _insist(self, write: Callable[[], None]) -> None:
        insist(write, self._stop)


def insist(action: Callable[[], T], stop: threading.Event) -> T | None:
    """Repeat it until the database takes it, or `stop` is set."""
    while True:
        try:
            return action()
        except Exception as error:
            if not (outage := outage_behind(error)):
                raise
            _note(outage)
        if stop.wait(POLL_SECONDS):
            return None


@contextmanager
def surviving_refusals(stop: threading.Event) -> Iterator[None]:
    """For a turn of a loop that must outlive a database's error."""
    try:
        yield
    except Error:
        logger.exception("The database refused the worker")
        disconnect()
        stop.wait(STALE_AFTER.total_seconds())


def execute(run: Run) -> None:
    """Carry out one claimed run in this thread."""
    Worker(threading.Event()).execute(run)


def _check_storable(result: Any) -> None:
    text = json.dumps(result, allow_nan=False, ensure_ascii=False)
    # JSON escapes a NUL even so, and doubles a backslash of the text's own.
    if UNSTORABLE.search(text) or r"\u0000" in text.replace("\\\\", ""):
        raise ValueError("The result holds a character that PostgreSQL cannot store.")


def _record(run: Run, outcome: dict[str, Any], rest: timedelta) -> None:
    now = timezone.now()
    if claimed(run).update(finished=now, rests_until=now + rest, **outcome):
        same = Run.objects.filter(fingerprint=run.fingerprint, id__lt=run.pk)
        same.exclude(state__in=Run.ACTIVE).delete()


def _note(outage: Outage) -> None:
    outages.note(outage, "The worker is waiting")
    disconnect()


def disconnect() -> None:
    with suppress(Error):
        connection.close()

"""Spare workers, which take the runs that would otherwise wait behind a long one.

They are processes, because a thread would share the long run's interpreter, and so hold the
database's write lock far longer. Each serves one track of `RUN_TRACKS`, and ends once it is idle.
"""

import logging
import os
import subprocess
import threading
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.utils.module_loading import import_string

from ordinate.server.supervisor import end_workers, start_worker
from studies.models import Run
from studies.runs.queue import claimable_runs
from studies.runs.worker import Team, disconnect, insist, surviving_refusals

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.25
# A spare takes about as long to start, so none is started beside a shorter run.
PATIENCE_SECONDS = 1
CHORE_SECONDS = 60
# Only a new process gives back the memory of dictionaries and models. It must load them again, so
# the longer a run took, the longer the first worker stays.
RETIRE_SECONDS = 30
RETIRE_FACTOR = 5
_BUSY, _IDLE = b"+", b"-"


class Spare:
    """A spare, as the worker that started it sees it. It counts as idle while it starts."""

    def __init__(self, track: str) -> None:
        self.track = track
        self.busy = False
        self.process = start_worker("--spare", track, stdout=subprocess.PIPE)
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def alive(self) -> bool:
        return self._listener.is_alive()

    def _listen(self) -> None:
        with self.process as child:
            while child.stdout and (sign := child.stdout.read(1)):
                self.busy = sign == _BUSY
        if child.returncode:
            logger.warning("A spare worker ended with status %s.", child.returncode)


class SpareTeam(Team):
    """In a spare: keeps to its track, and tells its parent whether it is busy."""

    def __init__(self, track: str) -> None:
        self._others = set(settings.RUN_KINDS) - set(settings.RUN_TRACKS[track]["kinds"])
        # What a method prints must not reach the parent.
        self._parent = os.dup(1)
        with Path(os.devnull).open("wb") as nothing:
            os.dup2(nothing.fileno(), 1)

    def kinds_to_leave(self) -> Collection[str]:
        return self._others

    def working_on(self, run: Run | None) -> None:
        # Without a parent, this process is about to stop.
        with suppress(OSError):
            os.write(self._parent, _BUSY if run else _IDLE)

    def may_retire(self, *, idle: float, longest: float) -> bool:
        return idle > RETIRE_SECONDS


class FirstTeam(Team):
    """In the first worker, which takes runs of any track: starts spares, and does the chores."""

    def __init__(self, *, retires: bool) -> None:
        self._retires = retires
        self._spares: list[Spare] = []
        # The kind of the first worker's run, and when it began.
        self._own: tuple[str, float] | None = None

    def kinds_to_leave(self) -> Collection[str]:
        tracks = settings.RUN_TRACKS.items()
        return [
            kind for name, track in tracks if not self._has_room(name) for kind in track["kinds"]
        ]

    def working_on(self, run: Run | None) -> None:
        self._own = (run.kind, time.monotonic()) if run else None

    def may_retire(self, *, idle: float, longest: float) -> bool:
        if not (self._retires and longest) or any(spare.alive for spare in self._spares):
            return False
        return idle > max(RETIRE_SECONDS, RETIRE_FACTOR * longest)

    def watch(self, stop: threading.Event) -> None:
        """In a thread of its own, so that a long run delays nothing here. Ends the spares too."""
        tidied = time.monotonic()
        try:
            while not stop.wait(WATCH_SECONDS):
                with surviving_refusals(stop):
                    insist(self._start_spares, stop)
                    if time.monotonic() - tidied > CHORE_SECONDS:
                        tidied = time.monotonic()
                        for chore in settings.CHORES:
                            insist(import_string(chore), stop)
        finally:
            end_workers([spare.process for spare in self._spares])
            disconnect()

    def _start_spares(self) -> None:
        self._spares = [spare for spare in self._spares if spare.alive]
        if not (own := self._own) or time.monotonic() - own[1] < PATIENCE_SECONDS:
            return
        waiting = set(claimable_runs().values_list("kind", flat=True))
        for name, track in settings.RUN_TRACKS.items():
            kinds = set(track["kinds"])
            if waiting & kinds and self._has_room(name, beside=int(own[0] in kinds)):
                self._start(name)

    def _start(self, track: str) -> None:
        try:
            self._spares.append(Spare(track))
        except OSError as error:
            logger.warning("No spare worker could be started: %s", error)

    def _has_room(self, track: str, *, beside: int = 0) -> bool:
        """Whether the track can take one more process, and has no spare that is free."""
        spares = [spare for spare in self._spares if spare.track == track and spare.alive]
        full = len(spares) + beside >= settings.RUN_TRACKS[track]["at_once"]
        return not full and all(spare.busy for spare in spares)

"""Answers the desks' frequent requests in batches, which share one wait for the disk.

A lane replies once its batch is committed. A request that fails is rolled back and left to Django,
which then refuses, explains or logs it as it would any other.
"""

import asyncio
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import Any

from django.conf import settings
from django.db import Error, connection
from django.urls import set_script_prefix

from ordinate.server import logs
from ordinate.server.desk_requests import DeskRequest, NotPlain, Reply, answer, desk_request
from studies import sql
from studies.runs.outages import Cause, Outages, outage_behind
from studies.work.lock import sharing

logger = logging.getLogger(__name__)

LARGEST_BATCH = 32
# Not the process's own record, since Django may yet succeed where a lane has failed.
_outages = Outages()


@dataclass(eq=False)
class Job:
    request: DeskRequest
    # Set only once what it acknowledges is committed.
    reply: Reply | None = None
    finished: asyncio.Future[None] = field(init=False)


class Lanes:
    def __init__(self) -> None:
        self._submits = _Lane()
        # SQLite has one writer. Elsewhere a draft need not queue for the study's lock.
        self._drafts = self._submits if connection.vendor == "sqlite" else _Lane()

    async def reply(self, environ: dict[str, Any], body: bytes) -> Reply | None:
        """None for a request that Django must answer."""
        if (request := desk_request(environ, body)) is None:
            return None
        job = Job(request)
        job.finished = asyncio.get_running_loop().create_future()
        started = time.monotonic()
        (self._submits if request.is_submit else self._drafts).waiting.put(job)
        await job.finished
        if (seconds := time.monotonic() - started) >= logs.SLOW_SECONDS:
            logs.log_slow_request(environ, seconds)
        return job.reply


class _Lane:
    def __init__(self) -> None:
        self.waiting: SimpleQueue[Job] = SimpleQueue()
        threading.Thread(target=self._work, name="lane", daemon=True).start()

    def _work(self) -> None:
        set_script_prefix(settings.FORCE_SCRIPT_NAME or "/")
        sql.prepare_statements()
        while True:
            jobs = [self.waiting.get()]
            # Those that came while the last batch was being written.
            while len(jobs) < LARGEST_BATCH and not self.waiting.empty():
                jobs.append(self.waiting.get())
            try:
                for finished in carry_out(jobs):
                    _release(finished)
            except Exception as error:
                _log(error)
                # The database is in trouble, so nobody should wait for it twice.
                while not self.waiting.empty():
                    jobs.append(self.waiting.get())
                with suppress(Error):
                    connection.close()
                # All of them: a read may have its reply, and not have been handed over yet.
                _release(jobs)
            else:
                _release([job for job in jobs if job.reply is None])


def carry_out(jobs: Sequence[Job]) -> Iterator[Sequence[Job]]:
    """Yields jobs as they get their replies. The others have left no trace."""
    if reads := [job for job in jobs if not job.request.writes]:
        with sql.one_cursor():
            for job in reads:
                with suppress(NotPlain):
                    job.reply = _reply(job)
        yield [job for job in reads if job.reply]
    yield from _write([job for job in jobs if job.request.writes])


def _write(jobs: Sequence[Job]) -> Iterator[Sequence[Job]]:
    if not jobs:
        return
    replies: list[Reply] = []
    try:
        with sharing():
            for job in jobs:
                replies.append(_reply(job))
    except NotPlain:
        yield from _write(jobs[: len(replies)])
        yield from _write(jobs[len(replies) + 1 :])
        return
    for job, reply in zip(jobs, replies, strict=True):
        job.reply = reply
    yield jobs


def _reply(job: Job) -> Reply:
    try:
        return answer(job.request)
    except Exception as error:
        if (outage := outage_behind(error)) and outage.cause != Cause.BUSY:
            raise
        if isinstance(error, Error):
            _log(error)
        raise NotPlain from None


def _release(jobs: Sequence[Job]) -> None:
    def hand_over() -> None:
        for job in jobs:
            if not job.finished.done():
                job.finished.set_result(None)

    if jobs:
        jobs[0].finished.get_loop().call_soon_threadsafe(hand_over)


def _log(error: Exception) -> None:
    consequence = "Answering a batch of desk requests one by one"
    if not (outage := outage_behind(error)):
        logger.warning("%s: %r", consequence, error)
    elif outage.cause != Cause.BUSY:
        _outages.note(outage, consequence)

"""Answers the desks' frequent requests in batches, which share one wait for the disk.

A lane calls the same views as Django does, but checks only the host and the CSRF token first. It
replies once the batch is committed, and only where a view succeeded. Anything else is rolled back
and left to Django, which then refuses, explains or logs it as it would any request.
"""

import asyncio
import logging
import re
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from io import BytesIO
from queue import SimpleQueue
from typing import Any, NamedTuple, NoReturn

from csp.middleware import CSPMiddleware
from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.csrf import CsrfViewMiddleware
from django.middleware.gzip import GZipMiddleware
from django.middleware.security import SecurityMiddleware
from django.urls import is_valid_path, set_script_prefix

from ordinate.server import logs
from ordinate.wsgi import without_prefix
from studies import sql
from studies.desk.views import View
from studies.runs.outages import Cause, Outages, outage_behind
from studies.work.lock import sharing

logger = logging.getLogger(__name__)

LARGEST_BATCH = 32
# Less than this is sent sooner than it is compressed.
WORTH_COMPRESSING = 4000
_ROUTE = re.compile(
    r"/(order|judge)/(?P<person>[0-9]{1,18})/(?P<number>[0-9]{1,18})/"
    r"(?:|(?P<action>draft|articles)/(?:(?P<digest>[0-9a-f]+)/)?)"
)
# Not the process's own record, since Django may yet succeed where a lane has failed.
_outages = Outages()

Headers = list[tuple[bytes, bytes]]


class Reply(NamedTuple):
    status: int
    headers: Headers
    # Bytes, or a streaming response.
    body: Any


@dataclass(eq=False)
class Job:
    view: View
    arguments: dict[str, Any]
    environ: dict[str, Any]
    body: bytes
    is_submit: bool
    # Set only once what it acknowledges is committed.
    reply: Reply | None = None
    finished: asyncio.Future[None] = field(init=False)


class _NotForLane(Exception):
    pass


class _QuietCsrf(CsrfViewMiddleware):
    def _reject(self, request: HttpRequest, reason: str) -> NoReturn:
        raise _NotForLane


def _empty(request: Any) -> HttpResponse:
    return HttpResponse()


_CSRF, _GZIP = _QuietCsrf(_empty), GZipMiddleware(_empty)


class Lanes:
    def __init__(self) -> None:
        self._submits = _Lane()
        # SQLite has one writer. Elsewhere a draft need not queue for the study's lock.
        self._drafts = self._submits if connection.vendor == "sqlite" else _Lane()

    async def reply(self, environ: dict[str, Any], body: bytes) -> Reply | None:
        """None for a request that Django must answer."""
        if (job := job_for(environ, body)) is None:
            return None
        job.finished = asyncio.get_running_loop().create_future()
        started = time.monotonic()
        (self._submits if job.is_submit else self._drafts).waiting.put(job)
        await job.finished
        if (seconds := time.monotonic() - started) >= logs.SLOW_SECONDS:
            logs.log_slow_request(job.environ, seconds)
        return job.reply


def job_for(environ: dict[str, Any], body: bytes) -> Job | None:
    """None unless it is a draft, a submit or a request for articles."""
    path = without_prefix(environ["PATH_INFO"])
    route = _ROUTE.fullmatch(path)
    if not route or environ["REQUEST_METHOD"] != ("GET" if route["digest"] else "POST"):
        return None
    view, is_submit = _view(route[1], route["action"], bool(route["digest"])), not route["action"]
    # A form's submit is answered with a whole desk, which would hold up its batch.
    if not view or (is_submit and environ.get("CONTENT_TYPE") != "application/json"):
        return None
    arguments: dict[str, Any] = {name: int(route[name]) for name in ("person", "number")}
    if route["digest"]:
        arguments["digest"] = route["digest"]
    return Job(view, arguments, environ | {"PATH_INFO": path}, body, is_submit)


@cache
def _view(desk: str, action: str | None, has_digest: bool) -> View | None:
    """Looked up once for all people and turns."""
    path = f"/{desk}/0/0/{f'{action}/' if action else ''}{'0/' if has_digest else ''}"
    return match.func if (match := is_valid_path(path)) else None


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
    if reads := [job for job in jobs if job.environ["REQUEST_METHOD"] == "GET"]:
        with sql.one_cursor():
            for job in reads:
                with suppress(_NotForLane):
                    job.reply = _reply(job)
        yield [job for job in reads if job.reply]
    yield from _write([job for job in jobs if job not in reads])


def _write(jobs: Sequence[Job]) -> Iterator[Sequence[Job]]:
    if not jobs:
        return
    replies: list[Reply] = []
    try:
        with sharing():
            for job in jobs:
                replies.append(_reply(job))
    except _NotForLane:
        yield from _write(jobs[: len(replies)])
        yield from _write(jobs[len(replies) + 1 :])
        return
    for job, reply in zip(jobs, replies, strict=True):
        job.reply = reply
    yield jobs


def _reply(job: Job) -> Reply:
    try:
        request = WSGIRequest(job.environ | {"wsgi.input": BytesIO(job.body)})
        request.get_host()
        _CSRF.process_view(request, job.view, (), {})
        response = job.view(request, **job.arguments)
    except Exception as error:
        if (outage := outage_behind(error)) and outage.cause != Cause.BUSY:
            raise
        if isinstance(error, Error):
            _log(error)
        raise _NotForLane from None
    if response.status_code >= 300 or response.cookies or connection.needs_rollback:
        raise _NotForLane
    if len(response.content) > WORTH_COMPRESSING:
        _GZIP.process_response(request, response)
    headers = _encoded(response) + _guards(request.is_secure())
    return Reply(response.status_code, headers, response.content)


@cache
def _guards(secure: bool) -> Headers:
    """The headers that the skipped middleware adds to every reply."""
    scheme = "https" if secure else "http"
    request = WSGIRequest(
        {"REQUEST_METHOD": "GET", "wsgi.input": BytesIO(), "wsgi.url_scheme": scheme}
    )
    respond: Any = _empty
    for middleware in (XFrameOptionsMiddleware, CSPMiddleware, SecurityMiddleware):
        respond = middleware(respond)
    response = respond(request)
    del response["Content-Type"]
    return _encoded(response)


def _encoded(response: HttpResponse) -> Headers:
    return [(name.encode(), value.encode("latin-1")) for name, value in response.items()]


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

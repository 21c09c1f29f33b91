"""Answers the desks' frequent requests in batches, which share one wait for the disk.

A lane calls the same views as Django does, but checks only the host and the CSRF token first. It
replies once the batch is committed, and only where a view succeeded. Anything else is rolled back
and left to Django, which then refuses, explains or logs it as it would any request.
"""

import asyncio
import logging
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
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
from django.urls import get_resolver, set_script_prefix

from ordinate.wsgi import without_prefix
from studies import sql
from studies.runs.outages import Cause, Outages, outage_behind
from studies.work.lock import sharing

logger = logging.getLogger(__name__)

LARGEST_BATCH = 32
# Less than this is sent sooner than it is compressed.
WORTH_COMPRESSING = 4000
_ROUTE = re.compile(r"/(?:order|judge)/\d+/\d+/(|draft/|articles/\w+/)")
# Not the process's own record, since Django may yet succeed where a lane has failed.
_outages = Outages()

Headers = list[tuple[bytes, bytes]]


class Reply(NamedTuple):
    status: int
    headers: Headers
    # Bytes, or a streaming response.
    body: Any


@dataclass
class _Job:
    environ: dict[str, Any]
    body: bytes
    outcome: asyncio.Future[Reply | None]
    reply: Reply | None = None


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
        path = without_prefix(environ["PATH_INFO"])
        route = _ROUTE.fullmatch(path)
        if route is None or environ["REQUEST_METHOD"] != ("GET" if route[1][:1] == "a" else "POST"):
            return None
        # A form's submit is answered with a whole desk, which would hold up its batch.
        if not route[1] and environ.get("CONTENT_TYPE") != "application/json":
            return None
        job = _Job(environ | {"PATH_INFO": path}, body, asyncio.get_running_loop().create_future())
        (self._drafts if route[1] else self._submits).waiting.put(job)
        return await job.outcome


class _Lane:
    def __init__(self) -> None:
        self.waiting: SimpleQueue[_Job] = SimpleQueue()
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
                _read([job for job in jobs if job.environ["REQUEST_METHOD"] == "GET"])
                _write([job for job in jobs if job.environ["REQUEST_METHOD"] == "POST"])
            except Exception as error:
                # The database is in trouble, so nobody should wait for it twice.
                _log(error)
                while not self.waiting.empty():
                    jobs.append(self.waiting.get())
                connection.close()
            _release([job for job in jobs if job.reply is None])


def _read(jobs: Sequence[_Job]) -> None:
    for job in jobs:
        try:
            job.reply = _reply(job)
        except _NotForLane:
            continue
        _release([job])


def _write(jobs: Sequence[_Job]) -> None:
    while jobs:
        replies: list[Reply] = []
        try:
            with sharing():
                for job in jobs:
                    replies.append(_reply(job))
        except _NotForLane:
            _write(jobs[: len(replies)])
            jobs = jobs[len(replies) + 1 :]
            continue
        for job, reply in zip(jobs, replies, strict=True):
            job.reply = reply
        _release(jobs)
        return


def _reply(job: _Job) -> Reply:
    try:
        request = WSGIRequest(job.environ | {"wsgi.input": BytesIO(job.body)})
        request.get_host()
        route = request.resolver_match = get_resolver().resolve(request.path_info)
        _CSRF.process_view(request, route.func, (), {})
        response = route.func(request, **route.kwargs)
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
    response: Any = SecurityMiddleware(CSPMiddleware(XFrameOptionsMiddleware(_empty)))(request)
    del response["Content-Type"]
    return _encoded(response)


def _encoded(response: HttpResponse) -> Headers:
    return [(name.encode(), value.encode("latin-1")) for name, value in response.items()]


def _release(jobs: Sequence[_Job]) -> None:
    def hand_over() -> None:
        for job in jobs:
            if not job.outcome.cancelled():
                job.outcome.set_result(job.reply)

    if jobs:
        jobs[0].outcome.get_loop().call_soon_threadsafe(hand_over)


def _log(error: Exception) -> None:
    consequence = "Answering a batch of desk requests one by one"
    if not (outage := outage_behind(error)):
        logger.warning("%s: %r", consequence, error)
    elif outage.cause != Cause.BUSY:
        _outages.note(outage, consequence)

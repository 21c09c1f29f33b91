"""Answers a draft, a submit or a request for articles without Django's middleware and views.

It takes only the plain case. Whatever is to be refused or explained is left to Django.
"""

import re
from collections.abc import Mapping
from contextlib import nullcontext
from functools import lru_cache
from io import BytesIO
from typing import Any, NamedTuple, NoReturn

from csp.middleware import CSPMiddleware
from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpRequest, HttpResponse
from django.middleware.clickjacking import XFrameOptionsMiddleware
from django.middleware.csrf import CsrfViewMiddleware
from django.middleware.security import SecurityMiddleware
from django.utils import translation
from django.utils.text import compress_string
from pydantic_core import from_json, to_json

from annotator.picks import AnnotatorDesk
from evaluation.judging.desk import JudgingDesk
from ordinate.wsgi import without_prefix
from studies.desk import exchanges, pages
from studies.desk.base import Desk
from studies.desk.entry import COOKIE, find_turn
from studies.desk.work import Fields
from studies.models import Assignment
from studies.people.links import digest_of_token, find_link_by_digest
from studies.sql import is_sqlite
from studies.work.handout import may_take_place
from studies.work.lock import locked

Headers = list[tuple[bytes, bytes]]

# Less than this is sent sooner than it is compressed.
WORTH_COMPRESSING = 4000
SENDERS_KEPT = 4096
_LONGEST_HEADERS = 4096
_DESKS: dict[str, Desk] = {"order": AnnotatorDesk(), "judge": JudgingDesk()}
_ROUTE = re.compile(
    r"/(?P<desk>order|judge)/(?P<person>[0-9]{1,18})/(?P<number>[0-9]{1,18})/"
    r"(?:|(?P<draft>draft/)|articles/(?P<digest>[0-9a-f]+)/)"
)
# All that `_sender` is shown of a request.
_ABOUT_SENDER = (
    *("REQUEST_METHOD", "wsgi.url_scheme", "HTTP_X_FORWARDED_PROTO", "HTTP_HOST", "HTTP_ORIGIN"),
    *("HTTP_REFERER", "HTTP_COOKIE", "HTTP_X_CSRFTOKEN"),
    *("HTTP_ACCEPT_LANGUAGE", "HTTP_ACCEPT_ENCODING"),
)


class NotPlain(Exception):
    """Django must answer this request."""


class Reply(NamedTuple):
    status: int
    headers: Headers
    # Bytes, or a streaming response.
    body: Any


class Sender(NamedTuple):
    link: str
    language: str
    takes_gzip: bool
    # What the middleware adds to every reply.
    guards: Headers


class DeskRequest(NamedTuple):
    route: re.Match[str]
    about_sender: tuple[str | None, ...]
    body: bytes

    @property
    def writes(self) -> bool:
        return not self.route["digest"]

    @property
    def is_submit(self) -> bool:
        return self.writes and not self.route["draft"]


def desk_request(environ: Mapping[str, Any], body: bytes) -> DeskRequest | None:
    """None unless it is one of the three, as today's page sends it."""
    route = _ROUTE.fullmatch(without_prefix(environ["PATH_INFO"]))
    if not route or environ["QUERY_STRING"]:
        return None
    kind = (environ["REQUEST_METHOD"], environ.get("CONTENT_TYPE"))
    if kind != (("GET", None) if route["digest"] else ("POST", "application/json")):
        return None
    return DeskRequest(route, tuple(map(environ.get, _ABOUT_SENDER)), body)


def answer(request: DeskRequest) -> Reply:
    """One that writes needs a transaction, which the caller must give up on any exception."""
    if sum(map(len, filter(None, request.about_sender))) > _LONGEST_HEADERS:
        raise NotPlain
    sender = _sender(request.about_sender)
    if not request.is_submit:
        return _answer(request, sender, None)
    # The study's lock comes before the turn's, and what it guards is read only once it is held.
    with locked(study := _study_of(sender.link)):
        return _answer(request, sender, study)


def _answer(request: DeskRequest, sender: Sender, locked_study: int | None) -> Reply:
    route = request.route
    desk = _DESKS[route["desk"]]
    place = (int(route["person"]), desk.role, int(route["number"]))
    turn = find_turn(sender.link, *place, lock=request.writes, to_hand_out=request.is_submit)
    if turn is None or locked_study not in (None, turn.participant.study_id):
        raise NotPlain
    if sender.language != translation.get_language():
        translation.activate(sender.language)
    if not request.writes:
        return _articles(desk, turn, route["digest"], sender)
    exchanges.check_may_send(turn.participant)
    if not isinstance(sent := from_json(request.body), dict):
        raise NotPlain
    return _saved((_submit if request.is_submit else _draft)(desk, turn, sent), sender)


def _articles(desk: Desk, turn: Assignment, digest: str, sender: Sender) -> Reply:
    articles = exchanges.articles_for(desk, turn)
    if articles is None or articles.digest != digest:
        raise NotPlain
    headers, content = articles.as_sent(gzipped=sender.takes_gzip)
    return Reply(200, _encoded(headers) + sender.guards, content)


def _draft(desk: Desk, turn: Assignment, sent: Fields) -> dict[str, Any]:
    takes_place = may_take_place(turn)
    # The turn's lock is held already, so it is too late for the study's, where they are two.
    if takes_place and not is_sqlite():
        raise NotPlain
    with locked(turn.participant.study_id) if takes_place else nullcontext():
        reply = exchanges.take_draft(desk, turn, sent)
    if reply is None:
        raise NotPlain
    return reply


def _submit(desk: Desk, turn: Assignment, sent: Fields) -> dict[str, Any]:
    if "frame" not in sent:
        raise NotPlain
    exchanges.take_answer(desk, turn, sent)
    handed = exchanges.following(desk, turn)
    return pages.change_from(str(sent["frame"]), desk, pages.desk_context(desk, handed))


def _saved(reply: dict[str, Any], sender: Sender) -> Reply:
    headers, content = _SAVED + sender.guards, to_json(reply)
    if sender.takes_gzip and len(content) > WORTH_COMPRESSING:
        return Reply(200, [*headers, (b"Content-Encoding", b"gzip")], compress_string(content))
    return Reply(200, headers, content)


@lru_cache(SENDERS_KEPT)
def _study_of(link: str) -> int:
    """It says which lock to take, and opens nothing: the link may have been revoked since."""
    if found := find_link_by_digest(link):
        return found.participant.study_id
    raise NotPlain


@lru_cache(SENDERS_KEPT)
def _sender(about: tuple[str | None, ...]) -> Sender:
    """Django's checks of the host and against CSRF. A page sends the same headers every time."""
    sent = {
        name: value for name, value in zip(_ABOUT_SENDER, about, strict=True) if value is not None
    }
    request = WSGIRequest(sent | {"wsgi.input": BytesIO()})
    request.get_host()
    _QuietCsrf(_empty).process_view(request, _empty, (), {})
    return Sender(
        digest_of_token(request.COOKIES.get(COOKIE, "")),
        translation.get_language_from_request(request),
        "gzip" in request.headers.get("Accept-Encoding", ""),
        _guards(request),
    )


class _QuietCsrf(CsrfViewMiddleware):
    def _reject(self, request: HttpRequest, reason: str) -> NoReturn:
        raise NotPlain


def _guards(request: HttpRequest) -> Headers:
    respond: Any = _empty
    for middleware in (XFrameOptionsMiddleware, CSPMiddleware, SecurityMiddleware):
        respond = middleware(respond)
    response = respond(request)
    del response["Content-Type"]
    return _encoded(response.headers)


def _empty(request: Any) -> HttpResponse:
    return HttpResponse()


def _encoded(headers: Mapping[str, str]) -> Headers:
    return [(name.encode(), value.encode("latin-1")) for name, value in headers.items()]


_SAVED = _encoded(
    exchanges.SAVED | {"Content-Type": "application/json", "Cache-Control": exchanges.NEVER_CACHED}
)

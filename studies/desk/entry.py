"""How a participant gets in and is recognised.

A personal link leaves its token in a cookie whose path is that person's desk. So the address bar
holds no secret, and several people's desks can be open in one browser.
"""

from datetime import timedelta

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from studies.desk.language import speak_to_participant
from studies.desk.parting import gone_reply
from studies.models import Assignment, Link, Participant
from studies.people.links import DEMO_MARK, demo_visitor_key, find_link
from studies.sql import Select

COOKIE = "ordinate_link"
# In a desk's query, it says that whoever followed the link may be a mail scanner.
ARRIVED = "arrived"

_AROUND_A_TURN = ("participant", "participant__study", "task", "task__topic", "task__pool")
# Each column costs a microsecond or two, and these are read several times for every answer.
_FOR_WORK = {
    "participant": "study open_link consent_digest declined screened_out excluded",
    "study": "status language consent reservation_minutes",
    "task": "offered version",
    "topic": "purpose digest version",
    "pool": "is_open",
}
_FOR_HANDING_OUT = _FOR_WORK | {
    "participant": f"{_FOR_WORK['participant']} introduced",
    "study": f"{_FOR_WORK['study']} slug title fiction simulated seed topics_per_person repeats "
    "introduction require_sources fewest_picks most_picks ordering_instructions "
    "judging_instructions grade_definitions questionnaire created",
}
_BARE_TURNS = Select(Assignment, *_AROUND_A_TURN, only=_FOR_WORK)
_WHOLE_TURNS = Select(Assignment, *_AROUND_A_TURN, only=_FOR_HANDING_OUT)
_OPENED_BY_LINK = """assignment.id = %s AND assignment.participant_id = %s AND assignment.role = %s
    AND NOT assignment.ahead AND EXISTS (
        SELECT 1 FROM studies_link link WHERE link.digest = %s AND link.revoked IS NULL
        AND link.participant_id = assignment.participant_id AND link.role = assignment.role
    )"""


@login_not_required
@never_cache
@require_safe
@speak_to_participant
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(token)
    if link is None:
        gone = gone_reply(request, token)
        return gone or render(request, "studies/desk/bad_link.html", status=404)
    return enter(link, token, unasked=not _is_demo_visitor(link))


def _is_demo_visitor(link: Link) -> bool:
    """Their link is printed in a terminal, and never mailed."""
    person = link.participant
    return DEMO_MARK in person.study.extra and person.key == demo_visitor_key(link.role)


def enter(link: Link, token: str, *, unasked: bool = False) -> HttpResponse:
    """`unasked` is for a request that no button sent, which must then reserve nothing."""
    desk = desk_path(link)
    response = redirect(f"{desk}?{ARRIVED}" if unasked else desk)
    remember(response, COOKIE, token, path=desk)
    return response


def desk_path(link: Link) -> str:
    return reverse(f"{link.role}:desk", args=[link.participant_id])


def remember(response: HttpResponse, cookie: str, token: str, *, path: str) -> None:
    response.set_cookie(
        cookie,
        token,
        max_age=timedelta(days=30),
        path=path,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )


def recognise(request: HttpRequest, *, participant_id: int, role: str) -> Participant | None:
    link = find_link(request.COOKIES.get(COOKIE, ""))
    if link and (link.participant_id, link.role) == (participant_id, role):
        return link.participant
    return None


def find_turn(
    link_digest: str, person: int, role: str, number: int, *, lock: bool, to_hand_out: bool
) -> Assignment | None:
    """`recognise` and `own_assignment` in one statement."""
    turns = _WHOLE_TURNS if to_hand_out else _BARE_TURNS
    found = turns.where(_OPENED_BY_LINK, number, person, role, link_digest, lock=lock)
    return found[0] if found else None

"""Builds the pages that participants see.

A desk is loaded once. Its *frame* is all that stays from one topic to the next, and a page that
holds the right frame is sent only the facts to fill it with.
"""

import hashlib
from collections import Counter
from functools import cache
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.urls import get_script_prefix, reverse
from django.utils.translation import get_language
from django.utils.translation import gettext_lazy as _

from studies.corpus.questionnaire import AFTER, BEFORE
from studies.desk.answers import (
    can_revise,
    changes_in,
    current_work,
    has_feedback,
    must_open_sources,
    stamp_now,
)
from studies.desk.base import Desk
from studies.desk.sheet import Script
from studies.desk.work import LONGEST_COMMENT, version_of
from studies.models import Assignment, OpenLink, Participant, Study, Topic
from studies.people.admission import needs_welcome
from studies.people.questionnaire import is_due
from studies.work.agenda import Agenda, Standing, is_open_to
from studies.work.handout import Handed, assignments_of

REASONS = {
    "broken-text": _("The text is broken or garbled"),
    "unrelated": _("The sentences do not belong together"),
    "not-understood": _("I do not understand the language or the subject"),
    "upsetting": _("The content is upsetting"),
    "other": _("Something else"),
}


# All that a desk's page is made of, under ASSETS_DIR.
_PAGE_FILES = (
    "static/css/desk/*",
    "static/css/picking/*",
    "static/js/base/*",
    "static/js/desk/*",
    "static/js/judging/*",
    "static/js/ordering/*",
    "static/js/picking/*",
    "templates/annotator/*",
    "templates/*/desk/*",
)


def desk_context(desk: Desk, handed: Handed) -> dict[str, Any]:
    """`inner` names the template of the desk itself."""
    assignment, agenda = handed
    context = _agenda_context(agenda, assignment)
    if assignment is None:
        return context | _ending(agenda) | {"inner": "studies/desk/finished.html"}
    if has_feedback(assignment):
        return context | {
            "inner": "studies/desk/feedback.html",
            "topic": assignment.task.topic,
            "comparison": desk.comparison(assignment),
            "url": f"{context['home']}{assignment.pk}/",
        }
    return context | _task_context(desk, assignment, context["home"])


def trial_context(
    desk: Desk, assignment: Assignment, home: str, standing: Standing
) -> dict[str, Any]:
    """For a turn that is not stored, and so has no shelf and no address for its articles."""
    context = _study_context(assignment.participant.study, home, standing)
    context["connection"]["shelf"] = ""
    context |= _task_context(desk, assignment, home) | {"inline": True}
    context["state"]["articles"] = None
    return context


def whole_page(request: HttpRequest, desk: Desk, context: dict[str, Any]) -> HttpResponse:
    return render(request, desk.page_template, context)


def desk_alone(context: dict[str, Any]) -> str:
    return render_to_string(context["inner"], context)


def for_old_page(context: dict[str, Any], headers: dict[str, str]) -> HttpResponse:
    """A page of release 1.0.0 swaps in the whole desk, or leaves if its scripts cannot run it."""
    response = HttpResponse(desk_alone(context | {"inline": True}), headers=headers)
    if context.get("needs_new_scripts"):
        response["HX-Redirect"] = context["home"]
    return response


def change_from(frame: str, desk: Desk, context: dict[str, Any]) -> dict[str, Any]:
    """The least that brings a page with this frame up to date: facts, `html`, or where to `go`."""
    state = context.get("state")
    if state and state["frame"] == frame:
        standing = context["standing"]
        return desk.facts(context) | {
            "state": state,
            "title": context["topic"].title or str(context["study"]),
            "standing": {"done": standing.done, "total": standing.total},
        }
    if frame.startswith(_edition()):
        return {"html": desk_alone(context)}
    # Feedback has an address of its own, or it would be passed by.
    return {"go": context["url" if "comparison" in context else "home"]}


def home_of(participant: Participant, role: str) -> str:
    return f"{_desks_path(role, get_script_prefix())}{participant.pk}/"


@cache
def _desks_path(role: str, script_prefix: str) -> str:
    return reverse(f"{role}:desk", args=[0]).removesuffix("0/")


def _edition() -> str:
    """The start of a frame's name. A page of another edition has other scripts or phrases."""
    return f"{_release()}.{get_language()}."


@cache
def _release() -> str:
    paths = sorted(path for pattern in _PAGE_FILES for path in settings.ASSETS_DIR.glob(pattern))
    return _digest([path.read_bytes() for path in paths if path.is_file()])


def _frame_name(study: Study, context: dict[str, Any]) -> str:
    parts = [context[key] for key in ("variant", "instructions", "revising", "must_open_sources")]
    shows = (context["articles"] is not None, context["topic"].purpose == Topic.Purpose.PRACTICE)
    return _edition() + _digest((parts, shows, study.language, study.fiction, study.simulated))


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]


def _ending(agenda: Agenda) -> dict[str, Any]:
    """Why there is no work, and the way back to a recruiting platform."""
    participant, role, study = agenda.participant, agenda.role, agenda.study
    waits = study.status == Study.Status.PAUSED and not participant.open_link_id
    if waits or study.status == Study.Status.DRAFT:
        return {"outcome": "not-open"}
    if is_open_to(participant) and (needs_welcome(participant) or is_due(participant, BEFORE)):
        return {"outcome": "welcome"}
    link = participant.open_link_id and study.open_links.filter(role=role).first()
    exits = link or OpenLink()
    if agenda.main_done:
        asks = is_due(participant, AFTER) and not participant.declined
        return {"outcome": "done", "exit_url": exits.completion_url, "last_questions": asks}
    is_open = is_open_to(participant) and study.pools.filter(role=role, is_open=True).exists()
    return {"outcome": "full" if is_open else "not-open", "exit_url": exits.full_url}


def answers_page(request: HttpRequest, desk: Desk, participant: Participant) -> HttpResponse:
    rows: list[dict[str, Any]] = [
        {
            "assignment": assignment,
            "can_open": can_revise(assignment),
            "feedback": has_feedback(assignment),
            "changed": assignment.revision
            and assignment.draft
            and changes_in(desk, assignment, assignment.draft),
        }
        # A repeat only measures consistency. The topic's row is that of the answer that counts.
        for assignment in assignments_of(participant, desk.role).filter(repeat=False).order_by("id")
        if assignment.state != Assignment.State.LAPSED or assignment.draft_stamp
    ]
    titles: Counter[str] = Counter()
    for row in rows:
        # A topic may be in two rounds, and two topics may share a title.
        titles[title := row["assignment"].task.topic.title] += 1
        row["nth"] = titles[title] if title else 1
    context = _agenda_context(Agenda(participant, desk.role), None)
    context |= {"inner": "studies/desk/answers.html", "rows": rows}
    return render(request, desk.page_template, context)


def _agenda_context(agenda: Agenda, current: Assignment | None) -> dict[str, Any]:
    home = home_of(agenda.participant, agenda.role)
    return _study_context(agenda.study, home, agenda.standing(current))


def _study_context(study: Study, home: str, standing: Standing) -> dict[str, Any]:
    return {
        "study": study,
        "script": Script(study.language),
        "home": home,
        "standing": standing,
        "languages": settings.LANGUAGES,
        "connection": {
            "home": home,
            # Another installation at the same address has the same numbers in its paths.
            "shelf": f"ordinate:{study.created.timestamp()}:",
            "csrfCookie": settings.CSRF_COOKIE_NAME,
        },
    }


def _task_context(desk: Desk, assignment: Assignment, home: str) -> dict[str, Any]:
    work = current_work(desk, assignment) | version_of(assignment.task.shown_topic)
    url = f"{home}{assignment.pk}/"
    context: dict[str, Any] = desk.context(assignment, work) | {
        "inner": desk.task_template,
        "revising": bool(assignment.revision),
        "topic": assignment.task.topic,
        "must_open_sources": must_open_sources(assignment),
        "reasons": REASONS,
        "longest_comment": LONGEST_COMMENT,
    }
    articles = context["articles"]
    context["state"] = {
        "url": url,
        "work": work,
        "stamp": assignment.draft_stamp,
        "now": stamp_now(),
        "answered": bool(assignment.revision),
        "submitted": desk.answered(assignment) if assignment.revision else None,
        "frame": _frame_name(assignment.participant.study, context),
        "articles": articles and f"{url}articles/{articles.digest}/",
    }
    return context

"""Builds the pages that participants see."""

from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from studies.desk.answers import can_revise, current_work, must_open_sources, stamp_now
from studies.desk.base import Desk
from studies.desk.sheet import Script, sheet_of, sources_html
from studies.desk.work import LONGEST_COMMENT
from studies.handout import assignments_of, standing
from studies.models import Assignment, Participant

REASONS = {
    "broken-text": _("The text is broken or garbled"),
    "unrelated": _("The sentences do not belong together"),
    "not-understood": _("I do not understand the language or the subject"),
    "upsetting": _("The content is upsetting"),
    "other": _("Something else"),
}


def desk_page(
    request: HttpRequest,
    desk: Desk,
    participant: Participant,
    assignment: Assignment | None,
    *,
    fragment: bool = False,
) -> HttpResponse:
    context = _frame(desk, participant, assignment)
    if assignment:
        template = desk.task_template
        context |= _task(desk, assignment, context["home"], context["script"])
    else:
        template = "studies/desk/finished.html"
        context["is_open"] = participant.study.pools.filter(role=desk.role, is_open=True).exists()
    if fragment:
        return render(request, template, context)
    return render(request, desk.page_template, context | {"inner": template})


def answers_page(request: HttpRequest, desk: Desk, participant: Participant) -> HttpResponse:
    rows = [
        {"assignment": assignment, "can_open": can_revise(assignment)}
        for assignment in assignments_of(participant, desk.role).order_by("id")
        if assignment.state != Assignment.State.LAPSED or assignment.draft_stamp
    ]
    context = _frame(desk, participant, None) | {"inner": "studies/desk/answers.html", "rows": rows}
    return render(request, desk.page_template, context)


def _frame(desk: Desk, participant: Participant, current: Assignment | None) -> dict[str, Any]:
    study = participant.study
    home = reverse(f"{desk.role}:desk", args=[participant.pk])
    return {
        "study": study,
        "script": Script(study.language),
        "home": home,
        "standing": standing(participant, desk.role, current),
        "languages": settings.LANGUAGES,
        "connection": {
            "home": home,
            # Another installation at the same address has the same numbers in its paths.
            "shelf": f"ordinate:{study.created.timestamp()}:",
            "csrfCookie": settings.CSRF_COOKIE_NAME,
        },
    }


def _task(desk: Desk, assignment: Assignment, home: str, script: Script) -> dict[str, Any]:
    work = current_work(desk, assignment)
    topic = assignment.task.topic
    url = f"{home}{assignment.pk}/"
    return desk.context(assignment, work) | {
        "assignment": assignment,
        "topic": topic,
        "url": url,
        "sources": sources_html(sheet_of(topic), script),
        "must_open_sources": must_open_sources(assignment),
        "reasons": REASONS,
        "longest_comment": LONGEST_COMMENT,
        "state": {
            "url": url,
            "work": work,
            "stamp": assignment.draft_stamp,
            "now": stamp_now(),
            "answered": bool(assignment.revision),
        },
    }

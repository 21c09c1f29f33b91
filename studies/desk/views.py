"""The routes of a desk. Each view is called with the desk and the recognised participant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import ObjectDoesNotExist
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, path, reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from studies.corpus import InputError
from studies.corpus.criteria import as_number
from studies.desk import answers, exchanges, pages
from studies.desk.base import Desk
from studies.desk.entry import ARRIVED, COOKIE, recognise
from studies.desk.exchanges import NEVER_CACHED, SAVED
from studies.desk.language import speak_to_participant
from studies.desk.late_work import void_reply
from studies.desk.parting import decline_form, gone_reply
from studies.desk.questionnaire import detour, questionnaire
from studies.desk.work import (
    Fields,
    clean_seconds,
    clean_text,
    fields_of,
    malformed,
)
from studies.models import Assignment, Note, Participant
from studies.people.admission import needs_welcome, welcome
from studies.people.consent import (
    needs_consent,
    showed_current_text,
)
from studies.runs.outages import outage_behind
from studies.work.agenda import Agenda, is_open_to
from studies.work.handout import Handed, hand_out, look, may_take_place, own_assignment
from studies.work.lock import locked, writing

View = Callable[..., HttpResponse]


def desk_urls(desk: Desk) -> list[URLPattern]:
    routes: list[tuple[str, str, View]] = [
        ("", "desk", next_task),
        ("welcome/", "welcome", consent),
        ("questions/<slug:when>/", "questionnaire", questionnaire),
        ("answers/", "answers", answer_list),
        ("<int:number>/", "task", task),
        ("<int:number>/draft/", "draft", draft),
        ("<int:number>/note/", "note", note),
        ("<int:number>/articles/<slug:digest>/", "articles", articles),
    ]
    return [
        path(f"<int:person>/{route}", for_participant(desk, view), name=name)
        for route, name, view in routes
    ]


def for_participant(desk: Desk, view: View) -> View:
    @login_not_required
    @_unstored
    @speak_to_participant
    @wraps(view)
    def guarded(request: HttpRequest, person: int, **arguments: Any) -> HttpResponse:
        participant = recognise(request, participant_id=person, role=desk.role)
        sends_work = request.method == "POST" and "number" in arguments
        if participant is None:
            gone = _gone(request, desk, person, sends_work)
            return gone or render(request, "studies/desk/signed_out.html", status=403)
        try:
            if sends_work:
                exchanges.check_may_send(participant)
            try:
                response = view(request, desk, participant, **arguments)
            except (Http404, ObjectDoesNotExist):
                if late := void_reply(request, participant, desk.role, arguments.get("number", 0)):
                    return late
                raise
        except Exception as error:
            if outage_behind(error):
                raise
            # They may have withdrawn, or the study been deleted, since they were recognised.
            if gone := _gone(request, desk, person, sends_work):
                return gone
            if isinstance(error, InputError):
                return JsonResponse({"error": str(error)}, status=422)
            raise
        if sends_work or view is articles:
            return response
        # A page that was built meanwhile would say that there is no work.
        return _gone(request, desk, person, False) or response

    return guarded


def _unstored(view: View) -> View:
    """`never_cache`, but for a reply that says itself how long it may be kept."""

    @wraps(view)
    def marked(request: HttpRequest, **arguments: Any) -> HttpResponse:
        response = view(request, **arguments)
        response.setdefault("Cache-Control", NEVER_CACHED)
        return response

    return marked


def _gone(request: HttpRequest, desk: Desk, person: int, sends_work: bool) -> HttpResponse | None:
    token, home = request.COOKIES.get(COOKIE, ""), reverse(f"{desk.role}:desk", args=[person])
    return gone_reply(request, token, home=home, to_script=sends_work)


@require_safe
@ensure_csrf_cookie
def next_task(request: HttpRequest, desk: Desk, participant: Participant) -> HttpResponse:
    if elsewhere := detour(request, desk, participant):
        return elsewhere
    if is_open_to(participant) and needs_welcome(participant):
        return _welcome_page(request, desk, participant)
    handed: Handed | None
    if request.method == "HEAD" or ARRIVED in request.GET:
        handed = look(participant=participant, role=desk.role)
    else:
        handed = hand_out(participant=participant, role=desk.role, start=desk.start)
    if handed is None:
        return _start_page(request, desk, participant)
    return pages.whole_page(request, desk, pages.desk_context(desk, handed))


def _start_page(request: HttpRequest, desk: Desk, participant: Participant) -> HttpResponse:
    """It links to nothing that reserves, since scanners may follow links but press no buttons."""
    context = {
        "study": participant.study,
        "action": reverse(f"{desk.role}:welcome", args=[participant.pk]),
        "role": desk.role,
        "at_work": participant.assignments.filter(role=desk.role, ahead=False).exists(),
    }
    return render(request, "studies/desk/start.html", context)


@require_POST
def consent(request: HttpRequest, desk: Desk, participant: Participant) -> HttpResponse:
    study, reply = participant.study, request.POST.get("consent")
    if reply == "no":
        return decline_form(request, participant, desk.role)
    if reply is None and not needs_welcome(participant):
        return redirect(f"{desk.role}:desk", participant.pk)
    if study.consent and not (reply == "yes" and showed_current_text(study, request.POST)):
        return _welcome_page(request, desk, participant, changed=True)
    welcome(participant=participant)
    return redirect(f"{desk.role}:desk", participant.pk)


def _welcome_page(
    request: HttpRequest, desk: Desk, participant: Participant, *, changed: bool = False
) -> HttpResponse:
    asked_before = participant.consented and not participant.declined
    context = {
        "study": participant.study,
        "action": reverse(f"{desk.role}:welcome", args=[participant.pk]),
        "home": reverse(f"{desk.role}:desk", args=[participant.pk]),
        "role": desk.role,
        "changed": changed or (asked_before and needs_consent(participant)),
        "at_work": participant.assignments.filter(ahead=False).exists(),
    }
    return render(request, "studies/desk/welcome.html", context)


@require_safe
@ensure_csrf_cookie
def answer_list(request: HttpRequest, desk: Desk, participant: Participant) -> HttpResponse:
    return pages.answers_page(request, desk, participant)


@require_http_methods(["GET", "HEAD", "POST"])
def task(request: HttpRequest, desk: Desk, participant: Participant, number: int) -> HttpResponse:
    if request.method == "POST":
        return _submit(request, desk, participant, number)
    assignment = _own(desk, participant, number)
    if is_open_to(participant) and needs_consent(participant):
        return redirect(f"{desk.role}:desk", participant.pk)
    if not (exchanges.can_work_on(assignment) or answers.has_feedback(assignment)):
        return redirect(f"{desk.role}:answers", participant.pk)
    handed = Handed(assignment, Agenda(participant, desk.role))
    return pages.whole_page(request, desk, pages.desk_context(desk, handed))


@require_safe
def articles(
    request: HttpRequest, desk: Desk, participant: Participant, number: int, digest: str
) -> HttpResponse:
    shown = exchanges.articles_for(desk, _own(desk, participant, number))
    if shown is None:
        return HttpResponse(status=404)
    if shown.digest != digest:
        # As after a correction. The page then loads afresh.
        return HttpResponse(status=409)
    headers, content = shown.as_sent(gzipped="gzip" in request.headers.get("Accept-Encoding", ""))
    return HttpResponse(content, headers=headers)


def _submit(
    request: HttpRequest, desk: Desk, participant: Participant, number: int
) -> HttpResponse:
    sent = fields_of(request)

    def store() -> Assignment:
        assignment = _own(desk, participant, number, lock=True)
        exchanges.take_answer(desk, assignment, sent)
        return assignment

    return _move_on(request, desk, participant, sent, store)


@require_POST
def draft(request: HttpRequest, desk: Desk, participant: Participant, number: int) -> HttpResponse:
    sent = fields_of(request)
    with _turn_for_draft(desk, participant, number) as assignment:
        reply = exchanges.take_draft(desk, assignment, sent)
    return HttpResponse(status=409) if reply is None else JsonResponse(reply, headers=SAVED)


@require_POST
def note(request: HttpRequest, desk: Desk, participant: Participant, number: int) -> HttpResponse:
    assignment, sent = _own(desk, participant, number), fields_of(request)
    kind, reason = str(sent.get("kind")), str(sent.get("reason"))
    text = clean_text(sent.get("text", ""), "text").strip()
    if kind not in Note.Kind.values:
        raise malformed("kind")
    if kind == Note.Kind.SKIP:
        # No answer will carry the comment. The page sends it, as its last draft may be late.
        comment = sent.get("comment", (assignment.draft or {}).get("comment", ""))
        parts = dict.fromkeys((text, clean_text(comment, "comment").strip()))
        text = "\n\n".join(part for part in parts if part)
    if reason not in pages.REASONS:
        raise InputError(_("Choose a reason."))
    if reason == "other" and not text:
        raise InputError(_("Say in a few words what is wrong."))

    def store() -> Assignment:
        answers.add_note(assignment=assignment, kind=kind, reason=reason, text=text)
        return assignment

    if kind == Note.Kind.SKIP:
        if "seconds" in sent:
            seconds = clean_seconds(as_number(str(sent["seconds"])))
            answers.keep_time(desk=desk, assignment=assignment, seconds=seconds)
        return _move_on(request, desk, participant, sent, store)
    store()
    return HttpResponse(status=204, headers=SAVED)


def _own(desk: Desk, participant: Participant, number: int, *, lock: bool = False) -> Assignment:
    if assignment := own_assignment(participant, desk.role, number, lock=lock):
        return assignment
    raise Http404


@contextmanager
def _turn_for_draft(desk: Desk, participant: Participant, number: int) -> Iterator[Assignment]:
    with writing():
        assignment = _own(desk, participant, number, lock=True)
        if not may_take_place(assignment):
            yield assignment
            return
    # Afresh, since all else takes the study's lock before a turn's.
    with locked(participant.study_id):
        yield _own(desk, participant, number, lock=True)


def _move_on(
    request: HttpRequest,
    desk: Desk,
    participant: Participant,
    sent: Fields,
    store: Callable[[], Assignment],
) -> HttpResponse:
    """The desk gets its next task in the same response. Work sent from elsewhere needs none."""
    # A page of release 1.0.0 names no frame, and swaps in the whole desk.
    at_desk = "frame" in sent or request.META.get("HTTP_HX_REQUEST") == "true"
    ended = None
    try:
        # One transaction, so that the disk is waited for once.
        with locked(participant.study_id):
            ended = store()
            handed = exchanges.following(desk, ended) if at_desk else None
    except Exception:
        # A fault in handing out must not cost the answer that was rolled back with it.
        if ended and at_desk:
            with locked(participant.study_id):
                store()
        raise
    if handed is None:
        return HttpResponse(status=204, headers=SAVED)
    context = pages.desk_context(desk, handed)
    if "frame" in sent:
        return JsonResponse(pages.change_from(str(sent["frame"]), desk, context), headers=SAVED)
    return pages.for_old_page(context, SAVED)

"""Lets a researcher try either desk. Everything here is unsaved, and nothing sent is stored."""

from django.contrib import messages
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods
from django_htmx.http import HttpResponseClientRedirect

from annotator.picks import AnnotatorDesk
from evaluation.judging.desk import JudgingDesk
from evaluation.judging.desk.preview import PREVIEW, StandInDesk, sample_topics, stand_in_task
from studies.corpus import InputError
from studies.desk import pages
from studies.desk.base import Desk
from studies.desk.exchanges import SAVED
from studies.desk.work import fields_of
from studies.models import Assignment, Participant, Role, Study, Task
from studies.people.access import study_view
from studies.work.agenda import Standing

DESKS: dict[str, Desk] = {"order": AnnotatorDesk(), "judge": JudgingDesk()}
NOTHING_YET: dict[str, str] = {
    Role.ANNOTATOR: "No topic has two extracts to order, or articles to pick from, yet.",
    Role.JUDGE: "No topic has texts to judge, or two extracts to order, yet.",
}


@require_http_methods(["GET", "HEAD", "POST"])
@ensure_csrf_cookie
@study_view
def trial(
    request: HttpRequest, study: Study, name: str, number: int = 0, action: str = ""
) -> HttpResponse:
    """`number` counts the topics done. `action` is the desk's "draft" or "note"."""
    if name not in (*DESKS, PREVIEW) or action not in ("", "draft", "note"):
        raise Http404
    try:
        sent = fields_of(request)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=422)
    if request.method == "POST":
        if action and sent.get("kind") != "skip":
            return JsonResponse({"answered": False}, headers=SAVED)
        if name == PREVIEW:
            return JsonResponse({"error": "This is a preview, so nothing is stored."}, status=422)
        number += 1
    if name == PREVIEW:
        return redirect("new-round", study.slug)
    desk, overview = DESKS[name], reverse("study", args=[study.slug])
    tasks = _newest_tasks(study, desk.role)
    topics = list(tasks.order_by("id").values_list("topic", flat=True))
    if not topics and desk.role == Role.JUDGE:
        desk, topics = StandInDesk(), sample_topics(study)
    if number >= len(topics):
        over = "The trial is over, and nothing was stored."
        messages.info(request, over if topics else NOTHING_YET[desk.role])
        if "frame" in sent:
            return JsonResponse({"go": overview}, headers=SAVED)
        return (
            HttpResponseClientRedirect(overview) if request.method == "POST" else redirect(overview)
        )

    home = reverse("trial", args=[study.slug, name])
    topic = study.topics.get(pk=topics[number])
    assignment = Assignment(
        pk=number,
        task=tasks.filter(topic=topic).first() or stand_in_task(topic),
        participant=Participant(pk=0, study=study),
        role=desk.role,
    )
    assignment.start = desk.start(assignment)
    context = pages.trial_context(desk, assignment, home, Standing(number, len(topics)))
    context["trial"] = overview
    if request.method != "POST":
        return pages.whole_page(request, desk, context)
    if "frame" in sent:
        return JsonResponse({"html": pages.desk_alone(context)}, headers=SAVED)
    return pages.for_old_page(context, SAVED)


def _newest_tasks(study: Study, role: str) -> QuerySet[Task]:
    """Those of the newest pool in this role that offers any."""
    offered = Task.objects.filter(
        pool__study=study, pool__role=role, offered=True, topic__withdrawn=""
    )
    newest = offered.order_by("pool").last()
    return offered.filter(pool=newest.pool_id) if newest else offered

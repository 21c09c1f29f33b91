"""Makes a topic a practice topic or an attention check."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods

from ordinate.topic_edits import set_purpose, topic_text, why_fixed
from ordinate.views.topic import arrangement, whole_number
from studies.access import study_view
from studies.corpus import InputError
from studies.models import Study, Topic


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def purpose(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    """The form is on the topic's page. This one shows it again after a refusal."""
    topic = get_object_or_404(study.topics, pk=pk)
    if request.method != "POST":
        return redirect("topic", study.slug, pk)
    chosen = request.POST.get("purpose", topic.purpose)
    feedback = request.POST.get("feedback", "").replace("\r\n", "\n").strip()
    typed = {
        name.removeprefix("place:"): request.POST.get(name, "")
        for name in request.POST
        if name.startswith("place:")
    }
    try:
        set_purpose(
            topic=topic,
            purpose=chosen,
            reference=_order(typed) if typed and chosen != Topic.Purpose.MAIN else topic.reference,
            feedback=feedback,
            digest=request.POST.get("digest", ""),
        )
    except InputError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, "The topic's purpose is saved.")
        return redirect("topic", study.slug, pk)
    context = {
        "study": study,
        "topic": topic,
        "fixed": why_fixed(topic),
        "purpose": chosen,
        "feedback": feedback,
        "arrangement": [(e, typed.get(e.id, place)) for e, place in arrangement(topic_text(topic))],
    }
    return render(request, "ordinate/topic/purpose_page.html", context)


def _order(typed: dict[str, str]) -> list[str]:
    by_place: dict[int, str] = {}
    for extract, text in typed.items():
        place = whole_number(text)
        if place in by_place:
            raise InputError(f"Two extracts have the number {place}. Give each its own.")
        by_place[place] = extract
    return [by_place[place] for place in sorted(by_place)]

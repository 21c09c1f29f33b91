"""A study's home page: what to do next, and how far the work has come."""

import hashlib
from collections.abc import Sequence
from typing import NamedTuple

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from evaluation.models import Grade
from evaluation.round_status import RoundStatus, round_statuses
from studies.access import study_view
from studies.coverage import Coverage, coverage_by_pool
from studies.models import Answer, Link, Pool, Role, Study
from studies.polling import render_live
from studies.records import ordering_pool


class Step(NamedTuple):
    sentence: str
    button: str
    url: str


@require_safe
@study_view
def overview(request: HttpRequest, study: Study) -> HttpResponse:
    pool = ordering_pool(study)
    ordering = coverage_by_pool(study, pool=pool)[pool.pk]
    rounds = round_statuses(study)
    grades = Grade.objects.filter(Answer.CURRENT, assignment__participant__study=study)
    context = {
        "pool": pool,
        "ordering": ordering,
        "rounds": rounds,
        "step": _next_step(study, pool, ordering, rounds),
        "counts": {
            "Topics": study.topics.count(),
            "People": study.participants.count(),
            "Orderings": ordering.answers,
            "Grades": grades.count(),
        },
    }
    # Reservations and settings change in place, so the stamp is taken from what is shown.
    shown = [context, pool.is_open, [status.state for status in rounds]]
    stamp = hashlib.sha256(repr(shown).encode()).hexdigest()[:16]
    return render_live(
        request, "ordinate/overview.html", study=study, stamp=stamp, context=lambda: context
    )


def _next_step(study: Study, pool: Pool, ordering: Coverage, rounds: Sequence[RoundStatus]) -> Step:
    """The furthest stage that the study has reached decides."""

    def url(name: str, *arguments: int) -> str:
        return reverse(name, args=[study.slug, *arguments])

    links = Link.objects.filter(participant__study=study, revoked=None)
    linked = set(links.values_list("role", flat=True).distinct())
    newest = {status.state: url("round", status.round.pk) for status in reversed(rounds)}
    collecting = pool.is_open and not ordering.complete

    if rounds and rounds[0].state == "failed":
        return Step("The latest round could not be prepared.", "See why", newest["failed"])
    if "preparing" in newest:
        return Step("A round's texts are being prepared.", "See the round", newest["preparing"])
    if "open" in newest and Role.JUDGE not in linked:
        sentence = "A round is open, but no judge has a link yet."
        return Step(sentence, "Add judges", url("people") + "?role=judge#add")
    if "open" in newest:
        sentence = "Judging is under way, and the results follow each grade."
        return Step(sentence, "See the round", newest["open"])
    if any(status.coverage.answers for status in rounds):
        sentence = "The grades are in, so the report is ready."
        return Step(sentence, "Get the report", url("study") + "export/")
    if not ordering.topics:
        sentence = "No topic has two or more extracts, so there is nothing to order."
        return Step(sentence, "See the topics", url("topics"))
    if collecting and Role.ANNOTATOR not in linked:
        sentence = "Add annotators and send each their personal link."
        return Step(sentence, "Add annotators", url("people") + "#add")
    if collecting:
        sentence = f"Ordering is under way, with {ordering.wanted - ordering.filled} to go."
        return Step(sentence, "See the topics", url("topics"))
    if not ordering.answers:
        sentence = "Ordering is closed, and nobody has ordered anything yet."
        return Step(sentence, "Open it in Settings", url("study-settings"))
    sentence = "The orderings are in: pick the systems for judges to compare."
    return Step(sentence, "Open a round", url("new-round"))

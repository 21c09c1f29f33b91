"""The dashboard of grades, and of agreement between judges."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from evaluation.loading import snapshot
from evaluation.models import Grade
from evaluation.reports import build_report
from evaluation.reports.grades import SystemGrades
from studies.access import study_view
from studies.corpus import GRADES
from studies.models import Extract, Study
from studies.polling import render_live, stamp_of


@require_safe
@study_view
def judges(request: HttpRequest, study: Study) -> HttpResponse:
    return render_live(
        request,
        "evaluation/results/judges.html",
        study=study,
        stamp=stamp_of(Grade.objects.filter(assignment__participant__study=study)),
        context=lambda: _context(study),
    )


def _context(study: Study) -> dict[str, Any]:
    agreement = build_report(snapshot(study)).grades
    joins = _readable_joins(study, agreement.systems) if agreement else []
    return {"agreement": agreement, "scale": GRADES, "marked_joins": joins}


def _readable_joins(study: Study, systems: tuple[SystemGrades, ...]) -> list[dict[str, Any]]:
    joins = [(system.name, join) for system in systems for join in system.marks.joins]
    rows = Extract.objects.filter(
        topic__study=study, topic__key__in={join.topic for _, join in joins}
    ).values_list("topic__key", "topic__title", "key", "text")
    titles = {topic: title for topic, title, _, _ in rows}
    texts = {(topic, key): text for topic, _, key, text in rows}
    return [
        {
            "system": name,
            "join": join,
            "topic": titles.get(join.topic) or join.topic,
            "before": texts.get((join.topic, join.before or "")),
            "after": texts.get((join.topic, join.after)),
        }
        for name, join in joins
    ]

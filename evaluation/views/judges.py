"""The dashboard of grades, and of agreement between judges."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from evaluation.loading import snapshot
from evaluation.models import Grade
from evaluation.reports import build_report
from studies.access import study_view
from studies.corpus import GRADES
from studies.models import Study
from studies.polling import render_live, stamp_of


@require_safe
@study_view
def judges(request: HttpRequest, study: Study) -> HttpResponse:
    return render_live(
        request,
        "evaluation/results/judges.html",
        study=study,
        stamp=stamp_of(Grade.objects.filter(assignment__participant__study=study)),
        context=lambda: {"agreement": build_report(snapshot(study)).grades, "scale": GRADES},
    )

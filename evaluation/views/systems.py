"""The dashboard of systems against people."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from annotator.records import current_orderings
from evaluation.loading import snapshot
from evaluation.models import FrozenText
from evaluation.reports import SystemScores, build_report
from evaluation.results import score_methods
from evaluation.stats import Undefined
from ordering.learning import LEARN
from ordering.methods import METHODS
from ordering.models import MethodOrdering, SystemOrdering
from studies.access import study_view
from studies.models import Study
from studies.polling import render_live, stamp_of
from studies.runs import latest_run


@require_safe
@study_view
def systems(request: HttpRequest, study: Study) -> HttpResponse:
    run = latest_run(study, LEARN)
    stamp = stamp_of(
        current_orderings(study),
        SystemOrdering.objects.filter(topic__study=study),
        FrozenText.objects.filter(task__pool__study=study),
        MethodOrdering.objects.filter(topic__study=study),
        run=run,
    )
    return render_live(
        request,
        "evaluation/results/systems.html",
        study=study,
        stamp=stamp,
        context=lambda: {"run": run, **_scores(study)},
    )


def _scores(study: Study) -> dict[str, Any]:
    data = snapshot(study)
    report = build_report(data)
    trained = sorted(score_methods(study, data), key=_closest_first)
    return {
        "people": report.orderings,
        "stored": sorted(report.systems, key=_closest_first),
        "trained": trained,
        "methods": [METHODS[system.name] for system in trained if system.name in METHODS],
    }


def _closest_first(system: SystemScores) -> float:
    return float("inf") if isinstance(system.tau.mean, Undefined) else -system.tau.mean

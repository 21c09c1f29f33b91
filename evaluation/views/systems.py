"""The dashboard of systems against people."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from evaluation.reports import SystemScores
from evaluation.reports.analysis.systems import closest_first
from evaluation.reports.tables.systems import scores_table
from evaluation.reports.tables.table import Table
from evaluation.results.dashboards import Results, render_dashboard
from evaluation.views.method_choices import methods_with_options
from ordering.learning.requests import (
    cancel_method,
    remove_method,
    request_method,
    requested_methods,
)
from ordering.learning.run import LEARN
from ordering.methods import METHODS
from ordering.methods.registry import LONGEST_NAME, methods_by_family, retrained_methods
from studies.corpus import InputError
from studies.models import Study
from studies.people.access import study_view
from studies.runs.queue import latest_run
from studies.views.live import stamp_of

CHANGES = {"run": request_method, "cancel": cancel_method, "remove": remove_method}


class MethodForm(forms.Form):
    method = forms.ChoiceField(label="Method")
    options = forms.CharField(
        required=False, max_length=LONGEST_NAME, help_text="Optional, such as alpha=0.6:depth=2."
    )

    def __init__(self, data: Any) -> None:
        super().__init__(data)
        field: Any = self.fields["method"]
        quick = retrained_methods()
        offered = {
            family: [
                (each.name, f"{each.name} (not installed)" if each.missing() else each.name)
                for each in methods
                if each.options or each.name not in quick
            ]
            for family, methods in methods_by_family().items()
        }
        field.choices = [("", "Choose one"), *(pair for pair in offered.items() if pair[1])]

    def spec(self) -> str:
        name = self.cleaned_data["method"]
        options = self.cleaned_data["options"].removeprefix(f"{name}:").strip(":")
        return f"{name}:{options}" if options else name


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def systems(request: HttpRequest, study: Study) -> HttpResponse:
    form = MethodForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            request_method(study=study, method=form.spec())
            return _back(study)
        except InputError as error:
            form.add_error(None, str(error))
    requested = requested_methods(study)
    return render_dashboard(
        request,
        study,
        "evaluation/results/systems.html",
        lambda results: _scores(results, {each.method for each in requested if each.outdated}),
        run=latest_run(study, LEARN),
        beside={"form": form, "requested": requested, "with_options": methods_with_options()},
        marks=[(each.outdated, stamp_of(run=each.run)) for each in requested],
    )


@require_POST
@study_view
def change_method(request: HttpRequest, study: Study) -> HttpResponse:
    method = request.POST.get("method", "")
    if (change := CHANGES.get(request.POST.get("action", ""))) and method.isprintable():
        try:
            change(study=study, method=method)
        except InputError as error:
            messages.error(request, str(error))
    return _back(study)


def _back(study: Study) -> HttpResponse:
    return redirect(reverse("results-systems", args=[study.slug]) + "#requested")


def _scores(results: Results, outdated: set[str]) -> dict[str, Any]:
    people = results.report.orderings
    if people is None:
        return {}

    def table(systems: Sequence[SystemScores], key: str, title: str) -> Table | None:
        scored = [(system.name, vars(system)) for system in closest_first(systems)]
        return scores_table(scored, vars(people), key=key, title=title) if scored else None

    trained = closest_first(results.methods)
    stored = table(results.report.systems, "stored", "Imported and judged orderings against people")
    marked = [replace(s, name=f"{s.name} (outdated)") if s.name in outdated else s for s in trained]
    ours = table(marked, "trained", "Our methods against people")
    if stored and ours:
        # People's agreement with each other stands once, in the first table.
        ours = replace(ours, rows=ours.rows[:-1], ceiling=False)
    ranked = closest_first(results.report.systems) or marked
    scored = [system for system in ranked if system.tau.n]
    best = scored[0].tau.mean if len(scored) > 1 else None
    return {
        "closest": [system.name for system in scored if system.tau.mean == best],
        "closest_tau": best,
        "people": people,
        "stored": stored,
        "trained": ours,
        "methods": [METHODS[system.name] for system in trained if system.name in METHODS],
    }

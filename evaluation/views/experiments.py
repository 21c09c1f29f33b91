"""Starting experiments, and reading their results."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.experiments import tables
from evaluation.experiments.files import EXPERIMENT_FORMATS
from evaluation.experiments.gold import PEOPLE, REFERENCE
from evaluation.experiments.imported import IMPORTED
from evaluation.experiments.verdict import verdict
from evaluation.results.downloads import experiment_recipe
from evaluation.results.experiments import (
    HIGHEST_SEED,
    experiments_of,
    has_orders_to_score,
    has_references,
    imported_systems,
    result_of,
    start_experiment,
)
from evaluation.results.geometry import precision_chart, tau_dots
from evaluation.views.downloads import page_download
from evaluation.views.method_choices import VariantsField, method_choices, methods_with_options
from ordering.methods import METHODS
from ordering.methods.registry import USUAL
from ordering.methods.svm import WORD_CLASSES
from studies.corpus import InputError
from studies.models import Run, Study
from studies.people.access import study_view
from studies.runs.queue import cancel_run
from studies.views.fields import NonceField
from studies.views.live import render_live, stamp_of

PER_PAGE = 20


class ExperimentForm(forms.Form):
    nonce = NonceField()
    methods = forms.MultipleChoiceField(
        initial=USUAL,
        required=False,
    )
    variants = VariantsField()
    gold = forms.ChoiceField(
        label="Score against",
        required=False,
        initial=PEOPLE,
        widget=forms.RadioSelect,
        choices=[(PEOPLE, "People’s orderings"), (REFERENCE, "Each topic’s reference order")],
        help_text="Methods learn from the same. With people, the reference still stands in where "
        "nobody has ordered a topic.",
    )
    seed = forms.IntegerField(
        min_value=0,
        max_value=HIGHEST_SEED,
        initial=0,
        help_text="Settles ties, intervals and tests. The same seed gives the same numbers.",
    )
    alpha = forms.FloatField(
        label="α",
        required=False,
        initial=0.5,
        help_text="The share of an article, from either end, that trains the early and late class.",
    )
    depth = forms.IntegerField(
        required=False, initial=1, help_text="How many times the extracts are split in two."
    )
    classes = forms.MultipleChoiceField(
        label="Word classes",
        choices=[(name, f"{name.capitalize()}s") for name in WORD_CLASSES],
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, all four count.",
    )
    no_xi = forms.BooleanField(label="Leave out the weight ξ", required=False)
    no_svm = forms.BooleanField(label="Leave out the SVM’s split", required=False)

    def __init__(self, data: Any, imported: Iterable[str]) -> None:
        super().__init__(data)
        field: Any = self.fields["methods"]
        ours = [method.name for method in METHODS.known()]
        field.choices = [(name, name) for name in (*ours, *imported)]

    def clean(self) -> None:
        if not (self.errors or self.cleaned_data["methods"] or self.cleaned_data["variants"]):
            self.add_error("methods", "Pick at least one method.")

    def specs(self) -> list[str]:
        given = self.cleaned_data
        options = [
            f"{name}={given[name]}"
            for name in ("alpha", "depth")
            if given[name] not in (None, self.fields[name].initial)
        ]
        if given["classes"]:
            options.append("classes=" + "+".join(given["classes"]))
        options += [f"{name}=no" for name in ("xi", "svm") if given[f"no_{name}"]]
        ticked = [":".join([n, *options]) if n == "svm" else n for n in given["methods"]]
        return [*ticked, *given["variants"]]


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def experiments(request: HttpRequest, study: Study) -> HttpResponse:
    imported = {IMPORTED + name: (name, n) for name, n in imported_systems(study).items()}
    form = ExperimentForm(request.POST if request.method == "POST" else None, imported)
    if form.is_valid():
        given = form.cleaned_data
        try:
            run = start_experiment(
                study=study,
                methods=form.specs(),
                seed=given["seed"],
                nonce=given["nonce"],
                gold=given["gold"] or PEOPLE,
            )
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect("experiment", study.slug, run.pk)
    context = {
        "study": study,
        "form": form,
        "choices": method_choices(USUAL, form["methods"].value()),
        "with_options": methods_with_options(),
        "imported": imported,
        "has_references": has_references(study),
        "has_orderings": has_orders_to_score(study),
        "page": Paginator(experiments_of(study), PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "evaluation/experiments/list.html", context)


@require_safe
@study_view
def experiment(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    run = get_object_or_404(experiments_of(study), pk=pk)
    return render_live(
        request,
        "evaluation/experiments/result.html",
        study=study,
        stamp=stamp_of(run=run),
        context=lambda: {"run": run, **_shown(run)},
    )


@require_POST
@study_view
def cancel(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    cancel_run(run=get_object_or_404(experiments_of(study), pk=pk))
    return redirect("experiment", study.slug, pk)


@require_safe
@study_view
def download(request: HttpRequest, study: Study, pk: int, name: str = "json") -> HttpResponseBase:
    run = get_object_or_404(experiments_of(study), pk=pk, state=Run.State.DONE)
    if name not in EXPERIMENT_FORMATS:
        raise Http404
    return page_download(request, study, experiment_recipe(study, run, name))


def _shown(run: Run) -> dict[str, Any]:
    if run.state != Run.State.DONE:
        return {}
    result = result_of(run)
    differences = tables.difference_tables(result)
    return {
        "result": result,
        "verdict": verdict(result),
        "extent": tables.extent(result),
        "formats": EXPERIMENT_FORMATS,
        "scores": tables.scores_table(result),
        "dots": tau_dots(tables.standings(result)),
        "precision": tables.precision_table(result),
        "chart": precision_chart(result),
        "pairs": differences[:1],
        "more_pairs": differences[1:],
        "parts": [*tables.weight_tables(result), *tables.svm_tables(result)],
    }

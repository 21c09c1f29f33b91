"""Downloads of the report, its charts, the raw answers and the study file."""

from typing import Any
from urllib.parse import urlencode

from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from evaluation.experiments.files import EXPERIMENT_CHARTS
from evaluation.reports import FORMATS
from evaluation.reports.charts import CHART_TYPES, REPORT_CHARTS
from evaluation.reports.formats.raw_answers import ANSWER_TABLES
from evaluation.results import downloads
from evaluation.results.experiments import experiments_of
from evaluation.results.snapshots import Choice
from evaluation.stats.substitution import EPSILON, SUGGESTED_EPSILONS
from evaluation.views.downloads import page_download, refusal
from studies.corpus import InputError
from studies.corpus.criteria import as_number
from studies.corpus.errors import quote
from studies.corpus.model import MODEL
from studies.extracts import is_text_only
from studies.models import Study
from studies.people.access import can_edit, study_view

LONGEST_KEY = 18
# Formats and tables that hold only annotators' answers.
OF_ANNOTATORS = ("soc", "orderings", "selections")


@require_safe
@study_view
def export(request: HttpRequest, study: Study) -> HttpResponse:
    choice = Choice.from_query(request.GET)
    rounds = list(study.rounds.exclude(key=""))
    try:
        choice.check([each.key for each in rounds])
        epsilon = _epsilon(request)
    except InputError as error:
        return refusal(error)
    uncounted = {"uncounted": "yes"} if request.GET.get("uncounted") == "yes" else {}
    unoffered = ("zip", *(OF_ANNOTATORS if is_text_only(study) else ()))
    context = {
        "study": study,
        "everything": FORMATS["zip"],
        "formats": [(name, each) for name, each in FORMATS.items() if name not in unoffered],
        "tables": {name: each for name, each in ANSWER_TABLES.items() if name not in unoffered},
        "choice": choice,
        "rounds": rounds,
        "has_excluded": study.participants.exclude(excluded="").exists(),
        "uncounted": uncounted,
        "has_models": study.participants.filter(kind=MODEL).exists(),
        "epsilon": epsilon,
        "epsilons": SUGGESTED_EPSILONS | {epsilon: SUGGESTED_EPSILONS.get(epsilon, "")},
        "renamed_keys": downloads.renamed_keys(study),
        "filter": _query(choice.query | ({} if epsilon == EPSILON else {"epsilon": str(epsilon)})),
        "answers_filter": _query(choice.query | uncounted),
    }
    return render(request, "evaluation/results/export.html", context)


@require_safe
@study_view
def report(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    if name not in FORMATS:
        raise Http404
    try:
        choice = Choice.from_query(request.GET)
        recipe = downloads.report_recipe(study, name, choice, epsilon=_epsilon(request))
    except InputError as error:
        return refusal(error)
    return page_download(request, study, recipe)


@require_safe
@study_view
def answers(request: HttpRequest, study: Study, table: str) -> HttpResponseBase:
    if table not in ANSWER_TABLES:
        raise Http404
    choice, uncounted = Choice.from_query(request.GET), request.GET.get("uncounted") == "yes"
    identities = request.GET.get("identities") == "yes"
    try:
        recipe = downloads.answers_recipe(
            study, table, choice, uncounted=uncounted, identities=identities
        )
    except InputError as error:
        return refusal(error)
    return page_download(request, study, recipe)


@require_safe
@study_view
def chart(request: HttpRequest, study: Study, name: str, kind: str) -> HttpResponseBase:
    if kind not in CHART_TYPES:
        raise Http404
    # What Hedge has learned, and an experiment, are the same under every filter.
    choice = Choice() if name in ("weights", *EXPERIMENT_CHARTS) else Choice.from_query(request.GET)
    try:
        recipe = downloads.chart_recipe(
            study,
            name,
            kind,
            choice,
            criterion=request.GET.get("criterion", ""),
            row=_charted_row(request, study, name),
        )
    except InputError as error:
        return refusal(error)
    return page_download(request, study, recipe)


@require_safe
@study_view
def study_file(request: HttpRequest, study: Study) -> HttpResponseBase:
    identities = request.GET.get("identities") == "yes"
    exits = can_edit(study, request.user)
    recipe = downloads.study_file_recipe(study, identities=identities, exits=exits)
    return page_download(request, study, recipe)


def _charted_row(request: HttpRequest, study: Study, name: str) -> int:
    if name in (*REPORT_CHARTS, "weights"):
        return 0
    if name == "bump":
        return _asked_for(request, "topic", study.topics.all()).pk
    if name in EXPERIMENT_CHARTS:
        return _asked_for(request, "experiment", experiments_of(study)).pk
    raise Http404


def _asked_for(request: HttpRequest, name: str, rows: QuerySet[Any]) -> Any:
    key = request.GET.get(name, "")
    if not key.isdecimal() or len(key) > LONGEST_KEY:
        raise InputError(f"This chart needs ?{name}= with the number in the {name}'s address.")
    return get_object_or_404(rows, pk=int(key))


def _epsilon(request: HttpRequest) -> float:
    given = request.GET.get("epsilon") or str(EPSILON)
    if (epsilon := as_number(given)) is None:
        raise InputError(f"Epsilon must be a number from 0 to 1, not {quote(given)}.")
    return epsilon


def _query(values: dict[str, str]) -> str:
    return f"?{urlencode(values)}" if values else ""

"""The dashboard of agreement between annotators."""

import re
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, QueryDict
from django.views.decorators.http import require_safe

from evaluation.reports import Report
from evaluation.reports.analysis.measures import MEASURES
from evaluation.reports.analysis.selections import SELECTION_MEASURES
from evaluation.reports.tables.orderings import ordering_tables
from evaluation.reports.tables.selections import selection_tables
from evaluation.reports.tables.table import TopicName
from evaluation.results.dashboards import render_dashboard
from evaluation.results.geometry import shares_chart
from evaluation.stats.rankings import TauMatrix
from studies.models import Study
from studies.people.access import study_view

MATRIX_SIDE = 10


@require_safe
@study_view
def annotators(request: HttpRequest, study: Study) -> HttpResponse:
    template = "evaluation/results/annotators.html"
    return render_dashboard(
        request, study, template, lambda r: annotators_context(r.report, request.GET)
    )


def annotators_context(report: Report, query: QueryDict) -> dict[str, Any]:
    return _orderings(report, query) | _picks(report)


def _orderings(report: Report, query: QueryDict) -> dict[str, Any]:
    agreement = report.orderings
    if agreement is None:
        return {"same_in_every_round": True}
    taus = [(TopicName(topic.id, topic.title), topic.tau) for topic in agreement.topics]
    context = {
        "alike": shares_chart(agreement.tau, taus, least=-1),
        "same_in_every_round": True,
        "agreement": agreement,
        "measures": [(m, getattr(agreement, key)) for key, m in MEASURES.items() if m.question],
        "tables": {t.key.replace("-", "_"): t for t in ordering_tables(agreement, square=False)},
        "topics_chart": "topic-agreement" if agreement.tau.n else "",
    }
    if isinstance(agreement.matrix, TauMatrix):
        context |= _matrix_window(agreement.matrix, query)
    return context


def _picks(report: Report) -> dict[str, Any]:
    if not (picks := report.selections):
        return {}
    overlaps = [(TopicName(topic.id, topic.title), topic.overlap) for topic in picks.topics]
    return {
        "picks": picks,
        "in_common": shares_chart(picks.overlap, overlaps, least=0),
        "pick_measures": [
            ({"label": label, "question": question}, getattr(picks, key))
            for key, (label, question) in SELECTION_MEASURES.items()
        ],
        "picks_by_topic": selection_tables(picks)[-1],
    }


def _matrix_window(matrix: TauMatrix, query: QueryDict) -> dict[str, Any]:
    """One square of the matrix. Where there are more, a list finds the pairs worth a look."""
    sides = Paginator(sorted(matrix.annotators, key=_in_counting_order), MATRIX_SIDE)
    rows, columns = sides.get_page(query.get("rows")), sides.get_page(query.get("columns"))
    square = matrix.square(list(rows), list(columns))
    cells = [zip(columns, pairs, strict=True) for pairs in square]
    return {"rows": rows, "columns": columns, "cells": zip(rows, cells, strict=True)}


def _in_counting_order(name: str) -> str:
    """Puts p2 before p10."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(12), name)

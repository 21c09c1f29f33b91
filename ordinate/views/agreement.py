"""Agreement in a table, without a study: drop it, confirm its columns, see the result."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from evaluation.reports import FORMATS
from evaluation.reports.charts import CHART_TYPES, REPORT_CHARTS, name_part
from evaluation.results.downloads import attachment, chart_of_report
from evaluation.stats.substitution import EPSILON
from evaluation.views.annotators import annotators_context
from evaluation.views.judges import chosen_epsilon, judges_context
from ordinate.agreement import tables
from ordinate.agreement.forms import ColumnsForm
from ordinate.agreement.replies import report_reply
from ordinate.models import DroppedTable, TableReading
from ordinate.views.imports import takes_files
from studies.corpus import InputError
from studies.corpus.intake.findings import Findings, Hints, Unclear
from studies.corpus.limits import MEGABYTE
from studies.corpus.studyfile.merge import participant_kinds

# The others need a study's texts and settings.
REPORT_FORMATS = {name: each for name, each in FORMATS.items() if not each.whole}


@takes_files
@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def drop(request: HttpRequest) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            if "file" not in request.FILES:
                raise InputError("Choose a file.")
            file = tables.source_file(request.FILES["file"])
            return redirect("table-columns", tables.keep_table(owner=request.user, file=file).pk)
        except InputError as error:
            problem = str(error)
    newest = tables.readings_of(request.user).defer("results").order_by("pk")
    context = {
        "problem": problem,
        "kept": {row.table_id: row for row in newest}.values(),
        "most_bytes": tables.MOST_BYTES,
        "megabytes": tables.MOST_BYTES // MEGABYTE,
        "most_answers": tables.MOST_ANSWERS,
        "too_large": str(tables.too_large()),
    }
    return render(request, "ordinate/agreement/drop.html", context)


def _reading_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Someone else's table looks like one that has been deleted."""

    @never_cache
    @wraps(view)
    def found(request: HttpRequest, pk: int, **arguments: Any) -> HttpResponseBase:
        row = tables.readings_of(request.user).filter(pk=pk).first()
        try:
            if row:
                tables.note_use(row.table)
                return view(request, row, **arguments)
        except DroppedTable.DoesNotExist:
            # Deleted from another tab just now.
            pass
        except InputError:
            return redirect("table-columns", pk)
        return render(request, "ordinate/agreement/gone.html", status=404)

    return found


@require_http_methods(["GET", "HEAD", "POST"])
@_reading_view
def columns(request: HttpRequest, row: TableReading) -> HttpResponse:
    hints, reading, question, problem = tables.hints_of(row), None, None, ""
    try:
        reading = tables.read_table(tables.file_of(row), hints)
    except Unclear as unclear:
        question = unclear
    except InputError as error:
        problem = str(error)
    judges = participant_kinds(reading.study) if reading else {}
    found = reading.tables if reading else [question.findings] if question else _unread(row, hints)
    form = ColumnsForm(
        request.POST if request.method == "POST" else None,
        tables=found,
        hints=hints,
        judges=judges,
        models=[name for name in row.model_judges if name in judges or not reading],
    )
    choices = {str(n): choice for n, choice in enumerate(form.ask(question) if question else ())}
    if choice := choices.get(request.POST.get("choice", "")):
        answered = tables.reading_with(row.table, hints.plus(choice.hints), row.model_judges)
        return redirect("table-columns", answered.pk)
    if form.is_valid():
        chosen = tables.reading_with(row.table, form.chosen(), form.cleaned_data["models"])
        # A table that is read in a new way is shown again, before any number.
        confirmed = reading and form.chosen() == hints
        return redirect("table-results" if confirmed else "table-columns", chosen.pk)
    context = {
        "row": row,
        "form": form,
        "reading": reading,
        "question": question,
        "doubt": _for_a_page(str(question), row.table.name) if question else "",
        "choices": {n: re.sub("^(If|To) ", "", choice.label) for n, choice in choices.items()},
        "problem": problem,
        "first": hints != Hints() and tables.reading_with(row.table, Hints(), ()),
    }
    return render(request, "ordinate/agreement/columns.html", context)


def _for_a_page(question: str, name: str) -> str:
    """Without the file's name, which stands above it, and the command's flags."""
    return re.sub(r" Give --[^.]*\.", "", question.removeprefix(f"{name}: "))


def _unread(row: TableReading, hints: Hints) -> Sequence[Findings]:
    """The columns of a table that the researcher's answers have made unreadable."""
    if hints == (plain := Hints(encoding=hints.encoding)):
        return ()
    try:
        return tables.read_table(tables.file_of(row), plain).tables
    except Unclear as unclear:
        return [unclear.findings]
    except InputError:
        return ()


@require_safe
@_reading_view
def results(request: HttpRequest, row: TableReading) -> HttpResponse:
    report, line, warnings = tables.results_of(row)
    context = {
        "row": row,
        "dropped": row.pk,
        "study": None,
        "report": report,
        "line": line,
        "warnings": warnings,
        "notices": replace(report, selection=()).notices,
        # A table often names no systems, and then nobody has won.
        "agreement_first": all(len(each.systems) < 2 for each in report.criteria.values()),
        "formats": REPORT_FORMATS,
        "ordered": annotators_context(report, request.GET),
        **judges_context(report, request.GET),
    }
    return render(request, "ordinate/agreement/results.html", context)


@require_safe
@_reading_view
def report(request: HttpRequest, row: TableReading, name: str) -> HttpResponseBase:
    if not (chosen := REPORT_FORMATS.get(name)):
        raise Http404
    if (epsilon := chosen_epsilon(request.GET)) == EPSILON:
        found = tables.results_of(row)[0]
    else:
        file = tables.file_of(row)
        reading = tables.read_table(file, tables.hints_of(row))
        found = tables.measure(file, reading, row.model_judges, epsilon)
    subject = "report" if epsilon == EPSILON else f"report-epsilon-{epsilon:g}"
    filename = f"{_stem(row)}-{subject}.{chosen.extension}"
    return report_reply(chosen.stream(found), chosen.content_type, filename)


@require_safe
@_reading_view
def chart(request: HttpRequest, row: TableReading, name: str, kind: str) -> HttpResponse:
    if name not in REPORT_CHARTS or kind not in CHART_TYPES:
        raise Http404
    criterion = request.GET.get("criterion", "")
    content = chart_of_report(tables.results_of(row)[0], name, kind, criterion)
    filename = f"{_stem(row)}-{name}-{name_part(criterion)}".rstrip("-")
    return attachment(content, f"{filename}.{kind}", CHART_TYPES[kind])


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    """A second click finds nothing, and leads to the same page."""
    own = DroppedTable.objects.filter(owner=request.user.pk, readings=pk)
    if own.exists():
        own.only("pk").delete()
        messages.success(request, "The table and its results are deleted.")
    return redirect("table-drop")


def _stem(row: TableReading) -> str:
    return name_part(PurePosixPath(row.table.name).stem) or "table"

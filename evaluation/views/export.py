"""Downloads of the report and of the study file."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from evaluation.loading import snapshot
from evaluation.reports import FORMATS
from evaluation.results import report_file
from studies.access import study_view
from studies.corpus import dump_study
from studies.models import Study


@require_safe
@study_view
def export(request: HttpRequest, study: Study) -> HttpResponse:
    context = {"study": study, "formats": FORMATS.items()}
    return render(request, "evaluation/results/export.html", context)


@require_safe
@study_view
def report(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    if name not in FORMATS:
        raise Http404
    chosen = FORMATS[name]
    filename = f"{study.slug}-report.{chosen.extension}"
    return _download(report_file(study, name), filename, chosen.content_type)


@require_safe
@study_view
def study_file(request: HttpRequest, study: Study) -> HttpResponse:
    identities = request.GET.get("identities") == "yes"
    content = dump_study(snapshot(study, whole=True, identities=identities)).encode()
    filename = f"{study.slug}-with-identities.json" if identities else f"{study.slug}.json"
    return _download(content, filename, "application/json")


def _download(content: bytes, filename: str, content_type: str) -> HttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename)}
    return HttpResponse(content, content_type=content_type, headers=headers)

"""Bringing files to a study: the upload, its preview, and the templates."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from ordinate.importing import imports
from ordinate.importing.forms import HintsForm, PasteForm, UploadForm
from ordinate.importing.hints import EVERY_FILE, read_hints
from ordinate.importing.uploads import drop_expired
from ordinate.models import Import
from ordinate.views.uploading import limit_context, takes_files
from studies.access import study_view
from studies.corpus import InputError
from studies.corpus.intake.findings import Hints
from studies.corpus.tables import COLUMNS, template
from studies.models import Study

MOST_RECENT = 10
TEMPLATE_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
}


@takes_files
@study_view
@require_http_methods(["GET", "HEAD", "POST"])
def send_files(request: HttpRequest, study: Study) -> HttpResponse:
    forms: dict[str, Any] = {"upload_form": UploadForm(), "paste_form": PasteForm()}
    if request.method == "POST":
        name = "paste_form" if "text" in request.POST else "upload_form"
        form = forms[name] = type(forms[name])(request.POST, request.FILES)
        if form.is_valid():
            hints = {EVERY_FILE: Hints(system=form.cleaned_data.get("system", ""))}
            files = form.cleaned_data["files"]
            upload = imports.create_import(study=study, files=files, hints=hints)
            return redirect("import-preview", slug=study.slug, number=upload.pk)
    drop_expired()
    recent = study.imports.defer("preview", "hints").order_by("-pk")[:MOST_RECENT]
    context = {"study": study, "recent": recent, "tables": COLUMNS, **forms, **limit_context()}
    return render(request, "ordinate/importing/send.html", context)


@study_view
@require_http_methods(["GET", "HEAD", "POST"])
def preview(request: HttpRequest, study: Study, number: int) -> HttpResponse:
    upload = get_object_or_404(study.imports, pk=number)
    if request.method == "POST":
        try:
            if request.POST.get("action") == "cancel":
                imports.cancel_import(upload=upload)
                return redirect("import", slug=study.slug)
            _act(request, upload)
        except InputError as error:
            messages.error(request, str(error))
        return redirect("import-preview", slug=study.slug, number=number)
    run = imports.current_run(upload)
    context = {"study": study, "upload": upload, "run": run, "preview": upload.preview}
    if getattr(request, "htmx", False):
        return render(request, "parts/run.html", context) if run else HttpResponseClientRefresh()
    counts = upload.preview.get("added", {})
    context |= {
        "added": [(name.replace("_", " "), count) for name, count in counts.items() if count],
        "forms": [_hints_form(upload, n) for n in range(len(upload.preview.get("files", [])) + 1)],
    }
    return render(request, "ordinate/importing/preview.html", context)


@study_view
@require_safe
def download_template(request: HttpRequest, study: Study, table: str, kind: str) -> HttpResponse:
    if table not in COLUMNS or kind not in TEMPLATE_TYPES:
        raise Http404
    headers = {"Content-Disposition": content_disposition_header(True, f"{table}.{kind}")}
    return HttpResponse(template(table, kind), content_type=TEMPLATE_TYPES[kind], headers=headers)


def _act(request: HttpRequest, upload: Import) -> None:
    if request.POST.get("version") != str(upload.version):
        raise InputError("The preview has changed since you opened it. Look at it again.")
    if request.POST.get("action") == "confirm":
        imports.confirm_import(upload=upload, version=upload.version)
        return
    numbers = {str(n): n for n in range(len(upload.preview.get("files", [])) + 1)}
    if (number := numbers.get(request.POST.get("number", ""))) is None:
        raise InputError("The preview has no such file. Look at it again.")
    form = _hints_form(upload, number, request.POST)
    if not form.is_valid():
        raise InputError(" ".join(str(e) for errors in form.errors.values() for e in errors))
    imports.change_hints(upload=upload, hints=upload.hints | {form.name: form.chosen()})


def _hints_form(upload: Import, number: int, data: Any = None) -> HintsForm:
    """Files count from 1. Number 0 is the form for all of them."""
    found = upload.preview["files"][number - 1] if number else None
    hints = read_hints(upload.hints).get(found["name"] if found else EVERY_FILE, Hints())
    form = HintsForm(data, found=found, hints=hints, number=number)
    form.ask_for(upload.preview.get("question", {}).get("hint", ""))
    return form

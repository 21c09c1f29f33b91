"""Making a study: empty, from files that get a preview, or in one step from a study file."""

from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from ordinate.importing.forms import NewStudyForm
from ordinate.importing.imports import create_import
from ordinate.transfer import import_study
from ordinate.views.uploading import limit_context, takes_files
from studies import corpus
from studies.corpus import InputError, parse_study
from studies.corpus.intake.findings import SourceFile
from studies.lookup import free_slug
from studies.models import Study

MOST_WARNINGS = 10
# A larger study file is read in the background, like any other.
ONE_STEP_BYTES = 5_000_000


@takes_files
@never_cache
def new_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST, request.FILES) if request.method == "POST" else NewStudyForm()
    warnings: list[str] = []
    problems: list[str] = []
    if form.is_valid():
        try:
            return _create(request, form.cleaned_data, warnings)
        except InputError as error:
            problems = str(error).splitlines()
    context = {"form": form, "problems": problems, "warnings": _first_few(warnings)}
    return render(request, "ordinate/study_new.html", context | limit_context())


def _create(request: HttpRequest, fields: dict[str, Any], warnings: list[str]) -> HttpResponse:
    files: list[SourceFile] = fields["files"]
    one_step = len(files) == 1 and _is_small_study_file(files[0])
    if one_step:
        data = parse_study(files[0].data, name=files[0].name, warn=warnings.append)
        data = replace(data, title=fields["title"] or data.title)
    else:
        data = corpus.Study(title=fields["title"], language=fields["language"] or "en", topics=())
    names = [PurePosixPath(file.name.partition("/")[0]).stem for file in files[:1]]
    slug = fields["slug"] or free_slug(data.title, *names)
    study = import_study(data=data, slug=slug, owner=request.user, status=Study.Status.DRAFT)
    if one_step:
        messages.success(request, "The study is loaded.")
        for warning in _first_few(warnings):
            messages.warning(request, warning)
        return redirect("study", slug=slug)
    if not files:
        return redirect("import", slug=slug)
    return redirect("import-preview", slug=slug, number=create_import(study=study, files=files).pk)


def _is_small_study_file(file: SourceFile) -> bool:
    if len(file.data) > ONE_STEP_BYTES or not file.name.lower().endswith(".json"):
        return False
    # Without its zero bytes, ASCII in UTF-16 is ASCII.
    start = file.data.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return start.startswith(b"{") and b'"topics"' in start


def _first_few(warnings: list[str]) -> list[str]:
    if len(warnings) <= MOST_WARNINGS + 1:
        return warnings
    return [*warnings[:MOST_WARNINGS], f"There are {len(warnings) - MOST_WARNINGS} more warnings."]

"""A researcher's studies, and the upload of a new one."""

from pathlib import PurePath
from typing import Any

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from evaluation.models import Grade
from ordinate.transfer import check_slug, import_study
from studies.access import studies_of
from studies.corpus import InputError, parse_study
from studies.lookup import free_slug
from studies.models import Assignment, Participant, Role, Topic

MOST_WARNINGS = 10


class UploadForm(forms.Form):
    file = forms.FileField(label="Study file", help_text="JSON, with or without answers.")
    slug = forms.CharField(
        label="Short name (optional)",
        required=False,
        help_text="Used in addresses and commands. Left empty, it is made from the title.",
    )

    def clean_slug(self) -> str:
        slug: str = self.cleaned_data["slug"]
        try:
            if slug:
                check_slug(slug)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return slug


@never_cache
@require_safe
def study_list(request: HttpRequest) -> HttpResponse:
    done = Assignment.objects.filter(task__pool__study=OuterRef("pk"), state=Assignment.State.DONE)
    grades = Grade.objects.filter(Grade.CURRENT, text__task__pool__study=OuterRef("pk"))
    studies = studies_of(request.user).annotate(
        topic_count=_count(Topic.objects.filter(study=OuterRef("pk"))),
        people_count=_count(Participant.objects.filter(study=OuterRef("pk"))),
        ordering_count=_count(done.filter(role=Role.ANNOTATOR)),
        grade_count=_count(grades),
    )
    page = Paginator(studies.order_by("-pk"), 25).get_page(request.GET.get("page"))
    return render(request, "ordinate/study_list.html", {"page": page})


@never_cache
def new_study(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST, request.FILES) if request.method == "POST" else UploadForm()
    warnings: list[str] = []
    problems: list[str] = []
    if form.is_valid():
        upload = form.cleaned_data["file"]
        try:
            data = parse_study(upload.read(), name=upload.name, warn=warnings.append)
            slug = form.cleaned_data["slug"] or free_slug(data.title, PurePath(upload.name).stem)
            study = import_study(data=data, slug=slug, owner=request.user)
        except InputError as error:
            problems = str(error).splitlines()
        else:
            messages.success(request, "The study is loaded.")
            for warning in _first_few(warnings):
                messages.warning(request, warning)
            return redirect("study", slug=study.slug)
    context = {"form": form, "problems": problems, "warnings": _first_few(warnings)}
    return render(request, "ordinate/study_new.html", context)


def _count(rows: QuerySet[Any]) -> Subquery:
    # Subqueries, because joining several of a study's tables would multiply their rows.
    return Subquery(rows.order_by().values(n=Func("pk", function="COUNT")))


def _first_few(warnings: list[str]) -> list[str]:
    if len(warnings) <= MOST_WARNINGS + 1:
        return warnings
    return [*warnings[:MOST_WARNINGS], f"There are {len(warnings) - MOST_WARNINGS} more warnings."]

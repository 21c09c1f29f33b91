"""A researcher's studies."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Func, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from evaluation.models import Grade
from ordinate.importing.uploads import drop_expired
from studies.access import studies_of
from studies.models import Assignment, Participant, Role, Topic


@never_cache
@require_safe
def study_list(request: HttpRequest) -> HttpResponse:
    drop_expired()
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


def _count(rows: QuerySet[Any]) -> Subquery:
    # Subqueries, because joining several of a study's tables would multiply their rows.
    return Subquery(rows.order_by().values(n=Func("pk", function="COUNT")))

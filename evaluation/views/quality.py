"""The page on how each person worked."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from evaluation.reports.analysis.quality import (
    Work,
)
from evaluation.results.dashboards import work_in_role
from studies.extracts import has_annotation
from studies.models import Exclusion, Participant, Role, Study
from studies.people.access import study_view

PER_PAGE = 50
LOG_PER_PAGE = 20


class Row(NamedTuple):
    person: Participant
    quality: Work
    hints: tuple[str, ...]


# A column's heading and what it sorts by.
COLUMNS: dict[str, tuple[str, Callable[[Row], float | None]]] = {
    "answers": ("Answers", lambda row: row.quality.answers),
    "time": ("Median time", lambda row: row.quality.seconds.median),
    "untouched": ("Untouched", lambda row: row.quality.untouched.mean),
    "agreement": ("With others", lambda row: row.quality.agreement.mean),
    "consistency": ("With self", lambda row: row.quality.consistency.mean),
    "checks": ("Checks passed", lambda row: row.quality.checks.mean),
}


@require_safe
@study_view
def quality(request: HttpRequest, study: Study) -> HttpResponse:
    role = request.GET.get("role")
    ordered = has_annotation(study)
    judges = role == Role.JUDGE or (role != Role.ANNOTATOR and not ordered)
    sort = request.GET.get("sort", "")
    work, updating = work_in_role(study, Role.JUDGE if judges else Role.ANNOTATOR)
    everyone = _sorted(_rows(study, work or ()), sort)
    rows = [row for row in everyone if not row.quality.model]
    headings = {"person": "Person"} | {name: label for name, (label, _) in COLUMNS.items()}
    if judges:
        del headings["untouched"]
    log = Exclusion.objects.filter(participant__study=study).select_related("participant", "by")
    context = {
        "study": study,
        "judges": judges,
        "ready": work is not None,
        "updating": updating,
        "page": Paginator(rows, PER_PAGE).get_page(request.GET.get("people")),
        "models": [row for row in everyone if row.quality.model],
        "suspect": sum(bool(row.hints) and not row.person.excluded for row in rows),
        "columns": [
            {
                "label": label,
                "state": {name: "ascending", f"-{name}": "descending"}.get(sort),
                "next": f"-{name}" if sort == name else name,
            }
            for name, label in headings.items()
        ],
        "log": Paginator(log.order_by("-id"), LOG_PER_PAGE).get_page(request.GET.get("log")),
    }
    return render(request, "evaluation/quality.html", context)


def _rows(study: Study, work: Iterable[Work]) -> list[Row]:
    people = {person.key: person for person in study.participants.all()}
    # Someone may have been given a new pseudonym since they were measured.
    return [Row(people[each.person], each, each.hints) for each in work if each.person in people]


def _sorted(rows: list[Row], sort: str) -> list[Row]:
    """Without a column, those with most hints come first. Unmeasured people always come last."""
    name, descending = sort.removeprefix("-"), sort.startswith("-")
    # Padding puts A2 before A10.
    rows = sorted(rows, key=lambda row: re.sub(r"\d+", lambda n: n[0].zfill(12), row.person.key))
    if name == "person":
        return rows[::-1] if descending else rows
    if name not in COLUMNS:
        return sorted(rows, key=lambda row: -len(row.hints))
    value, sign = COLUMNS[name][1], -1 if descending else 1
    return sorted(rows, key=lambda row: (value(row) is None, sign * (value(row) or 0)))

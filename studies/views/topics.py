"""A study's topics, and the text of each."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_safe

from studies.access import study_view
from studies.coverage import with_coverage
from studies.models import Document, Extract, Study
from studies.records import ordering_pool

PER_PAGE = 50


@require_safe
@study_view
def topics(request: HttpRequest, study: Study) -> HttpResponse:
    pool = ordering_pool(study)
    tasks = with_coverage(pool.tasks.select_related("topic")).order_by("topic_id")
    page = Paginator(tasks, PER_PAGE).get_page(request.GET.get("page"))
    shown = [task.topic_id for task in page]
    articles, extracts = (
        dict(rows.filter(topic__in=shown).values_list("topic").annotate(Count("id")))
        for rows in (Document.objects, Extract.objects)
    )
    rows = [(task, articles.get(task.topic_id, 0), extracts.get(task.topic_id, 0)) for task in page]
    context = {"study": study, "pool": pool, "page": page, "rows": rows}
    return render(request, "studies/topics.html", context)


@require_safe
@study_view
def topic(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    row = get_object_or_404(study.topics, pk=pk)
    extracts = list(row.extracts.all())
    context = {
        "study": study,
        "topic": row,
        "extracts": extracts,
        "sourceless": [extract for extract in extracts if extract.document_id is None],
        "articles": [_article(document, extracts) for document in row.documents.all()],
    }
    return render(request, "studies/topic.html", context)


def _article(document: Document, extracts: Sequence[Extract]) -> dict[str, Any]:
    """Pair each sentence with the extracts that were taken from it."""
    by_sentence: dict[int | None, list[Extract]] = defaultdict(list)
    for extract in extracts:
        if extract.document_id == document.pk:
            by_sentence[extract.sentence].append(extract)
    numbers = count(1)
    return {
        "document": document,
        "date": document.published.replace("T", " "),
        "paragraphs": [
            [(sentence, by_sentence[next(numbers)]) for sentence in paragraph]
            for paragraph in document.paragraphs
        ],
        "unplaced": by_sentence[None],
    }

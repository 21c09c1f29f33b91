"""A topic's page: its articles, and the picking of extracts from them."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import count
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from ordinate.suggesting import request_suggestions, suggestion_for
from ordinate.topic_edits import delete_topic, set_extracts, topic_text, why_fixed
from studies import corpus
from studies.access import study_view
from studies.corpus import InputError
from studies.corpus.phrasing import quote
from studies.corpus.revising import Place
from studies.models import Study, Topic
from studies.picking import MOST_PICKED, USUAL_COUNT, unpicked_topics


@require_http_methods(["GET", "HEAD", "POST"])
@study_view
def topic(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    row = get_object_or_404(study.topics, pk=pk)
    unsaved: list[Place] | None = None
    drop: list[str] = []
    if request.method == "POST":
        with reporting(request, row):
            drop = request.POST.getlist("drop")
            places = [_place(value) for value in request.POST.getlist("pick")]
            seen = request.POST.get("digest", "")
            if seen == row.digest:
                unsaved = places
            set_extracts(topic=row, sentences=places, drop=drop, digest=seen)
            messages.success(request, "The extracts are saved.")
            return redirect("topic", study.slug, pk)
    fixed, text = why_fixed(row), topic_text(row)
    mode = "fixed" if fixed else "mend" if "mend" in request.GET else "pick"
    wanted, suggested = USUAL_COUNT, False
    if (
        mode == "pick"
        and request.method != "POST"
        and ("suggest" in request.GET or not text.extracts)
    ):
        with reporting(request, row):
            wanted = whole_number(request.GET.get("suggest", str(USUAL_COUNT)))
            unsaved, suggested = suggestion_for(row, wanted), True
    documents = dict(row.documents.values_list("key", "pk"))
    context = {
        "study": study,
        "topic": row,
        "mode": mode,
        "fixed": fixed,
        "extracts": text.extracts,
        "sourceless": [extract for extract in text.extracts if extract.document is None],
        "articles": [_article(d, documents[d.id], text.extracts, unsaved) for d in text.documents],
        "unsaved": unsaved is not None,
        "suggested": suggested and unsaved,
        "drop": drop,
        "count": wanted,
        "most": MOST_PICKED,
        "next_unpicked": unpicked_topics(study).exclude(pk=pk).first(),
        "arrangement": arrangement(text),
    }
    return render(request, "ordinate/topic/page.html", context)


@require_POST
@study_view
def delete(request: HttpRequest, study: Study, pk: int) -> HttpResponse:
    row = get_object_or_404(study.topics, pk=pk)
    with reporting(request, row):
        delete_topic(topic=row)
        messages.success(request, f"Topic {quote(row.key)} is deleted.")
        return redirect("topics", study.slug)
    return redirect("topic", study.slug, pk)


@require_POST
@study_view
def suggest_all(request: HttpRequest, study: Study) -> HttpResponse:
    try:
        request_suggestions(study=study, count=whole_number(request.POST.get("count", "")))
    except InputError as error:
        messages.error(request, str(error))
    return redirect("topics", study.slug)


@contextmanager
def reporting(request: HttpRequest, row: Topic) -> Iterator[None]:
    """Turn a refusal into a message, and say so if an edit has cost the topic its purpose."""
    purpose = row.purpose
    try:
        yield
    except InputError as error:
        messages.error(request, str(error))
    if row.purpose != purpose:
        warning = "The right order no longer fits the extracts, so this is a main topic again."
        messages.warning(request, f"{warning} Set its purpose anew, below.")


def whole_number(text: str) -> int:
    if not (text.strip().isdecimal() and len(text) < 12):
        raise InputError(f"Expected a whole number, found {quote(text)}.")
    return int(text)


def _place(value: str) -> Place:
    number, _, document = value.partition(":")
    return document, whole_number(number)


def _article(
    document: corpus.Document,
    pk: int,
    extracts: Collection[corpus.Extract],
    unsaved: Collection[Place] | None,
) -> dict[str, Any]:
    """Pair each sentence with the extracts that were taken from it."""
    by_sentence: dict[int | None, list[corpus.Extract]] = defaultdict(list)
    for extract in extracts:
        if extract.document == document.id:
            by_sentence[extract.sentence].append(extract)
    numbers = count(1)

    def sentence(text: str) -> dict[str, Any]:
        number = next(numbers)
        taken = by_sentence[number]
        picked = bool(taken) if unsaved is None else (document.id, number) in unsaved
        return {"text": text, "number": number, "taken": taken, "picked": picked}

    return {
        "document": document,
        "pk": pk,
        "date": (document.published or "").replace("T", " "),
        "paragraphs": [[sentence(text) for text in texts] for texts in document.paragraphs],
        "unplaced": by_sentence[None],
    }


def arrangement(text: corpus.Topic) -> list[tuple[corpus.Extract, str]]:
    """The extracts, numbered in their right order; failing that, as they come in the articles."""
    rank: dict[str | None, int] = {d.id: index for index, d in enumerate(text.documents)}
    extracts = sorted(
        text.extracts, key=lambda e: (rank.get(e.document, len(rank)), e.sentence or 0)
    )
    if text.reference:
        extracts.sort(key=lambda extract: text.reference.index(extract.id))
    return [(extract, str(place)) for place, extract in enumerate(extracts, start=1)]

"""Shows results: their tables, and single values, any of which may be undefined."""

from itertools import takewhile
from typing import Any

from django import template
from django.core.paginator import Paginator
from django.utils.html import format_html

from evaluation.reports.tables.table import (
    Cell,
    Column,
    Estimate,
    Row,
    Table,
    TopicName,
    footnotes,
    lines_of,
    spelt,
)
from evaluation.results import geometry
from evaluation.stats import Interval, Undefined
from studies.corpus.model import PERSON
from studies.models import Study
from studies.titles import topic_namer

PER_PAGE = 25
FEW_COLUMNS = 6
WIDE_GAP = 4

register = template.Library()
register.filter(geometry.stacked_bar)
register.filter(geometry.shade)


@register.filter
def number(value: float | Interval | Undefined, places: int = 3) -> str:
    if isinstance(value, Undefined):
        return format_html('<span class="undefined" title="{}">undefined</span>', value.reason)
    return spelt(value) if isinstance(value, Interval) else f"{value:z.{places}f}".replace("-", "−")


@register.filter
def vote(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−") if round(value, 2) else "0"


@register.filter
def percent(share: float) -> str:
    return spelt(share, "share")


@register.filter
def whole_percent(share: float) -> str:
    """Only all is 100%."""
    return "over 99%" if 0.995 <= share < 1 else f"{share:z.0%}"


@register.filter
def agreeing_pairs(tau: float) -> float:
    return (1 + tau) / 2


@register.inclusion_tag("evaluation/results/excluded.html")
def excluded_people(study: Study) -> dict[str, object]:
    people = study.participants.filter(kind=PERSON)
    return {"study": study, "excluded": people.exclude(excluded="").count()}


@register.inclusion_tag("evaluation/results/table.html", takes_context=True)
def result_table(
    context: template.RequestContext,
    table: Table,
    pages: str = "",
    narrow: bool = False,
) -> dict[str, Any]:
    """Without its title. `pages` is the query parameter that turns them."""
    rows: Any = table.rows
    if pages:
        rows = Paginator(table.rows, PER_PAGE).get_page(context.request.GET.get(pages))
    study = context["study"]
    links = _links(study, [cell.id for row in rows for cell in row if isinstance(cell, TopicName)])
    shown = [_without_gap(row) for row in rows]
    return {
        "study": study,
        "choice": context.get("choice"),
        "table": table,
        "pages": pages,
        "page": rows,
        "narrow": narrow and len(table.columns) < FEW_COLUMNS,
        "rows": [
            {
                "cells": [_cell(*pair, links) for pair in zip(table.columns, cells, strict=False)],
                "gap": len(row) - len(cells),
                "why": row[-1],
            }
            for row, cells in zip(rows, shown, strict=True)
        ],
        "reasons": footnotes(shown),
    }


@register.inclusion_tag("evaluation/results/shares.html", takes_context=True)
def topic_shares(context: template.RequestContext, chart: geometry.SharesChart) -> dict[str, Any]:
    study = context["study"]
    links = _links(study, [topic.id for topic, _, _ in chart.rows])
    rows = [
        (*links.get(topic.id, (None, topic.title or topic.id)), share, at)
        for topic, share, at in chart.rows
    ]
    return {"study": study, "choice": context.get("choice"), "chart": chart, "rows": rows}


def _links(study: Study | None, keys: list[str]) -> dict[str, tuple[int, str]]:
    """Each topic's number and name. Kept results may name a topic that has gone since."""
    if not study or not keys:
        return {}
    topics = study.topics.filter(key__in=keys).values_list("key", "pk", "title")
    name = topic_namer(study)
    return {key: (pk, name(key, title)) for key, pk, title in topics}


def _without_gap(row: Row) -> Row:
    """Many cells at a row's end that are undefined for one reason give way to that reason."""
    gap = len(list(takewhile(lambda cell: cell == row[-1], reversed(row))))
    return row[:-gap] if isinstance(row[-1], Undefined) and gap >= WIDE_GAP else row


def _cell(column: Column, cell: Cell, links: dict[str, tuple[int, str]]) -> dict[str, Any]:
    if isinstance(cell, TopicName):
        pk, name = links.get(cell.id, (None, cell.title or cell.id))
        return {"topic": name, "pk": pk}
    text, *beneath = (
        number(line) if isinstance(line, Undefined) else spelt(line, column.kind)
        for line in lines_of(cell)
    )
    return {
        "column": column,
        "text": text,
        "beneath": beneath,
        "significant": column.significant(cell),
        "dot": geometry.correlation_dot(cell) if isinstance(cell, Estimate) else None,
    }

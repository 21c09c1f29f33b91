"""The report as one page that needs no other file, runs nothing and prints well."""

import re
from collections.abc import Iterator, Mapping
from html import escape
from importlib.resources import files

from evaluation.reports.analysis.report import Report
from evaluation.reports.charts import REPORT_CHARTS, Chart, chart_file
from evaluation.reports.charts.criteria import grade_shares, standings
from evaluation.reports.formats.base import Document, Format, in_one_piece, report_document
from evaluation.reports.plain_text import CJK, one_line
from evaluation.reports.tables import judges_heading
from evaluation.reports.tables.table import Cell, Table, TopicName, footnotes, spelt
from evaluation.stats import Undefined
from studies.corpus import GRADES

CHARTS = {"Annotators": ("topic-agreement", "tau-matrix"), "Systems": ("systems",)}
POLICY = "default-src 'none'; style-src 'unsafe-inline'"
# A table with no more rows than this is kept on one printed page.
SHORT = 16

# By heading and name. They follow their section's first table.
Charts = Mapping[str, Mapping[str, Chart]]


def render(report: Report) -> bytes:
    document = report_document(report)
    return write(document, {each: dict(_charts(report, each)) for each in document.sections})


def write(document: Document, charts: Charts) -> bytes:
    return "\n".join(_page(document, charts)).encode()


def _page(document: Document, charts: Charts) -> Iterator[str]:
    title = _text(document.title) or "Untitled study"
    style = files(__package__).joinpath("report.css").read_text(encoding="utf-8")
    sections = document.sections
    yield '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">'
    yield f'<meta http-equiv="Content-Security-Policy" content="{POLICY}">'
    yield '<meta name="viewport" content="width=device-width, initial-scale=1">'
    yield f"<title>{title}: {document.kind.lower()}</title>\n<style>\n{style}</style>\n</head>"
    yield f'<body>\n<header>\n<p class="kind">{document.kind}</p>'
    yield f'<h1 lang="{_text(document.language)}" dir="auto">{title}</h1>'
    yield from (f'<p class="notice">{_text(notice)}</p>' for notice in document.notices)
    yield from (f'<p class="finding">{_text(finding)}</p>' for finding in document.findings)
    yield f'<p class="signature">Signature: <code>{_text(document.signature)}</code></p>'
    if sections:
        yield '<nav aria-label="Contents">'
        for heading, tables in sections.items():
            # Under its criterion's heading, a title need not name it again.
            named = f"{heading.partition(': ')[2]}: "
            links = "".join(
                f'<a href="#{t.key}">{_text(t.title.removeprefix(named))}</a>' for t in tables
            )
            yield f"<div><strong>{_text(heading)}</strong>{links}</div>"
        yield "</nav>"
    yield "</header>\n<main>"
    for heading, (first, *others) in sections.items():
        yield f"<h2>{_text(heading)}</h2>"
        yield from _table(first, document.language)
        for name, chart in charts.get(heading, {}).items():
            yield _figure(name, chart, document.language)
        for table in others:
            yield from _table(table, document.language)
    yield "</main>\n</body>\n</html>\n"


def _charts(report: Report, heading: str) -> Iterator[tuple[str, Chart]]:
    for name in CHARTS.get(heading, ()):
        yield name, REPORT_CHARTS[name](report)
    for number, (name, block) in enumerate(report.criteria.items(), 1):
        if heading == judges_heading(report, name) and block.systems:
            yield f"scores-{number}", standings(block)
            if report.grades and block.scale == GRADES:
                yield "grade-shares", grade_shares(block)


def _figure(name: str, chart: Chart, language: str) -> str:
    if isinstance(chart.draw, Undefined):
        body = f'<p class="reason">Undefined. {_text(chart.draw.reason)}</p>'
    else:
        svg = chart_file(chart, "svg", language=language, bare=True).decode()
        svg = re.sub(r"(?s)<!--.*?-->|<metadata>.*?</metadata>", "", svg[svg.index("<svg") :])
        # Ids must differ between the charts of one page.
        svg = re.sub(r'( id="|href="#|url\(#)', rf"\g<1>{name}-chart-", svg)
        body = svg.replace("<svg", f'<svg role="img" aria-label="{_text(chart.title)}"', 1)
    caption = f"<h3>{_text(chart.title)}</h3><p>{_text(chart.note)}</p>"
    return f"<figure><figcaption>{caption}</figcaption>{body}</figure>"


def _table(table: Table, language: str) -> Iterator[str]:
    notes = footnotes(table.rows)
    title = _text(table.title)
    yield f'<section id="{table.key}" class="{"short" if len(table.rows) <= SHORT else "long"}">'
    yield f'<h3>{title}</h3>\n<p class="meaning">{_text(table.caption)}</p>'
    yield f'<div class="table" tabindex="0" role="region" aria-label="{title}"><table>\n<thead><tr>'
    for column in table.columns:
        yield f'<th scope="col" class="{column.kind}">{_text(column.heading)}</th>'
    yield "</tr></thead>\n<tbody>"
    for row in table.rows:
        cells = zip(row, table.columns, strict=True)
        yield f"<tr>{''.join(_cell(cell, c.kind, notes, language) for cell, c in cells)}</tr>"
    yield "</tbody></table></div>"
    for undefined, number in notes.items():
        yield f'<p class="reason"><sup>{number}</sup> {_text(undefined.reason)}</p>'
    yield "</section>"


def _cell(cell: Cell, kind: str, notes: dict[Undefined, int], language: str) -> str:
    if isinstance(cell, Undefined):
        return f'<td class="{kind} undefined">undefined<sup>{notes[cell]}</sup></td>'
    text = escape(spelt(cell, kind))
    if isinstance(cell, str | TopicName):
        # Our own English shares these columns, so only text that cannot be ours is marked.
        lang = f' lang="{_text(language)}"' if CJK.search(text) else ""
        return f'<td class="{kind}"><bdi{lang}>{text}</bdi></td>'
    return f'<td class="{kind}">{text}</td>'


def _text(text: str) -> str:
    return escape(one_line(text))


HTML = Format(
    label="HTML",
    purpose="Every table and chart in one file, to read, send or print.",
    extension="html",
    content_type="text/html; charset=utf-8",
    stream=in_one_piece(render),
)

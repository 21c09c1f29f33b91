"""The report as one tidy table with a number in each row, for R, pandas and spreadsheets."""

import csv
import io
import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from typing import NamedTuple

from evaluation.reports.analysis.comparisons import (
    COMPARISON_VALUES,
    STOPPING_WARNING,
    THESE_JUDGES_VALUES,
)
from evaluation.reports.analysis.grades import GradeAgreement
from evaluation.reports.analysis.measures import AGREEMENT_MEASURES, COEFFICIENTS, SYSTEM_MEASURES
from evaluation.reports.analysis.model_judges import ModelJudge
from evaluation.reports.analysis.orderings import OrderingAgreement
from evaluation.reports.analysis.report import Report
from evaluation.reports.analysis.selections import SELECTION_MEASURES, SelectionAgreement
from evaluation.reports.analysis.system_grades import ACCEPTABLE, SystemGrades
from evaluation.reports.analysis.systems import SystemScores
from evaluation.reports.formats.base import Document, Format, in_chunks
from evaluation.reports.tables.criteria import SCORES_OF_KIND
from evaluation.reports.tables.table import Table
from evaluation.stats import Interval, Summary, Undefined
from studies.corpus.text.formula_guard import as_text

MODEL_LABELLED = "model-labelled"
ROWS_AT_ONCE = 200


class Row(NamedTuple):
    """`note` holds the text of a row that has no number, or why its number is undefined."""

    section: str
    topic: str
    system: str
    annotator: str
    other_annotator: str
    measure: str
    statistic: str
    value: float | None
    n: int | None
    note: str
    other_system: str = ""
    # Last, because a study with no criterion but the usual one is written without it.
    criterion: str = ""


def report_rows(report: Report) -> Iterator[Row]:
    for notice in report.notices:
        yield _row("study", "notice", note=notice)
    yield _row("study", "title", note=report.title)
    yield _row("study", "language", note=report.language)
    yield _row("study", "signature", note=report.signature)
    yield _row("study", "answers", "count", report.answers)
    yield _row("study", "simulated_answers", "count", report.simulated_answers)
    if report.orderings:
        yield from _ordering_rows(report.orderings)
    if report.selections:
        yield from _selection_rows(report.selections)
    for name, block in report.criteria.items():
        yield from (row._replace(criterion=name) for row in _grade_rows(block))
    for system in report.systems:
        yield from _system_rows(system)
    if not report.orderings:
        titles = {topic.id: topic.title for system in report.systems for topic in system.topics}
        yield from (_row("topics", "title", topic=t, note=titles[t]) for t in titles if titles[t])


def _row(
    section: str,
    measure: str,
    statistic: str = "",
    value: float | Undefined | None = None,
    n: int | None = None,
    *,
    topic: str = "",
    system: str = "",
    pair: tuple[str, str] = ("", ""),
    note: str = "",
) -> Row:
    if isinstance(value, Undefined):
        note, value = value.reason, None
    return Row(section, topic, system, *pair, measure, statistic, value, n, note)


def _ends(interval: Interval | Undefined) -> dict[str, float | Undefined]:
    if isinstance(interval, Undefined):
        return {"ci_low": interval, "ci_high": interval}
    return {"ci_low": interval.low, "ci_high": interval.high}


def _summary_rows(section: str, measure: str, summary: Summary, system: str = "") -> Iterator[Row]:
    values = {name: getattr(summary, name) for name in ("mean", "sd", "min", "max")}
    for statistic, value in (values | _ends(summary.ci)).items():
        yield _row(section, measure, statistic, value, summary.n, system=system)


def _selection_rows(half: SelectionAgreement) -> Iterator[Row]:
    yield _row("selections", "annotators", "count", half.annotators)
    yield _row("selections", "answers", "count", half.answers)
    for measure in SELECTION_MEASURES:
        yield from _summary_rows("selections", measure, getattr(half, measure))
    for topic in half.topics:
        for measure in (*SELECTION_MEASURES, "sentences", "picked", "pairs", "tau_pairs"):
            statistic = "value" if measure in SELECTION_MEASURES else "count"
            value = getattr(topic, measure)
            yield _row("selections", measure, statistic, value, topic.annotators, topic=topic.id)


def _ordering_rows(half: OrderingAgreement) -> Iterator[Row]:
    yield _row("orderings", "annotators", "count", half.annotators)
    yield _row("orderings", "answers", "count", half.answers)
    for measure in AGREEMENT_MEASURES:
        yield from _summary_rows("orderings", measure, getattr(half, measure))
    for topic in half.topics:
        if topic.title:
            yield _row("topics", "title", topic=topic.id, note=topic.title)
        for measure in AGREEMENT_MEASURES:
            value = getattr(topic, measure)
            yield _row("topics", measure, "value", value, topic.annotators, topic=topic.id)
        test = topic.test if isinstance(topic.test, str) else ""
        yield _row("topics", "kendall_w", "p", topic.p, topic.annotators, topic=topic.id, note=test)
    for own in half.against_rest:
        for row in _summary_rows("against_rest", "tau", own.tau):
            yield row._replace(annotator=own.annotator)
    pull = half.start_pull
    yield from _summary_rows("start_pull", "tau", pull.tau)
    yield _row("start_pull", "unchanged", "count", pull.unchanged, pull.answers)
    if isinstance(half.matrix, Undefined):
        yield _row("pairs", "tau", "mean", half.matrix)
    else:
        for first, second, tau, n in half.matrix.pairs():
            yield Row("pairs", "", "", first, second, "tau", "mean", tau, n, "")


def _grade_rows(half: GradeAgreement) -> Iterator[Row]:
    for measure in ("judges", "items", "answers"):
        yield _row("grades", measure, "count", getattr(half, measure))
    for statistic in ("value", "panels", "chi2", "df", "p"):
        value = getattr(half.kendall_w, statistic)
        yield _row("grades", "kendall_w", statistic, value, half.kendall_w.items)
    overall = {key: getattr(half, key) for key in COEFFICIENTS}
    for section, coefficients in (("grades", overall), ("prediction", half.prediction)):
        for measure, found in coefficients.items():
            for statistic, value in ({"value": found.value} | _ends(found.ci)).items():
                yield _row(section, measure, statistic, value, found.items)
    yield from _judge_rows(half)
    for system in half.systems:
        yield from _share_rows(system)
        yield from _mark_rows(system)
    yield from _comparison_rows(half)
    yield _row("grades", "kind", note=half.kind)
    yield _row("grades", "verdict", note=str(half.verdict))
    for system in half.systems:
        for score in SCORES_OF_KIND[half.kind]:
            ends = _ends(getattr(system, f"{score}_ci"))
            for statistic, value in ({"value": getattr(system, score)} | ends).items():
                yield _row("system_scores", score, statistic, value, system.n, system=system.name)
    for model in half.models:
        yield from _model_rows(model)


def _model_rows(model: ModelJudge) -> Iterator[Row]:
    passed = model.alt_test.passed
    measures = {
        "spearman": {"value": model.spearman.value} | _ends(model.spearman.ci),
        "system_tau": {"value": model.system_tau},
        "alt_test": vars(model.alt_test)
        | {"passed": passed if isinstance(passed, Undefined) else int(passed)},
    }
    for measure, values in measures.items():
        for statistic, value in values.items():
            who = model.name, ""
            yield _row("models", measure, statistic, value, model.n, pair=who, note=MODEL_LABELLED)


def _judge_rows(half: GradeAgreement) -> Iterator[Row]:
    for panel in half.panels:
        judges = json.dumps(panel.judges, ensure_ascii=False)
        for statistic in ("value", "chi2", "df", "p"):
            value = getattr(panel, statistic)
            yield _row("panels", "kendall_w", statistic, value, panel.items, pair=(judges, ""))
    for own in half.severity:
        for statistic, value in ({"value": own.value} | _ends(own.ci)).items():
            yield _row("judges", "severity", statistic, value, own.n, pair=(own.judge, ""))
    if isinstance(half.pairs, Undefined):
        yield _row("judge_pairs", "kappa", "value", half.pairs)
        return
    for pair in half.pairs:
        who = pair.first, pair.second
        yield _row("judge_pairs", "kappa", "value", pair.kappa, pair.n, pair=who)
        yield _row("judge_pairs", "raw_agreement", "value", pair.agreement, pair.n, pair=who)
        if isinstance(pair.confusion, Undefined):
            continue
        for first, counts in zip(half.scale, pair.confusion, strict=True):
            for second, count in zip(half.scale, counts, strict=True):
                if count:
                    yield _row("confusion", first, second, count, pair.n, pair=who)


def _share_rows(system: SystemGrades) -> Iterator[Row]:
    for given in (*system.grades, system.acceptable):
        if isinstance(given, Undefined):
            yield _row("system_grades", ACCEPTABLE, "share", given, system.n, system=system.name)
            continue
        values = {"count": given.count, "share": given.share} | _ends(given.ci)
        for statistic, value in values.items():
            yield _row("system_grades", given.grade, statistic, value, system.n, system=system.name)


def _comparison_rows(half: GradeAgreement) -> Iterator[Row]:
    if isinstance(half.comparisons, Undefined):
        yield _row("comparisons", "better", "effect", half.comparisons)
        return
    yield _row("comparisons", "warning", note=STOPPING_WARNING)
    for pair in half.comparisons:
        values = {name: getattr(pair, name) for name in COMPARISON_VALUES} | _ends(pair.ci)
        for statistic, value in values.items():
            row = _row("comparisons", "better", statistic, value, pair.n, system=pair.first)
            yield row._replace(other_system=pair.second)
    for pair in half.comparisons:
        test = pair.these_judges
        values = {name: getattr(test, name) for name in THESE_JUDGES_VALUES} | _ends(test.ci)
        for statistic, value in values.items():
            row = _row("these_judges", "better", statistic, value, pair.topics, system=pair.first)
            yield row._replace(other_system=pair.second)


def _mark_rows(system: SystemGrades) -> Iterator[Row]:
    marks = system.marks
    for statistic, value in (("count", marks.count), ("per_text", marks.per_text)):
        yield _row("system_marks", "marks", statistic, value, system.n, system=system.name)
    for join in marks.joins:
        # As JSON, since an id may hold any separator.
        place = {"round": join.round, "before": join.before, "after": join.after}
        yield _row(
            "marked_joins",
            "marks",
            "count",
            join.marked,
            join.judges,
            topic=join.topic,
            system=system.name,
            note=json.dumps(place, ensure_ascii=False),
        )


def _system_rows(system: SystemScores) -> Iterator[Row]:
    for measure in SYSTEM_MEASURES:
        yield from _summary_rows("systems", measure, getattr(system, measure), system.name)
    for topic in system.topics:
        for measure in SYSTEM_MEASURES:
            value = getattr(topic, measure)
            yield _row("system_topics", measure, "value", value, topic=topic.id, system=system.name)


def stream(report: Report) -> Iterator[bytes]:
    end = None if report.names_criteria else -1
    return _file(Row._fields[:end], (row[:end] for row in report_rows(report)))


def write(document: Document) -> bytes:
    """Any document's tables, as tidily. A table's first two columns of text name its rows."""
    about = [
        *(("notice", notice) for notice in document.notices),
        *(("result", finding) for finding in document.findings),
        ("title", document.title),
        ("signature", document.signature),
    ]
    tables = (table for section in document.sections.values() for table in section)
    chunks = _file(
        ("table", "row", "detail", "column", "value", "note"),
        [
            *(("about", name, "", "", None, text) for name, text in about),
            *(row for table in tables for row in _cell_rows(table)),
        ],
    )
    return b"".join(chunks)


def _cell_rows(table: Table) -> Iterator[tuple[object, ...]]:
    for row in table.rows:
        cells = list(zip(table.columns, row, strict=True))
        first, second, *_ = [*(str(cell) for c, cell in cells if c.kind == "text"), "", ""]
        for column, cell in cells:
            if isinstance(cell, Interval):
                for end, value in cell._asdict().items():
                    yield table.key, first, second, f"{column.heading}, {end}", value, ""
            elif isinstance(cell, Undefined):
                yield table.key, first, second, column.heading, None, cell.reason
            elif isinstance(cell, int | float):
                yield table.key, first, second, column.heading, cell, ""


def _file(header: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return in_chunks(_lines(chain([header], rows)), "utf-8-sig")


def _lines(rows: Iterator[Sequence[object]]) -> Iterator[str]:
    # The same few names fill millions of cells.
    guarded = cache(as_text)
    while batch := list(islice(rows, ROWS_AT_ONCE)):
        text = io.StringIO()
        csv.writer(text).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in batch
        )
        yield text.getvalue()


CSV = Format(
    label="CSV",
    purpose="One tidy table with a number in each row, for R and pandas.",
    extension="csv",
    content_type="text/csv; charset=utf-8",
    stream=stream,
)

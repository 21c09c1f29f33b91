"""An experiment's result as files, written from its tables by the report's own writers."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from evaluation.experiments import tables
from evaluation.experiments.verdict import best_first, by_reference, verdict
from evaluation.reports.analysis.measures import SYSTEM_MEASURES
from evaluation.reports.analysis.systems import SystemScores
from evaluation.reports.charts import CHART_TYPES, Chart, chart_file, lines
from evaluation.reports.charts.systems import scores_chart
from evaluation.reports.formats import FORMATS, csv, html, tex, xlsx
from evaluation.reports.formats.base import Document, in_one_piece
from evaluation.reports.formats.json import Data, as_json, summary_from
from evaluation.reports.tables.table import Table, intervals_apart
from evaluation.stats import Undefined

SCORES, RUNS = "Scores", "Runs of sentences"


def _methods_chart(result: Data) -> Chart:
    scores = [
        SystemScores(
            name,
            **{key: summary_from(result["methods"][name][key]) for key in SYSTEM_MEASURES},
            topics=(),
        )
        for name in best_first(result)
    ]
    gold = "the reference orders" if by_reference(result) else "the annotators"
    return scores_chart(scores, f"How close methods come to {gold}")


EXPERIMENT_CHARTS: dict[str, Callable[[Data], Chart]] = {
    "methods": _methods_chart,
    "precision": lambda result: lines.precision(result["methods"]),
}


def experiment_chart(result: Data, name: str, kind: str) -> bytes:
    footer = [*result["notices"], f"Signature: {result['signature']}"]
    return chart_file(
        EXPERIMENT_CHARTS[name](result), kind, language=result["language"], footer=footer
    )


def _document(result: Data, *, by_topic: bool = False) -> Document:
    sections: dict[str, Sequence[Table | None]] = {
        SCORES: [tables.means_table(result), tables.summaries_table(result)],
        "Differences": tables.difference_tables(result),
        RUNS: [tables.precision_table(result)],
        "Inside the methods": [*tables.weight_tables(result), *tables.svm_tables(result)],
        "By topic": [tables.topics_table(result)] if by_topic else [],
    }
    found = {
        heading: [intervals_apart(table) for table in section if table]
        for heading, section in sections.items()
    }
    return Document(
        kind="Experiment",
        title=result["title"],
        language=result["language"],
        notices=result["notices"],
        findings=[verdict(result), tables.extent(result)],
        signature=result["signature"],
        sections={heading: section for heading, section in found.items() if section},
    )


def _page(result: Data) -> bytes:
    drawn = {SCORES: "methods", RUNS: "precision"}
    charts = {heading: {name: EXPERIMENT_CHARTS[name](result)} for heading, name in drawn.items()}
    return html.write(_document(result), charts)


_WRITERS: dict[str, Callable[[Data], bytes]] = {
    "tex": lambda result: tex.write(_document(result)),
    "xlsx": lambda result: xlsx.write(_document(result, by_topic=True)),
    "csv": lambda result: csv.write(_document(result, by_topic=True)),
    "html": _page,
    "json": lambda result: as_json(result).encode(),
}
# Each renders an experiment's result.
EXPERIMENT_FORMATS = {
    name: replace(FORMATS[name], stream=in_one_piece(write)) for name, write in _WRITERS.items()
}


def every_file(result: Data) -> dict[str, bytes]:
    files = {f"experiment.{name}": write(result) for name, write in _WRITERS.items()}
    for name, chart in EXPERIMENT_CHARTS.items():
        if not isinstance(chart(result).draw, Undefined):
            files |= {f"{name}.{k}": experiment_chart(result, name, k) for k in CHART_TYPES}
    return files

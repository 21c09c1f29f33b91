"""Everything that a paper's supplement needs, in one file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from evaluation.reports.analysis.report import Report
from evaluation.reports.charts import CHART_TYPES, chart_file, every_chart
from evaluation.reports.formats.base import Format, zip_stream
from evaluation.reports.formats.csv import CSV
from evaluation.reports.formats.datasheet import datasheet
from evaluation.reports.formats.html import HTML
from evaluation.reports.formats.json import JSON
from evaluation.reports.formats.methods_paragraph import methods_paragraph
from evaluation.reports.formats.raw_answers import ANSWER_TABLES, answer_table
from evaluation.reports.formats.soc import soc_files
from evaluation.reports.formats.tex import TEX
from evaluation.reports.formats.xlsx import XLSX
from evaluation.reports.plain_text import one_line
from evaluation.stats import Undefined
from studies.corpus import Study, dump_study
from studies.corpus.model import Participant
from studies.corpus.open_links import without_exits

CONTENTS = """\
report.html    Every table and chart, to read or print
report.xlsx    A sheet for each table
report.tex     The tables in LaTeX
report.csv     One number in each row, for R and pandas
report.json    The same numbers, for scripts
answers/       The raw answers that count, one in each row, and the people and their notes
charts/        Each chart that has something to show, as SVG and PDF
preflib/       The annotators' orderings, a .soc file for each topic that has any
experiments/   A folder for each of the newest ten finished experiments, as it stood when it ran
methods.txt    A paragraph for a paper's methods section
datasheet.md   The study's design, with the questions that are left for you
study.json     The study and its answers, with people under their pseudonyms

To compute the numbers again: ordinate agreement study.json --json

Comments, notes, reasons for exclusion and imported ids in study.json and answers/ are free text
and may name someone. Read them before you share it.
"""


def _without_identity(person: Participant) -> Participant:
    """A file's own keys on a participant are facts about the person, such as an address."""
    handed_in = tuple(each.without_free_text() for each in person.questionnaires)
    return replace(person, identity="", extra={}, questionnaires=handed_in)


def stream(
    report: Report, study: Study, experiments: Mapping[str, bytes] | None = None
) -> Iterator[bytes]:
    """`experiments` holds the files of that folder, by their paths in it."""
    study = replace(study, participants=tuple(map(_without_identity, study.participants)))
    title = report.title or "Untitled study"
    about = [one_line(line) for line in (title, *report.notices, f"Signature: {report.signature}")]
    warnings: list[str] = []
    study_file = dump_study(without_exits(study), warn=warnings.append)
    readme = "\n".join([*about, *warnings, "", CONTENTS]).encode()
    reports = {f"report.{f.extension}": f.stream(report) for f in (HTML, XLSX, TEX, CSV, JSON)}
    files = {
        "methods.txt": "\n".join([methods_paragraph(report, study), "", *about[1:], ""]).encode(),
        "datasheet.md": datasheet(report, study).encode(),
        "study.json": study_file.encode(),
        **{f"answers/{name}.csv": answer_table(study, name) for name in ANSWER_TABLES},
        **{f"preflib/{name}": content for name, content in soc_files(report, study).items()},
        **{f"experiments/{path}": content for path, content in (experiments or {}).items()},
    }
    for name, chart in every_chart(report).items():
        if not isinstance(chart.draw, Undefined):
            for kind in CHART_TYPES:
                files[f"charts/{name}.{kind}"] = chart_file(
                    chart, kind, language=report.language, footer=about[1:]
                )
    others = {name: [content] for name, content in files.items()}
    yield from zip_stream({"README.txt": [readme], **reports, **others})


ZIP = Format(
    label="Everything",
    purpose="All the files below, charts, the study file, a methods paragraph and a datasheet.",
    extension="zip",
    content_type="application/zip",
    stream=stream,
    whole=True,
)

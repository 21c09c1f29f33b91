"""The report as one tidy table for R, pandas and spreadsheets."""

import csv
import io

from evaluation.reports.formats.base import Format
from evaluation.reports.report import Report
from evaluation.reports.rows import Row, report_rows
from studies.corpus.formula_guard import as_text


def render(report: Report) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Row._fields)
    writer.writerows([_guarded(cell) for cell in row] for row in report_rows(report))
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _guarded(cell: object) -> object:
    return as_text(cell) if isinstance(cell, str) else cell


CSV = Format(
    label="CSV",
    purpose="One tidy table with a number in each row, for R and pandas.",
    extension="csv",
    content_type="text/csv; charset=utf-8",
    render=render,
)

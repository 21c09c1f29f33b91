"""The report as one tidy table for R, pandas and spreadsheets."""

import csv
import io
import re

from evaluation.reports.formats.base import Format
from evaluation.reports.report import Report
from evaluation.reports.rows import Row, report_rows

# Text that already starts with apostrophes gets one more, so that the guard can be undone.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@])")


def render(report: Report) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow(Row._fields)
    writer.writerows([_guarded(cell) for cell in row] for row in report_rows(report))
    # Without the byte order mark, Excel reads the file in the system's legacy encoding.
    return text.getvalue().encode("utf-8-sig", errors="backslashreplace")


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and FORMULA.match(cell) else cell


CSV = Format(label="CSV", extension="csv", content_type="text/csv; charset=utf-8", render=render)

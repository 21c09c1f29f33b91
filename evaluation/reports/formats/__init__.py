"""The files that a report can be written as. A new format is one module and one line here."""

from evaluation.reports.formats.base import Format
from evaluation.reports.formats.csv import CSV
from evaluation.reports.formats.json import JSON

FORMATS: dict[str, Format] = {
    "json": JSON,
    "csv": CSV,
}

"""The files that a report can be written as. A new format is one module and one line here."""

from evaluation.reports.formats.base import Format
from evaluation.reports.formats.csv import CSV
from evaluation.reports.formats.html import HTML
from evaluation.reports.formats.json import JSON
from evaluation.reports.formats.soc import SOC
from evaluation.reports.formats.tex import TEX
from evaluation.reports.formats.xlsx import XLSX
from evaluation.reports.formats.zip import ZIP

FORMATS: dict[str, Format] = {
    "html": HTML,
    "xlsx": XLSX,
    "tex": TEX,
    "csv": CSV,
    "json": JSON,
    "soc": SOC,
    "zip": ZIP,
}

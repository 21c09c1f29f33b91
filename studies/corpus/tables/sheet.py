"""Rows of text, whatever format they came in, and the limits on their number."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from studies.corpus.errors import InputError
from studies.corpus.json_text import UNSTORABLE
from studies.corpus.written_dates import cell_date

MOST_ROWS = 1_000_000
MOST_COLUMNS = 10_000
MOST_CELLS = 10_000_000
# What R, pandas, SQL and spreadsheets write in an empty cell.
MISSING = frozenset({"", "na", "n/a", "#n/a", "nan", "null", "none", "\\n", "<na>", ".", "-", "–"})
NUMBER = re.compile(r"[+-]?(?:\d{1,18}(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d\d?)?")
INVISIBLE = "\ufeff\u200b\u200e\u200f\x1a"


class Row(NamedTuple):
    line: int
    cells: list[str]
    after_blank: bool = False


@dataclass(frozen=True, kw_only=True)
class Sheet:
    name: str
    # "CSV", "TSV", "Excel" or "JSON Lines"
    format: str
    encoding: str = ""
    # Without the blank ones.
    rows: list[Row]

    def place(self, line: int) -> str:
        return f"{self.name}, {'row' if self.format == 'Excel' else 'line'} {line}"


def filled_rows(name: str, lines: Iterable[tuple[int, list[str]]]) -> list[Row]:
    """The rows that hold something, with their cells trimmed."""
    rows: list[Row] = []
    widest, after_blank = 0, False
    for line, cells in lines:
        widest = max(widest, len(cells))
        check_size(name, rows=len(rows) + 1, columns=widest)
        cells = [cell.strip().strip(INVISIBLE).strip() for cell in cells]
        if UNSTORABLE.search("".join(cells)):
            raise InputError(
                f"{name}, line {line}: holds a NUL or another character that is not text. "
                "Remove it, or save the table again as UTF-8 CSV."
            )
        if any(cells):
            rows.append(Row(line, cells, after_blank))
        after_blank = not any(cells)
    return rows


def check_size(name: str, *, rows: int, columns: int) -> None:
    if rows > MOST_ROWS or columns > MOST_COLUMNS or rows * columns > MOST_CELLS:
        raise InputError(
            f"{name}: the table is too large. The limits are {MOST_ROWS:,} rows, "
            f"{MOST_COLUMNS:,} columns and {MOST_CELLS:,} cells. Split it, or delete stray cells."
        )


def cell_text(value: object) -> str:
    if isinstance(value, date):
        return cell_date(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def is_missing(cell: str) -> bool:
    return cell.lower() in MISSING


@lru_cache(maxsize=4096)
def number(cell: str) -> float | None:
    """A comma is a decimal mark, except in 1,000, where it could as well part thousands."""
    cell = unicodedata.normalize("NFKC", cell)
    if not re.search(r",\d{3}$", cell):
        cell = cell.replace(",", ".")
    cell = cell.replace("\u2212", "-").removeprefix("'")
    return float(cell) if NUMBER.fullmatch(cell) else None

"""The report as a workbook: a sheet for each table, with numbers at full precision."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from typing import Any

from evaluation.reports.analysis.report import Report
from evaluation.reports.formats.base import (
    EARLIEST_DATE,
    Document,
    Format,
    in_one_piece,
    report_document,
)
from evaluation.reports.plain_text import one_line, width
from evaluation.reports.tables import LONGEST_KEY
from evaluation.reports.tables.table import Cell, Column, Table, spelt
from evaluation.stats import Interval, Undefined
from studies.corpus import InputError

NUMBER_FORMATS = {
    "text": "General",
    "count": "#,##0",
    "number": "0.000",
    "share": "0.0%",
    "p": "[<0.001]0.0E+00;0.000",
}
HEADER_ROW = 3
# Excel's limits, past which XlsxWriter drops or cuts what it is given. A cell's are UTF-16 units.
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767
LONG_TEXTS = "long-texts"
WIDEST = 60
LINE_POINTS = 15
WHY = Column("Why undefined", "text")


class Book:
    def __init__(self, buffer: io.BytesIO) -> None:
        from xlsxwriter import Workbook

        self.file = Workbook(buffer, {"in_memory": True})
        self.file.set_properties({"created": datetime(*EARLIEST_DATE)})
        self.style = cache(lambda **options: self.file.add_format({"valign": "top", **options}))
        # The rest of each text that no cell can hold, in parts.
        self.overflow: list[str] = []

    def text(self, sheet: Any, row: int, column: int, text: str, **options: Any) -> None:
        # The quote prefix keeps it text even after someone edits the cell.
        style, text = self.style(quote_prefix=True, **options), one_line(text)
        if len(text.encode("utf-16-le", "replace")) > 2 * LONGEST_CELL:
            text = self._continued(text)
        self.write(sheet, row, column, text, style)

    def write(self, sheet: Any, row: int, column: int, text: str, style: Any) -> None:
        if text.startswith("<r>"):
            # XlsxWriter would take this for its own markup.
            sheet.write_rich_string(row, column, text[0], self.style(), text[1:], style)
        elif text:
            sheet.write_string(row, column, text, style)

    def _continued(self, text: str) -> str:
        # Any character takes at most two units, and the pointer needs room.
        size = LONGEST_CELL // 3
        first, *others = (text[start : start + size] for start in range(0, len(text), size))
        row = len(self.overflow) + 1
        self.overflow += others
        return f"{first} [continued in {LONG_TEXTS}, rows {row} to {len(self.overflow)}]"


def render(report: Report) -> bytes:
    return write(report_document(report))


def write(document: Document) -> bytes:
    buffer = io.BytesIO()
    book = Book(buffer)
    tables = [table for section in document.sections.values() for table in section]
    tables = [part for table in tables for part in _parts(table)]
    _about(book, document, tables)
    for table in tables:
        _sheet(book, table)
    if book.overflow:
        _check_size(LONG_TEXTS, len(book.overflow), MOST_ROWS, "rows")
        sheet = _add_sheet(book, LONG_TEXTS)
        for row, part in enumerate(book.overflow):
            book.write(sheet, row, 0, part, book.style(quote_prefix=True))
    book.file.close()
    return buffer.getvalue()


def _parts(table: Table) -> Iterator[Table]:
    """A table with more rows than a sheet has goes on in further sheets."""
    size = MOST_ROWS - HEADER_ROW - 1
    starts = range(0, len(table.rows), size)
    if len(starts) <= 1:
        yield table
        return
    for number, start in enumerate(starts, 1):
        ending = f" ({number})"
        yield replace(
            table,
            key=table.key[: LONGEST_KEY - len(ending)] + ending,
            title=f"{table.title}, part {number} of {len(starts)}",
            rows=table.rows[start : start + size],
        )


def _check_size(name: str, count: int, most: int, what: str) -> None:
    if count > most:
        raise InputError(
            f"The sheet “{name}” needs {count:,} {what}, and Excel has {most:,}. "
            "Download the report as CSV or JSON."
        )


def _add_sheet(book: Book, name: str) -> Any:
    sheet = book.file.add_worksheet(name)
    sheet.set_row(0, 1.6 * LINE_POINTS)
    sheet.set_landscape()
    sheet.fit_to_pages(1, 0)
    return sheet


def _about(book: Book, document: Document, tables: list[Table]) -> None:
    sheet = _add_sheet(book, "about")
    sheet.hide_gridlines(2)
    sheet.set_column(0, 0, 28)
    sheet.set_column(1, 1, max(len(document.signature), WIDEST))
    book.text(sheet, 0, 0, document.kind, bold=True, font_size=14)
    facts = [
        ("Study", document.title),
        *(("Notice", notice) for notice in document.notices),
        *(("Result", finding) for finding in document.findings),
        ("Signature", document.signature),
    ]
    for row, (name, text) in enumerate(facts, 2):
        book.text(sheet, row, 0, name, bold=True)
        book.text(sheet, row, 1, text, text_wrap=True)
    link = book.style(font_color="#0f6b66", underline=1)
    for row, table in enumerate(tables, len(facts) + 3):
        sheet.write_url(row, 0, f"internal:'{table.key}'!A1", link, table.key)
        book.text(sheet, row, 1, table.title)


def _sheet(book: Book, table: Table) -> None:
    sheet = _add_sheet(book, table.key)
    columns = _flat_columns(table)
    _check_size(table.key, len(columns), MOST_COLUMNS, "columns")
    total = 0
    for place, (column, cells) in enumerate(columns):
        widest = max((width(spelt(cell, column.kind)) for cell in cells), default=0)
        size = min(max(widest, width(column.heading), 7) + 3, WIDEST)
        total += size
        sheet.set_column(place, place, size)
        side: dict[str, Any] = {"align": "right"}
        if column.kind == "text":
            # Keeps it apart from a number on its left.
            side = {"align": "left", "indent": min(place, 1)}
        head = {"bold": True, "bottom": 1, "bg_color": "#e1f0ed"}
        book.text(sheet, HEADER_ROW, place, column.heading, **side, **head)
        number = book.style(num_format=NUMBER_FORMATS[column.kind])
        for row, cell in enumerate(cells, HEADER_ROW + 1):
            if isinstance(cell, Undefined):
                book.text(sheet, row, place, str(cell), **side, font_color="#5a6260", italic=True)
            elif isinstance(cell, int | float):
                whole = isinstance(cell, int) and column.kind == "number"
                sheet.write_number(row, place, cell, book.style() if whole else number)
            else:
                book.text(sheet, row, place, spelt(cell), **side, text_wrap=widest > WIDEST)
    book.text(sheet, 0, 0, table.title, bold=True, font_size=14)
    sheet.merge_range(1, 0, 1, max(len(columns) - 1, 1), "")
    book.text(sheet, 1, 0, table.caption, text_wrap=True, font_color="#5a6260")
    sheet.set_row(1, LINE_POINTS * (width(table.caption) // total + 1))
    sheet.freeze_panes(HEADER_ROW + 1, 0)
    sheet.repeat_rows(HEADER_ROW)


def _flat_columns(table: Table) -> list[tuple[Column, list[Cell]]]:
    """An interval takes two columns, and a last one says why a row has undefined cells."""
    flat: list[tuple[Column, list[Cell]]] = []
    for place, column in enumerate(table.columns):
        cells = [row[place] for row in table.rows]
        if any(isinstance(cell, Interval) for cell in cells):
            for end in Interval._fields:
                ends = [getattr(cell, end, cell) for cell in cells]
                flat.append((Column(f"{column.heading}, {end}", column.kind), ends))
        else:
            flat.append((column, cells))
    reasons: list[Cell] = [
        " ".join(dict.fromkeys(cell.reason for cell in row if isinstance(cell, Undefined)))
        for row in table.rows
    ]
    return [*flat, (WHY, reasons)] if any(reasons) else flat


XLSX = Format(
    label="Excel",
    purpose="A sheet for each table, with numbers at full precision.",
    extension="xlsx",
    content_type="application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    stream=in_one_piece(render),
)

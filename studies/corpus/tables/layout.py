"""Where a sheet's header and body are, among titles, notes and totals."""

import re
from collections import Counter
from collections.abc import Iterable

from studies.corpus.errors import InputError
from studies.corpus.phrasing import quote
from studies.corpus.tables.columns import KNOWN, header_key
from studies.corpus.tables.sheet import Row, Sheet

HEADER_WITHIN_ROWS = 50


def filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def find_header(sheet: Sheet, chosen: Iterable[str] = ()) -> int:
    """The row with the most headers that we know or were told, else the first full one."""
    if sheet.format == "JSON Lines":
        return 0
    known = KNOWN | {header_key(header) for header in chosen if header}
    top = sheet.rows[:HEADER_WITHIN_ROWS]
    counts = [len(known.intersection(map(header_key, row.cells))) for row in top]
    if max(counts) > 1:
        return counts.index(max(counts))
    usual = Counter(map(filled, top)).most_common(1)[0][0]
    # The corner above a column of ids may be empty.
    enough = min(usual, max(2, usual - 1))
    return next(index for index, row in enumerate(top) if filled(row) >= enough)


def split_sheet(sheet: Sheet, start: int, warnings: list[str]) -> tuple[list[str], list[Row]]:
    """The headers in row `start`, and the rows of data under them, all of one length."""
    headers = sheet.rows[start].cells
    body = [row for row in sheet.rows[start + 1 :] if row.cells != headers]
    if sheet.format != "JSON Lines":
        body = _without_notes(sheet, body, filled(sheet.rows[start]), warnings)
    # R writes no header above its row numbers.
    if (
        body
        and all(
            len(row.cells) == len(headers) + 1 and row.cells[-1] and row.cells[0].isdigit()
            for row in body
        )
        and len(body) > 1
        and [row.cells[0] for row in body[:2]] == ["1", "2"]
    ):
        headers = ["", *headers]
    width = len(headers)
    for row in body:
        if any(row.cells[width:]):
            raise InputError(
                f"{sheet.place(row.line)}: the row has {len(row.cells)} cells, but the header has "
                f"{width}. Put quotes around any cell that holds the delimiter."
            )
    return headers, [
        row if len(row.cells) == width else row._replace(cells=(row.cells + [""] * width)[:width])
        for row in body
    ]


def _without_notes(sheet: Sheet, body: list[Row], width: int, warnings: list[str]) -> list[Row]:
    def is_remark(row: Row) -> bool:
        return width > 1 and row.cells[0].startswith("#") and filled(row) == 1

    def is_footer(row: Row) -> bool:
        first = next(cell for cell in row.cells if cell)
        if re.fullmatch(r"(?i)(?:grand )?(?:totals?|sum|mean|average):?", first):
            return sum(first in other.cells for other in body) == 1
        # A lone word or number may be a row that was cut short.
        return width > 1 and filled(row) == 1 and " " in first

    # Some tables give the columns' units in a row of their own.
    if len(body) > 1 and all(re.fullmatch(r"|\(\D*\)|\[\D*\]|-", cell) for cell in body[0].cells):
        body = body[1:]
    end = len(body)
    while end > 1 and is_footer(body[end - 1]):
        end -= 1
    for row in body[end:]:
        text = quote(" ".join(filter(None, row.cells)))
        warnings.append(f"{sheet.place(row.line)}: {text} was left out as a note or a total.")
    return [row for row in body[:end] if not is_remark(row)]

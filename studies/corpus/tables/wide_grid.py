"""The values of a wide table, parted from its headers, ids and comments."""

import re
from dataclasses import dataclass

from studies.corpus.errors import InputError
from studies.corpus.model import GRADES
from studies.corpus.phrasing import quote, quote_all
from studies.corpus.tables.columns import KNOWN, header_key
from studies.corpus.tables.grades import read_grade
from studies.corpus.tables.ids import plain_ids
from studies.corpus.tables.layout import find_header, split_sheet
from studies.corpus.tables.sheet import Row, Sheet, is_missing, number

RATER_WORDS = (
    "rater|judge|annotator|coder|observer|participant|worker|expert|reviewer|assessor|respondent"
    "|evaluator|grader|voter"
)
ITEM_WORDS = "item|unit|extract|sentence|question|object|stimulus|summary|system|document|text"
# A subject or a person is as often the one rated as the one who rates.
ID_HEADER = re.compile(
    rf"(?:(?:{RATER_WORDS}|{ITEM_WORDS}|subject|person|patient|case|row|topic)s?)?"
    r"(?:id|name|no|number)?|index|unnamed0"
)
NO_VALUES = re.compile(r"(?:comment|note|remark|total)s?|sum|mean|average|median|seconds|timestamp")


@dataclass(frozen=True, kw_only=True)
class Grid:
    sheet: Sheet
    lines: list[int]
    # The columns that name the rows, by header key.
    ids: dict[str, list[str]]
    headers: list[str]
    # By row, then by header; None is a gap.
    values: list[list[str | float | None]]


def read_grid(sheet: Sheet, warnings: list[str]) -> Grid:
    headers, body = _headers_and_body(sheet, warnings)
    ids: dict[str, list[str]] = {}
    columns: dict[int, list[str]] = {}
    left_out = []
    for index, header in enumerate(headers):
        cells, key = [row.cells[index] for row in body], header_key(header)
        given = [cell for cell in cells if not is_missing(cell)]
        if not given:
            continue
        is_text = 2 * sum(map(_is_value, given)) < len(given)
        is_id = bool(ID_HEADER.fullmatch(key)) or key in KNOWN
        if NO_VALUES.fullmatch(key) or (is_text and not is_id and (columns or ids)):
            left_out.append(header)
        elif is_text or (is_id and (key or not columns)):
            ids[key] = plain_ids(cells)
        else:
            columns[index] = cells
    if not ids and _first_counts_rows(headers, columns):
        first = min(columns)
        ids[header_key(headers[first])] = plain_ids(columns.pop(first))
    if len(columns) < 2:
        raise InputError(
            f"{sheet.name}: the headers {quote_all(filter(None, headers))} are not those of "
            "orderings (topic, annotator, extract, position) or grades (topic, system, judge, "
            "grade), nor are there two columns of numbers. Rename or add columns."
        )
    if left_out:
        warnings.append(f"{sheet.name}: these columns were left out: {quote_all(left_out)}.")
    names = [headers[index] or f"column {index + 1}" for index in columns]
    if len(set(names)) < len(names):
        twice = next(name for index, name in enumerate(names) if name in names[:index])
        raise InputError(f"{sheet.name}: two columns have the header {quote(twice)}. Rename one.")
    values = [
        [None if is_missing(cell) else read_grade(cell, sheet.place(row.line)) for cell in cells]
        for row, cells in zip(body, zip(*columns.values(), strict=True), strict=True)
    ]
    if len({type(value) for row in values for value in row if value is not None}) > 1:
        raise InputError(f"{sheet.name}: the table mixes words and numbers. Use one or the other.")
    return Grid(sheet=sheet, lines=[r.line for r in body], ids=ids, headers=names, values=values)


def _is_value(cell: str) -> bool:
    return cell.lower() in GRADES or number(cell) is not None


def _headers_and_body(sheet: Sheet, warnings: list[str]) -> tuple[list[str], list[Row]]:
    start = find_header(sheet)
    first, rest = sheet.rows[start], sheet.rows[start + 1 :]
    if sheet.format == "JSON Lines" or not rest or _is_header(sheet, first, rest):
        headers, body = split_sheet(sheet, start, warnings)
        if not body:
            raise InputError(f"{sheet.name}: there are no rows under the header. Add some.")
        return headers, body
    warnings.append(f"{sheet.place(first.line)}: read as values, so the table has no header.")
    rows = sheet.rows[start:]
    width = max(len(row.cells) for row in rows)
    body = [row._replace(cells=(row.cells + [""] * width)[:width]) for row in rows]
    return [f"column {index}" for index in range(1, width + 1)], body


def _is_header(sheet: Sheet, first: Row, rest: list[Row]) -> bool:
    if not all(_is_value(cell) or is_missing(cell) for cell in first.cells[1:]):
        return True
    corner = first.cells[0]
    if not _is_value(corner) and ID_HEADER.fullmatch(header_key(corner)):
        ids = [row.cells[0] for row in rest]
        if corner or (all(ids) and len(set(ids)) == len(ids)):
            return True
    top = [value for value in map(number, first.cells) if value is not None]
    if len(top) < 2 or top != [top[0] + step for step in range(len(top))]:
        return False
    below = {number(cell) for row in rest for cell in row.cells}
    if len(rest) >= 5 and not below.issuperset(top):
        return True
    raise InputError(
        f"{sheet.place(first.line)}: {quote_all(first.cells)} could be headers or values. Start "
        "the table with a row of names, such as rater1, rater2 or item1, item2."
    )


def _first_counts_rows(headers: list[str], columns: dict[int, list[str]]) -> bool:
    """Numbers down the first column are ids where the other columns could not hold them."""
    if len(columns) < 3:
        return False
    first, *others = ([number(cell) for cell in cells] for cells in columns.values())
    highest = max(value or 0 for column in others for value in column)
    if first not in (list(range(len(first))), list(range(1, len(first) + 1))):
        distinct = len(set(first)) == len(first) > 4
        return distinct and all((value or 0) > 10 * highest > 0 for value in first)
    stems = [re.sub(r"\d+", "", header_key(headers[index])) for index in columns]
    if len(set(stems[1:])) == 1 and stems[0] != "column":
        return stems[0] != stems[1]
    return len(first) > 2 + highest

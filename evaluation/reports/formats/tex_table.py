"""One table in booktabs style, fitted to the width of the page."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from evaluation.reports.formats.tex_text import escaped
from evaluation.reports.plain_text import clipped, width, wrapped
from evaluation.reports.tables.cells import footnotes, spelt
from evaluation.reports.tables.table import Cell, Table
from evaluation.stats import Undefined

# Widths are in letters of the table's type.
PAGE = 100
GAP = 2
NARROWEST_TEXT = 14
# A row cannot break across pages, so it must be shorter than one.
LONGEST_CELL = 400
# A table with more lines becomes a longtable.
MOST_LINES = 24


@dataclass
class Fitted:
    place: int
    heading: str
    is_text: bool
    natural: int
    size: int

    @property
    def wraps(self) -> bool:
        return self.size < self.natural


def table_source(table: Table) -> Iterator[str]:
    for number, columns in enumerate(_parts(table)):
        label = f"tab:{table.key}" + (f"-{number + 1}" if number else "")
        title = escaped(table.title) + (" (more columns)" if number else "")
        stop = "" if title.endswith("?") else "."
        caption = rf"\caption{{\textbf{{{title}{stop}}} {escaped(table.meaning)}}}\label{{{label}}}"
        yield f"\n% ---- {label} ----"
        yield from _environment(table, columns, caption)


def _environment(table: Table, columns: list[Fitted], caption: str) -> Iterator[str]:
    notes = footnotes(table)
    layout = "@{}" + "".join(map(_alignment, columns)) + "@{}"
    head = "\\toprule\n" + " & ".join(map(_heading, columns)) + " \\\\\n\\midrule"
    rows = [
        " & ".join(_cell(row[c.place], table.columns[c.place].kind, c, notes) for c in columns)
        + r" \\"
        for row in table.rows
    ]
    reasons = [rf"\textsuperscript{{{n}}}\,{escaped(u.reason)}\par" for u, n in notes.items()]
    under = [r"\par\smallskip{\footnotesize\raggedright", *reasons, "}"] if reasons else []
    size = r"\small\setlength{\tabcolsep}{4pt}"
    if _lines(table, columns) <= MOST_LINES:
        yield from (r"\begin{table}[H]", r"\centering" + size, caption)
        yield from (rf"\begin{{tabular}}{{{layout}}}", head, *rows, r"\bottomrule")
        yield from (r"\end{tabular}", *under, r"\end{table}")
    else:
        yield from (r"\begingroup" + size, rf"\begin{{longtable}}{{{layout}}}", caption + r"\\")
        yield from (head, r"\endfirsthead", r"\caption[]{continued}\\", head, r"\endhead")
        yield from (r"\bottomrule", r"\endfoot", *rows, r"\end{longtable}", *under, r"\endgroup")


def _parts(table: Table) -> list[list[Fitted]]:
    """Columns that cannot share a page go to further tables, each led by the first names."""
    columns = [_measured(table, place) for place in range(len(table.columns))]
    names = [column for column in columns[:3] if column.is_text]
    parts: list[list[Fitted]] = [[]]
    for column in columns:
        if sum(_least(c) + GAP for c in (*parts[-1], column)) > PAGE:
            parts.append(list(names))
        parts[-1].append(column)
    for part in parts:
        while sum(column.size + GAP for column in part) > PAGE:
            max((c for c in part if c.size > _least(c)), key=lambda c: c.size).size -= 1
    return parts


def _measured(table: Table, place: int) -> Fitted:
    column = table.columns[place]
    cells = max((width(spelt(row[place], column.kind)) for row in table.rows), default=0)
    word = max(map(width, column.heading.split()), default=0)
    heading = wrapped(column.heading, min(max(cells, word, 12), 24), lines=4)
    natural = min(max(cells, *map(width, heading.split("\n"))), LONGEST_CELL)
    is_text = column.kind == "text" or natural > PAGE // 3
    return Fitted(place, heading, is_text, natural, natural)


def _least(column: Fitted) -> int:
    return min(column.natural, NARROWEST_TEXT) if column.is_text else column.natural


def _lines(table: Table, columns: list[Fitted]) -> int:
    wrapping = [column for column in columns if column.wraps]
    return sum(
        max((math.ceil(width(spelt(row[c.place])) / c.size) for c in wrapping), default=1) or 1
        for row in table.rows
    )


def _alignment(column: Fitted) -> str:
    if column.wraps:
        return rf">{{\raggedright\arraybackslash}}p{{{column.size / PAGE:.2f}\linewidth}}"
    return "l" if column.is_text else "r"


def _heading(column: Fitted) -> str:
    lines = [escaped(line) for line in column.heading.split("\n")]
    if len(lines) == 1 or column.wraps:
        return " ".join(lines)
    stacked = r"\\".join(lines)
    return rf"\begin{{tabular}}[b]{{@{{}}{_alignment(column)}@{{}}}}{stacked}\end{{tabular}}"


def _cell(cell: Cell, kind: str, column: Fitted, notes: dict[Undefined, int]) -> str:
    if isinstance(cell, Undefined):
        return rf"undefined\textsuperscript{{{notes[cell]}}}"
    return escaped(clipped(spelt(cell, kind), LONGEST_CELL), breakable=column.wraps)

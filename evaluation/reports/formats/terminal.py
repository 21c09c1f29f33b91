"""Tables for a terminal."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import rich.box
import rich.table
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderableType
from rich.text import Text

from evaluation.reports.analysis.report import Report
from evaluation.reports.tables import opening, terminal_tables
from evaluation.reports.tables.table import Cell, Table, TopicName, footnotes, lines_of, spelt
from evaluation.stats import Undefined

MOST_ROWS_OF_A_DETAIL = 45
GAP = 2
# Control characters, and the marks that turn the direction of the rest of a line.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def report_blocks(report: Report) -> Iterator[RenderableType]:
    return blocks(report.title, report.notices, terminal_tables(report), findings=opening(report))


def blocks(
    title: str,
    notices: Iterable[str],
    tables: Iterable[Table],
    *,
    about: str = "",
    findings: Iterable[str] = (),
) -> Iterator[RenderableType]:
    yield from (_plain(text, style) for text, style in ((title, "bold"), (about, "")) if text)
    yield from (_plain(notice, "yellow") for notice in notices)
    for finding in findings:
        yield from (Text(), _plain(finding))
    yield from (Printed(table) for table in tables if table.level != "appendix")


@dataclass(frozen=True)
class Printed:
    """A table whose undefined cells point to the reasons listed under it."""

    table: Table

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        table = self.table
        rows = table.rows[:MOST_ROWS_OF_A_DETAIL] if table.level == "detail" else table.rows
        notes = footnotes(rows)
        columns = [
            (column, [_plain(column.heading), *(_cell(r[place], column.kind, notes) for r in rows)])
            for place, column in enumerate(table.columns)
        ]
        widths = [max(cell_len(text.plain) for text in texts) for _, texts in columns]
        tight = sum(widths) + GAP * (len(widths) - 1) > options.max_width
        left_out = [column for column in table.columns if tight and column.minor]
        columns = [(column, texts) for column, texts in columns if column not in left_out]
        drawn = rich.table.Table(
            box=rich.box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
        )
        for column, texts in columns:
            drawn.add_column(
                texts[0], justify="left" if column.kind == "text" else "right", overflow="fold"
            )
        for row in zip(*(texts[1:] for _, texts in columns), strict=True):
            drawn.add_row(*row)
        yield from (Text(), _plain(table.title, "bold"), _plain(table.meaning, "dim"), drawn)
        if left_out:
            yield _plain(f"A wider window adds: {'; '.join(c.heading for c in left_out)}.", "dim")
        if len(rows) < (count := table.all_rows or len(table.rows)):
            yield _plain(f"The first {len(rows)} of {count:,}; --json has all.", "dim")
        for undefined, number in notes.items():
            yield _plain(f"({number}) Undefined. {undefined.reason}", "dim")


def _cell(cell: Cell, kind: str, notes: dict[Undefined, int]) -> Text:
    if isinstance(cell, str | TopicName):
        return _plain(str(cell))
    return Text("\n").join(
        Text(f"n/a ({notes[line]})", "dim")
        if isinstance(line, Undefined)
        # Not every terminal's encoding has the minus sign.
        else Text(spelt(line, kind).replace("−", "-"), "dim" if number else "")
        for number, line in enumerate(lines_of(cell))
    )


def _plain(text: str, style: str = "") -> Text:
    """Text that neither rich nor the terminal takes for an instruction."""
    return Text(UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text), style=style)

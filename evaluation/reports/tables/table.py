"""A result as people read it. Pages, HTML, Excel, LaTeX and the terminal print the same tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from evaluation.reports.plain_text import one_line
from evaluation.stats import Interval, Summary, Undefined
from evaluation.stats.significance import SIGNIFICANCE

SMALLEST_P = 0.001


@dataclass(frozen=True)
class Estimate:
    """A mean with its interval beneath it. For screens: in a file each has its own column."""

    mean: float | Undefined
    ci: Interval | Undefined


@dataclass(frozen=True)
class Tally:
    """A count with its share beside it. For screens, too."""

    count: int
    share: float


@dataclass(frozen=True)
class TopicName:
    """A page shows the title, as a link. A file adds the id, since titles may be equal."""

    id: str
    title: str

    def __str__(self) -> str:
        return self.id if self.title in ("", self.id) else f"{self.title} ({self.id})"


# Text is always shown as text. None is a cell with nothing to say, such as a diagonal.
Cell = str | TopicName | int | float | Interval | Estimate | Tally | Undefined | None
Row = Sequence[Cell]


@dataclass(frozen=True)
class Column:
    heading: str
    # A "share" runs from 0 to 1 and is shown as a percentage. A cell may also be an interval.
    kind: Literal["text", "count", "number", "share", "p"] = "number"
    # Its p is one to go by, so a page marks those that are significant.
    verdict: bool = False
    # A page draws its estimates on a scale from −1 to 1.
    plotted: bool = False
    # A narrow terminal leaves it out.
    minor: bool = False

    def significant(self, cell: Cell) -> bool:
        return self.verdict and isinstance(cell, int | float) and cell < SIGNIFICANCE


@dataclass(frozen=True, kw_only=True)
class Table:
    # Names the sheet, label or element: lower case, with hyphens, at most 31 characters.
    key: str
    title: str
    # A plain sentence or two on what the numbers mean.
    meaning: str
    columns: Sequence[Column]
    rows: Sequence[Row]
    # Files print every row. A page may fold all but the main ones; a terminal cuts a
    # detail short and leaves an appendix out.
    level: Literal["main", "detail", "appendix"] = "main"
    # The last row is what the others are measured against.
    ceiling: bool = False
    # Where `rows` are only the first of many: how many there are, and a sentence that says so.
    all_rows: int = 0
    note: str = ""

    @property
    def caption(self) -> str:
        return self.meaning + self.note


def columns(kind: Literal["text", "count", "number"], *headings: str) -> list[Column]:
    return [Column(heading, kind) for heading in headings]


def pairs_note(shown: int, count: int, chosen: str) -> str:
    """For a table that lists only some pairs of people."""
    if shown == count:
        return ""
    part = f"{shown:,} of {count:,} pairs that {chosen}"
    return f" These are the {part}; the JSON and CSV reports have all."


def level_headings(levels: Iterable[str]) -> list[Column]:
    """A level with capitals of its own stays as it was written."""
    return columns("count", *(each.capitalize() if each.islower() else each for each in levels))


SYSTEM, MEASURE = columns("text", "System", "Measure")
SYSTEM_PAIR = (SYSTEM, Column("Against", "text"))
TOPICS, TEXTS, GRADES = columns("count", "Topics", "Texts", "Grades")
INTERVAL, SHARE_INTERVAL = Column("95% interval"), Column("95% interval", "share")
SUMMARY = (Column("Mean"), INTERVAL, *columns("number", "SD", "Min", "Max"), TOPICS)


def summary_cells(summary: Summary) -> Row:
    """For the columns in `SUMMARY`."""
    return summary.mean, summary.ci, summary.sd, summary.min, summary.max, summary.n


def intervals_apart(table: Table) -> Table:
    """A screen's table for a file: each column of estimates becomes two."""
    split = [any(isinstance(c, Estimate) for c in cells) for cells in zip(*table.rows, strict=True)]
    if not any(split):
        return table

    def halves(cell: Cell) -> Row:
        return (cell.mean, cell.ci) if isinstance(cell, Estimate) else (cell, None)

    return replace(
        table,
        columns=[
            each
            for column, two in zip(table.columns, split, strict=True)
            for each in (column, Column(f"{column.heading}, {INTERVAL.heading}"))[: 1 + two]
        ],
        rows=[
            [each for cell, two in zip(row, split, strict=True) for each in halves(cell)[: 1 + two]]
            for row in table.rows
        ],
    )


def spelt(cell: Cell, kind: str = "number") -> str:
    if cell is None:
        return ""
    if isinstance(cell, str | TopicName | Undefined):
        return one_line(str(cell))
    if isinstance(cell, Interval):
        return f"{spelt(cell.low, kind)} to {spelt(cell.high, kind)}"
    if isinstance(cell, Estimate):
        return f"{spelt(cell.mean, kind)} ({spelt(cell.ci, kind)})"
    if isinstance(cell, Tally):
        return f"{spelt(cell.count)} ({spelt(cell.share, 'share')})"
    if kind == "p" and cell < SMALLEST_P:
        return f"< {SMALLEST_P}"
    if kind == "share":
        pattern = "z.1%"
    else:
        pattern = "," if isinstance(cell, int) and kind != "p" else "z,.3f"
    return format(cell, pattern).replace("-", "−")


def lines_of(cell: Cell) -> Row:
    """What a screen stacks in one cell."""
    if not isinstance(cell, Estimate):
        return (cell,)
    return (cell.mean,) if isinstance(cell.mean, Undefined) else (cell.mean, cell.ci)


def footnotes(rows: Iterable[Row]) -> dict[Undefined, int]:
    """A number for each reason why a cell is undefined, in reading order."""
    lines = (line for row in rows for cell in row for line in lines_of(cell))
    found = dict.fromkeys(line for line in lines if isinstance(line, Undefined))
    return {undefined: number for number, undefined in enumerate(found, 1)}

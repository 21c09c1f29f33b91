"""A table as people read it. The HTML report, the workbook and LaTeX all print the same ones."""

from dataclasses import dataclass
from typing import Literal

from evaluation.stats import Interval, Undefined

# Text is always shown as text. None is a cell with nothing to say, such as a diagonal.
Cell = str | int | float | Interval | Undefined | None


@dataclass(frozen=True)
class Column:
    heading: str
    # A "share" runs from 0 to 1 and is shown as a percentage. A cell may also be an interval.
    kind: Literal["text", "count", "number", "share", "p"] = "number"


@dataclass(frozen=True, kw_only=True)
class Table:
    # Names the sheet or file: lower case, with hyphens, at most 31 characters.
    key: str
    title: str
    # A plain sentence or two on what the numbers mean.
    meaning: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[Cell, ...], ...]

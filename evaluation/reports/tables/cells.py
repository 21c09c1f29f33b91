"""How a table's cells are spelt in print."""

from evaluation.reports.plain_text import one_line
from evaluation.reports.tables.table import Cell, Table
from evaluation.stats import Interval, Undefined

SMALLEST_P = 0.001


def spelt(cell: Cell, kind: str = "number") -> str:
    if cell is None:
        return ""
    if isinstance(cell, str | Undefined):
        return one_line(str(cell))
    if isinstance(cell, Interval):
        return f"{spelt(cell.low, kind)} to {spelt(cell.high, kind)}"
    if kind == "p" and cell < SMALLEST_P:
        return f"< {SMALLEST_P}"
    if kind == "share":
        pattern = "z.1%"
    else:
        pattern = "," if isinstance(cell, int) and kind != "p" else "z,.3f"
    return format(cell, pattern).replace("-", "−")


def footnotes(table: Table) -> dict[Undefined, int]:
    """A number for each reason why a cell is undefined, in reading order."""
    found = dict.fromkeys(c for row in table.rows for c in row if isinstance(c, Undefined))
    return {undefined: number for number, undefined in enumerate(found, 1)}

"""Ids, after keyboards and spreadsheets have had their way with them."""

import re
import unicodedata
from collections import Counter

from studies.corpus.tables.sheet import number

RESPELT_NUMBER = re.compile(r"-?\d+(?:[.,]\d+|(?:[.,]\d+)?E\+0\d)", re.IGNORECASE)


def plain_ids(cells: list[str]) -> list[str]:
    """Spellings that differ only in Unicode form or width become the commonest of them."""
    usual: dict[str, str] = {}
    plain = {}
    for cell, _ in Counter(cells).most_common():
        folded = unicodedata.normalize("NFKC", cell)
        is_figures = cell.isdecimal()
        plain[cell] = usual.setdefault(folded, folded if is_figures else cell)
    # 1.0 is the id 1 that was taken for a number, unless it stands beside 1.1.
    numbers = {cell: number(cell) for cell in plain if RESPELT_NUMBER.fullmatch(cell)}
    if all(value is not None and value.is_integer() for value in numbers.values()):
        for cell, value in numbers.items():
            plain[cell] = f"{value:.0f}" if "e" in cell.lower() else re.split("[.,]", cell)[0]
    return [plain[cell] for cell in cells]


def look_alikes(cells: list[str]) -> tuple[str, str] | None:
    """Two ids that differ only in letter case or a closing full stop: perhaps a slip."""
    first: dict[str, str] = {}
    for cell in dict.fromkeys(cells):
        if (other := first.setdefault(cell.casefold().rstrip("."), cell)) != cell:
            return other, cell
    return None

"""Keeps people's text from being run by a spreadsheet."""

import re

# Text that already starts with apostrophes gets one more, so that the guard can be undone.
FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")


def as_text(cell: str) -> str:
    """Put an apostrophe before anything that could be read as a formula."""
    return f"'{cell}" if FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The text that `as_text` was given."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell

"""Keeps people's text from being run by a spreadsheet."""


def as_text(cell: str) -> str:
    """Put an apostrophe before anything that could be read as a formula."""
    risky = cell.startswith(("\t", "\r", "\n")) or cell.lstrip().startswith(tuple("=+-@＝＋－＠"))
    return f"'{cell}" if risky else cell

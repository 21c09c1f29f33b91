"""The answers in a table, long or wide, for measuring agreement without the study's texts."""

from collections.abc import Callable
from dataclasses import replace

from studies.corpus import InputError
from studies.corpus.intake.findings import Findings, Hints, SourceFile, Unclear
from studies.corpus.tables.columns import table_kind
from studies.corpus.tables.layout import find_header
from studies.corpus.tables.reading import read_sheet, read_sheets
from studies.corpus.tables.sheet import Sheet
from studies.corpus.tables.wide import UNNAMED, is_wide, read_wide


def read_table_answers(
    file: SourceFile, *, columns: str = "", values: str = "", tell: Callable[[str], None]
) -> list[Findings]:
    """Long tables where there are any, else the one wide table. `tell` hears what was decided."""
    sheets = read_sheets(file)
    long = [sheet for sheet in sheets if not is_wide(sheet) and _kind(sheet)]
    if long:
        found = [_read_long(sheet) for sheet in long]
        if columns or values:
            found[0].warnings.append(f"{file.name}: --columns and --values are for wide tables.")
        return found
    found, refusals = [], []
    for sheet in sheets:
        try:
            found.append(read_wide(sheet, columns=columns, values=values, tell=tell))
        except InputError as error:
            refusals.append(str(error))
    if not found:
        raise InputError("\n".join(refusals))
    if len(found) > 1:
        raise InputError(f"{file.name}: several sheets hold wide tables. Save each by itself.")
    found[0].warnings += [f"Left out: {refusal}" for refusal in refusals]
    return found


def _kind(sheet: Sheet) -> str:
    kind = table_kind(sheet.rows[find_header(sheet)].cells, sheet.name)
    return kind if kind in ("orderings", "grades") else ""


def _read_long(sheet: Sheet) -> Findings:
    """A table of one topic, or of grades for one system, need not name it."""
    hints = Hints(system=UNNAMED if _kind(sheet) == "grades" else "")
    try:
        return read_sheet(sheet, hints)
    except Unclear as unclear:
        if unclear.hint != "topic":
            raise
    return read_sheet(sheet, replace(hints, topic=UNNAMED))

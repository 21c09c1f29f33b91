"""Any file that holds people's answers, as a study to measure agreement on."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import PurePosixPath

from evaluation.reports.bare_study import bare_study
from evaluation.reports.table_answers import read_table_answers
from studies.corpus import InputError, Study, parse_study
from studies.corpus.decoding import decode
from studies.corpus.intake.findings import Findings, FoundOrdering, SourceFile, Unclear
from studies.corpus.intake.reading import read_files

# Files with these endings may come from another tool.
EXPORTS = (".json", ".jsonl", ".ndjson", ".soc", ".soi", ".toc", ".toi")

Say = Callable[[str], None]


def read_answers(
    file: SourceFile, *, columns: str = "", values: str = "", tell: Say, warn: Say
) -> Study:
    """`columns` and `values` describe a wide table; `tell` hears what was decided about one."""
    suffix = PurePosixPath(file.name).suffix.lower()
    if _is_study_file(file, suffix):
        return parse_study(file.data, name=file.name, warn=warn)
    found = _read_export(file) if suffix in EXPORTS and not (columns or values) else None
    if found is None:
        found = read_table_answers(file, columns=columns, values=values, tell=tell)
    for findings in found:
        for warning in findings.warnings:
            warn(warning)
    if not any(findings.orderings or findings.grades for findings in found):
        raise InputError(f"{file.name}: there are no orderings or grades in it to compare.")
    return bare_study(found)


def _is_study_file(file: SourceFile, suffix: str) -> bool:
    if file.data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        return False
    text = decode(file.data, name=file.name)[0].lstrip()
    if text.startswith("[") or re.match(r"\{.*\}\s*\n\{", text):
        return False
    return suffix == ".json" or (text.startswith("{") and '"topics"' in text)


def _read_export(file: SourceFile) -> list[Findings] | None:
    """None for a table that an import could not place: it may be wide, or of one topic."""
    try:
        found = read_files([file], {})
    except Unclear as unclear:
        if unclear.findings.headers:
            return None
        raise
    for findings in found:
        if findings.kind.startswith("Potato"):
            findings.orderings = [_with_labels(ordering) for ordering in findings.orderings]
    return found


def _with_labels(ordering: FoundOrdering) -> FoundOrdering:
    """Potato joins labels with bare commas. One in prose has a space after it, or is in 1,000."""
    comma = r"(?<!\d),(?! )|,(?! |\d{3}\b)" if " " in ordering.text else ","
    return replace(ordering, items=ordering.items or tuple(re.split(comma, ordering.text)))

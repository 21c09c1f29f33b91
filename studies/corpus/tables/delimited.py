"""CSV and TSV, with whichever delimiter they were saved."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from studies.corpus.errors import InputError
from studies.corpus.formula_guard import unguarded
from studies.corpus.tables.columns import known_headers
from studies.corpus.tables.sheet import Sheet, filled_rows

# Among equals the first wins: a comma is the likeliest to be part of a value.
DELIMITERS = "\t;,|"
SAMPLE_CHARACTERS = 200_000
SAMPLE_ROWS = 60
LONGEST_CELL = 2**31 - 1
DECLARED = re.compile(r'"?sep=(.)"?[,;\t ]*(?=\n)', re.IGNORECASE)


def read_delimited(text: str, *, name: str, encoding: str) -> Sheet:
    csv.field_size_limit(LONGEST_CELL)
    text = re.sub(r"\r\r\n|\r\n?", "\n", text)
    if (declared := DECLARED.match(text)) and declared[1] != '"':
        delimiter, text = declared[1], text[declared.end() :]
    else:
        delimiter = max(DELIMITERS, key=lambda mark: _fit(text[:SAMPLE_CHARACTERS], mark))
    try:
        rows = filled_rows(name, _lines(text, delimiter, name, quoted=True))
    except BrokenQuotes:
        if delimiter == "\t":
            # Many programs write TSV without quoting, so a sentence may open with a quotation.
            rows = filled_rows(name, _lines(text, delimiter, name, quoted=False))
        else:
            unpadded = re.sub(rf'" +(?={re.escape(delimiter)}|\n|$)', '"', text)
            rows = filled_rows(name, _lines(unpadded, delimiter, name, quoted=True))
    kind = "TSV" if delimiter == "\t" else "CSV"
    return Sheet(name=name, format=kind, encoding=encoding, rows=rows)


class BrokenQuotes(InputError):
    pass


def _fit(sample: str, delimiter: str) -> tuple[int, int]:
    """How many of our headers this delimiter brings out, then how many rows of one width."""
    reader = csv.reader(io.StringIO(sample), delimiter=delimiter, skipinitialspace=True)
    rows = [row for row in islice(filter(any, reader), SAMPLE_ROWS) if len(row) > 1]
    known = max(map(known_headers, rows), default=0)
    return known if known > 1 else 0, max(Counter(map(len, rows)).values(), default=0)


def _lines(
    text: str, delimiter: str, name: str, *, quoted: bool
) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text),
        delimiter=delimiter,
        skipinitialspace=True,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for cells in reader:
            yield line, [unguarded(cell) for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        raise BrokenQuotes(
            f"{name}, line {line}: a cell opens with a quotation mark that does not close at its "
            'end. Put the whole cell in quotes, and write each " inside it as "".'
        ) from None

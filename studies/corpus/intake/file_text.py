"""The text of a file, in the encoding that the researcher names or else the one detected."""

import re

from studies.corpus.decoding import decode
from studies.corpus.intake.findings import Hints, SourceFile

LINE_END = re.compile("\r\r\n|\r\n?")


def read_text(file: SourceFile, hints: Hints) -> tuple[str, str]:
    """The text, with plain line ends, and the encoding."""
    text, encoding = decode(file.data, name=file.name, encoding=hints.encoding)
    # DOS programs end a file with Ctrl-Z.
    return LINE_END.sub("\n", text).rstrip("\x1a"), encoding

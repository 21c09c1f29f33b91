"""The text of a file, in the encoding that the researcher names or else the one detected."""

import re

from studies.corpus.decoding import decode
from studies.corpus.errors import InputError
from studies.corpus.intake.findings import Hints, SourceFile
from studies.corpus.phrasing import quote

LINE_END = re.compile("\r\r\n|\r\n?")


def read_text(file: SourceFile, hints: Hints) -> tuple[str, str]:
    """The text, with plain line ends, and the encoding."""
    if hints.encoding:
        try:
            text, encoding = file.data.decode(hints.encoding), hints.encoding
        except (LookupError, ValueError):
            raise InputError(
                f"{file.name}: the file cannot be read as {quote(hints.encoding)}. "
                "Choose another encoding, or save it as UTF-8."
            ) from None
    else:
        text, encoding = decode(file.data, name=file.name)
    # DOS programs end a file with Ctrl-Z.
    return LINE_END.sub("\n", text).lstrip("\ufeff").rstrip("\x1a"), encoding

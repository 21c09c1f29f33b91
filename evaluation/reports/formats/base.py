"""What every report format provides, and the zip files that several are packed in."""

import codecs
import io
import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from tempfile import SpooledTemporaryFile
from typing import Any

from evaluation.reports.analysis.report import Report
from evaluation.reports.tables import opening, report_sections
from evaluation.reports.tables.table import Table
from studies.corpus import Study

# The size at which a stream's text is handed on.
CHUNK = 2**20


@dataclass(frozen=True, kw_only=True)
class Format:
    label: str
    # What the Export page says it is for.
    purpose: str
    # Without the dot.
    extension: str
    content_type: str
    # Takes the report and, if `whole`, also the study with its texts and settings.
    stream: Callable[..., Iterator[bytes]]
    whole: bool = False

    def chunks(self, report: Report, study: Study) -> Iterator[bytes]:
        """The file, a piece at a time, so that millions of pairs are never held at once."""
        return self.stream(report, study) if self.whole else self.stream(report)

    def render(self, *sources: Any) -> bytes:
        """The file at once, from what `stream` takes."""
        return b"".join(self.stream(*sources))

    def write(self, report: Report, study: Study) -> bytes:
        return b"".join(self.chunks(report, study))


def in_one_piece(render: Callable[..., bytes]) -> Callable[..., Iterator[bytes]]:
    """For a file that is small however many pairs of people there are."""

    def stream(*sources: Any) -> Iterator[bytes]:
        yield render(*sources)

    return stream


def in_chunks(pieces: Iterable[str], encoding: str) -> Iterator[bytes]:
    encode = codecs.getincrementalencoder(encoding)("backslashreplace").encode
    text = io.StringIO()
    for piece in pieces:
        text.write(piece)
        if text.tell() >= CHUNK:
            yield encode(text.getvalue())
            text = io.StringIO()
    if text.tell():
        yield encode(text.getvalue())


def has_several(chunks: Iterable[bytes]) -> tuple[bool, Iterator[bytes]]:
    """Whether there is more than one chunk, and all of them still."""
    rest = iter(chunks)
    first = list(islice(rest, 2))
    return len(first) > 1, chain(first, rest)


@dataclass(frozen=True, kw_only=True)
class Document:
    """Tables under a title: what the HTML, LaTeX and Excel files of any result are made from."""

    kind: str
    title: str
    language: str
    notices: Sequence[str]
    findings: Sequence[str]
    signature: str
    # By heading.
    sections: Mapping[str, Sequence[Table]]


def report_document(report: Report) -> Document:
    return Document(
        kind="Agreement report",
        title=report.title,
        language=report.language,
        notices=report.notices,
        findings=opening(report),
        signature=report.signature,
        sections=report_sections(report),
    )


EARLIEST_DATE = (1980, 1, 1, 0, 0, 0)
UNIX = 3
READABLE_FILE = 0o100644 << 16


def zipped(files: Mapping[str, bytes]) -> bytes:
    return b"".join(zip_stream({name: [content] for name, content in files.items()}))


def zip_stream(files: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    """Its bytes depend on its contents alone."""
    # A file's size stands before it, so the archive is put together where that can be filled in.
    with SpooledTemporaryFile(16 * CHUNK) as spool:
        with zipfile.ZipFile(spool, "w") as archive:
            for name, content in files.items():
                entry = zipfile.ZipInfo(name, EARLIEST_DATE)
                entry.create_system, entry.external_attr = UNIX, READABLE_FILE
                entry.compress_type = zipfile.ZIP_DEFLATED
                long, chunks = has_several(content)
                with archive.open(entry, "w", force_zip64=long) as member:
                    member.writelines(chunks)
        spool.seek(0)
        yield from iter(partial(spool.read, CHUNK), b"")

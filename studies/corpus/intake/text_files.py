"""Articles as text files, in a folder per topic."""

import hashlib
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from urllib.parse import unquote

from studies.corpus.errors import InputError
from studies.corpus.intake.article_heads import read_article
from studies.corpus.intake.file_text import read_text
from studies.corpus.intake.findings import (
    Findings,
    FoundDocument,
    FoundExtract,
    Hints,
    SourceFile,
    Unclear,
)
from studies.corpus.phrasing import quote
from studies.corpus.written_dates import AmbiguousDate, BadDate, read_dates

PASTED = "Pasted text"
RULE = re.compile(r"^[^\S\n]*(?:-{3,}|—+-*)[^\S\n]*$", re.MULTILINE)
# Folders that sort a topic's files and are no topic themselves.
SUBFOLDERS = {"articles", "docs", "documents", "sources", "texts"}
NOT_ARTICLES = {"readme", "license", "licence"}


def pasted_files(topic: str, text: str) -> list[SourceFile]:
    """A file for each article of the text, in which a line of --- parts the articles."""
    if not topic.strip():
        raise InputError("The pasted text has no topic. Give the topic a name.")
    articles = [part.strip() for part in RULE.split(re.sub("\r\n?", "\n", text)) if part.strip()]
    if not articles:
        raise InputError("The pasted text is empty. Paste at least one article.")
    folder = re.sub(r"[%/\\]|^[._~]", lambda mark: f"%{ord(mark[0]):02X}", topic.strip())
    # Named by content, so that a second paste into the topic clashes with nothing.
    return [
        SourceFile(f"{PASTED}/{folder}/d{hashlib.sha256(data).hexdigest()[:6]}.txt", data)
        for data in (article.encode("utf-8", "replace") for article in articles)
    ]


def read_text_files(
    name: str, files: Sequence[SourceFile], hints_for: Callable[[str], Hints]
) -> Findings:
    """From the text files of the zip or folder `name`, which settle each other's dates."""
    findings = Findings(name=name, kind="Pasted articles" if name == PASTED else "Text files")
    folders = {file.name: _topic_folder(file.name) for file in files}
    above = {parent for folder in set(folders.values()) for parent in folder.parents}
    folder_of: dict[str, PurePosixPath] = {}
    encodings = set()
    for file in files:
        hints, folder = hints_for(file.name), folders[file.name]
        stem = re.sub(r"(?i)(\.(txt|text|md))+$", "", file.name.rpartition("/")[2])
        if stem.lower() in NOT_ARTICLES or (folder in above and not hints.topic):
            findings.warnings.append(f"{file.name}: left out, as it is no article of a topic.")
            continue
        topic = hints.topic or _topic_name(folder)
        if not topic:
            message = f"{file.name}: which topic is it about? Name one, or put it in a folder."
            raise Unclear(message, hint="topic", findings=findings)
        if not hints.topic and folder_of.setdefault(topic, folder) != folder:
            raise InputError(
                f"{folder_of[topic]} and {folder} would both be topic {quote(topic)}. Rename one."
            )
        text, encoding = read_text(file, hints)
        encodings.add(encoding)
        if not text.strip():
            findings.warnings.append(f"{file.name}: left out, as it is empty.")
        elif stem.lower() == "extracts":
            findings.extracts += [
                FoundExtract(place=f"{file.name}, line {number}", topic=topic, text=line.strip())
                for number, line in enumerate(text.split("\n"), 1)
                if line.strip()
            ]
        else:
            findings.documents.append(read_article(text, place=file.name, topic=topic, id_=stem))
    findings.encoding = ", ".join(sorted(encodings))
    findings.documents = _with_iso_dates(findings, hints_for(name).dates)
    return findings


def _topic_folder(name: str) -> PurePosixPath:
    folder = PurePosixPath(name).parent
    sorts = folder.name.lower() in SUBFOLDERS and folder.parent.name not in ("", PASTED)
    return folder.parent if sorts else folder


def _topic_name(folder: PurePosixPath) -> str:
    if folder.parent.name == PASTED:
        return unquote(folder.name)
    return re.sub(r"(?i)\.zip$", "", folder.name)


def _with_iso_dates(findings: Findings, order: str) -> list[FoundDocument]:
    places = {each.published: each.place for each in findings.documents if each.published}
    try:
        dates = dict(zip(places, read_dates(places, order=order), strict=True))
    except AmbiguousDate as error:
        message = f"{list(places.values())[error.index]}: {error}"
        raise Unclear(message, hint="dates", findings=findings) from None
    except BadDate as error:
        raise InputError(f"{list(places.values())[error.index]}: {error}") from None
    findings.dates = [(written, iso) for written, iso in dates.items() if iso]
    return [replace(each, published=dates.get(each.published or "")) for each in findings.documents]

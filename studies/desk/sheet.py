"""A topic's text, laid out for a desk and kept in memory under its digest."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString

from studies.models import Correction, Document, Topic
from studies.sql import Select, rows

# Every draft needs its sheet, and in a large study each person at work has another.
TOPICS_KEPT = 1024
_RIGHT_TO_LEFT = {"ar", "ckb", "dv", "fa", "he", "ps", "sd", "ug", "ur", "yi"}
_UNSPACED = {"ja", "zh", "yue"}
_DOCUMENTS = Select(Document, only={"document": "key title source published paragraphs"})
_EXTRACTS = """
    SELECT piece."key", piece.text, document."key", piece.sentence FROM studies_extract piece
    LEFT JOIN studies_document document ON document.id = piece.document_id
    WHERE piece.topic_id = %s ORDER BY piece.id
"""
_CORRECTIONS = Select(Correction, only={"correction": "documents extracts"})
_FIRST_SINCE = "topic_id = %s AND version >= %s AND documents IS NOT NULL ORDER BY version LIMIT 1"


@dataclass(frozen=True)
class Sentence:
    key: str
    text: str
    # "article:sentence", both as numbers; empty for an extract with no source.
    place: str


@dataclass(frozen=True, eq=False)
class Sheet:
    # Oldest first, undated last.
    documents: tuple[Document, ...]
    document_keys: frozenset[str]
    extracts: Mapping[str, Sentence]


@dataclass(frozen=True)
class Script:
    """How a language's text is set."""

    language: str

    @cached_property
    def attributes(self) -> SafeString:
        # "auto" goes by the first letter, which is wrong for Arabic that opens with a Latin name.
        direction = "rtl" if self._base in _RIGHT_TO_LEFT else "auto"
        return format_html('lang="{}" dir="{}"', self.language, direction)

    @property
    def space(self) -> str:
        return "" if self._base in _UNSPACED else " "

    @property
    def _base(self) -> str:
        return self.language.lower().replace("_", "-").partition("-")[0]


def sheet_of(topic: Topic) -> Sheet:
    return _sheet(topic.pk, topic.digest, topic.version)


@lru_cache(TOPICS_KEPT)
def _sheet(topic_id: int, digest: str, version: int) -> Sheet:
    documents = _DOCUMENTS.where("topic_id = %s ORDER BY id", topic_id)
    listed = rows(_EXTRACTS, topic_id)
    # Read last, so that a correction made in between cannot pass for this version.
    if later := _CORRECTIONS.where(_FIRST_SINCE, topic_id, version):
        [earlier] = later
        documents = [_earlier_document(each) for each in earlier.documents or ()]
        listed = [(e["id"], e["text"], e["document"], e["sentence"]) for e in earlier.extracts]
    documents.sort(key=lambda d: (not d.published, d.published))
    numbers = {document.key: number for number, document in enumerate(documents)}
    extracts = {
        key: Sentence(key, text, f"{numbers[document]}:{sentence or ''}" if document else "")
        for key, text, document, sentence in listed
    }
    return Sheet(tuple(documents), frozenset(numbers), extracts)


def _earlier_document(stored: Mapping[str, Any]) -> Document:
    same = {name: stored[name] for name in ("title", "source", "paragraphs")}
    return Document(key=stored["id"], published=stored["published"] or "", **same)

"""A topic's articles as a desk shows them: a resource of their own, named by their digest."""

import gzip
import hashlib
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from html import escape

from django.template.loader import render_to_string
from django.utils import formats, translation
from django.utils.safestring import SafeString, mark_safe

from studies.desk.sheet import Script, Sheet, sheet_of
from studies.models import Document, Topic

# They are needed only when a topic is handed out or opened.
ARTICLES_KEPT = 128


@dataclass(frozen=True)
class Articles:
    section: SafeString
    # Markup that the desk wants with them, and that is the same for everyone too.
    annex: str

    @property
    def content(self) -> bytes:
        return (self.section + self.annex).encode()

    @cached_property
    def digest(self) -> str:
        """Of the bytes, so that no other text, language or release can pass for these."""
        return hashlib.sha256(self.content).hexdigest()[:20]

    @cached_property
    def gzipped(self) -> bytes:
        return gzip.compress(self.content, compresslevel=6, mtime=0)

    def as_sent(self, *, gzipped: bool) -> tuple[dict[str, str], bytes]:
        """The headers and the body."""
        headers = {
            "Content-Type": "text/html; charset=utf-8",
            "Cache-Control": "private, max-age=2592000, immutable",
            "Vary": "Accept-Encoding",
            # By this the page tells them from a proxy's own "200 OK".
            "Ordinate-Digest": self.digest,
        }
        if gzipped:
            return headers | {"Content-Encoding": "gzip"}, self.gzipped
        return headers, self.content


def articles_of(
    topic: Topic, script: Script, *, marks: bool = True, pickable: bool = False, annex: str = ""
) -> Articles:
    """`marks` shows which sentences are extracts. `pickable` sets every sentence apart instead."""
    return _articles(sheet_of(topic), script, marks, pickable, annex, translation.get_language())


@lru_cache(ARTICLES_KEPT)
def _articles(
    sheet: Sheet, script: Script, marks: bool, pickable: bool, annex: str, page_language: str
) -> Articles:
    places = {extract.place for extract in sheet.extracts.values() if marks}
    articles = [
        {
            "document": document,
            "date": _shown_date(document.published),
            "lead": next((s for paragraph in document.paragraphs for s in paragraph), ""),
            "body": _spans(document, script)
            if pickable
            else _body(document, number, places, script),
        }
        for number, document in enumerate(sheet.documents)
    ]
    context = {"articles": articles, "script": script}
    return Articles(render_to_string("studies/desk/sources.html", context), annex)


def _body(document: Document, number: int, places: set[str], script: Script) -> SafeString:
    html = []
    count = 0
    for paragraph in document.paragraphs:
        sentences: list[str] = []
        for sentence in paragraph:
            count += 1
            place = f"{number}:{count}"
            text = escape(sentence)
            sentences.append(
                f'<mark data-place="{place}">{text}</mark>' if place in places else text
            )
        html.append(f"<p {script.attributes}>{script.space.join(sentences)}</p>")
    return mark_safe("".join(html))


def _spans(document: Document, script: Script) -> SafeString:
    paragraphs = (
        script.space.join(f"<span>{escape(sentence)}</span>" for sentence in paragraph)
        for paragraph in document.paragraphs
    )
    return mark_safe("".join(f"<p {script.attributes}>{each}</p>" for each in paragraphs))


def _shown_date(published: str) -> str:
    if not published:
        return ""
    moment = datetime.fromisoformat(published)
    # British order for English, where Django's default is American.
    date_format = "j F Y" if translation.get_language() == "en" else "DATE_FORMAT"
    day = formats.date_format(moment.date(), date_format)
    return f"{day} {moment:%H:%M}" if "T" in published else day

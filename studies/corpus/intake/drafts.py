"""A topic while files are added to it. It can gain things, but what it has cannot change."""

from dataclasses import replace
from typing import Any

from studies.corpus.errors import InputError
from studies.corpus.matching import fold
from studies.corpus.merging import ANSWER_LISTS
from studies.corpus.model import Document, Extract, Grade, Topic
from studies.corpus.phrasing import quote
from studies.corpus.read_answers import identify

STORED = "the study"


class TopicDraft:
    def __init__(self, topic: Topic, place: str, *, stored: bool = False) -> None:
        self.head = topic
        self.stored = topic if stored else None
        self.documents: dict[str, Document] = {}
        self.extracts: dict[str, Extract] = {}
        self.answers: dict[str, dict[tuple[str, ...], Any]] = {key: {} for key in ANSWER_LISTS}
        self.notes = dict.fromkeys(topic.notes)
        self._places: dict[tuple[str, object], str] = {}
        self._start_from(topic, place)

    def _start_from(self, topic: Topic, place: str) -> None:
        for document in topic.documents:
            self.add_document(document, place)
        for extract in topic.extracts:
            self.add_extract(extract, place)
        for key in ANSWER_LISTS:
            for answer in getattr(topic, key):
                self.add_answer(key, answer, place)

    def add_topic(self, topic: Topic, place: str) -> None:
        self._start_from(topic, place)
        self.notes |= dict.fromkeys(topic.notes)

    def describe(self, title: str, group: str) -> None:
        """Give a new topic its title and group, if it has none."""
        head = self.head
        if not self.stored and (title or group):
            group = head.group if head.group != head.id else group
            self.head = replace(head, title=head.title or title, group=group)

    def add_document(self, document: Document, place: str) -> None:
        known = self.documents.setdefault(document.id, document)
        first = self._places.setdefault(("document", document.id), place)
        if known == document:
            return
        what = f"document {quote(document.id)}"
        # Compared without the splits, which the researcher may have mended.
        if fold("".join(known.sentences)) != fold("".join(document.sentences)):
            raise self._clash(f"the text of {what}", first, "Give the new one another id")
        for key in ("title", "source", "published"):
            if getattr(document, key) and getattr(document, key) != getattr(known, key):
                raise self._clash(f'"{key}" of {what}', first, "Make them the same")

    def add_extract(self, extract: Extract, place: str) -> None:
        known = self.extracts.setdefault(extract.id, extract)
        first = self._places.setdefault(("extract", extract.id), place)
        if known != extract and fold(known.text) != fold(extract.text):
            what = f"the text of extract {quote(extract.id)}"
            raise self._clash(what, first, "Give the new one another id")

    def add_answer(self, key: str, answer: Any, place: str) -> None:
        identity = identify(answer)
        whose = tuple(identity.values())
        known = self.answers[key].setdefault(whose, answer)
        first = self._places.setdefault((key, whose), place)
        value = "grade" if isinstance(answer, Grade) else "order"
        # A version that its author has since replaced is nothing new either.
        versions = (known, *getattr(known, "earlier", ()))
        if all(getattr(each, value) != getattr(answer, value) for each in versions):
            names = ", ".join(f"{role} {quote(id_)}" for role, id_ in identity.items() if id_)
            raise self._clash(
                f"the {value} for {names}", first, "Leave it out or rename its author"
            )

    def _clash(self, what: str, first: str, mend: str) -> InputError:
        return InputError(
            f"In topic {quote(self.head.id)}, {what} differs from that in {first}. {mend}."
        )

    def whole(self) -> Topic:
        answers: dict[str, Any] = {key: tuple(each.values()) for key, each in self.answers.items()}
        return replace(
            self.head,
            documents=tuple(self.documents.values()),
            extracts=tuple(self.extracts.values()),
            notes=tuple(self.notes),
            **answers,
        )

    def gains_text(self) -> bool:
        stored = self.stored
        return stored is not None and (
            len(self.documents) > len(stored.documents) or len(self.extracts) > len(stored.extracts)
        )

    def added(self) -> Topic | None:
        """The whole text with only the new answers; None if the topic gains nothing."""
        whole = self.whole()
        if not self.stored:
            return whole
        new: dict[str, Any] = {
            key: getattr(whole, key)[len(getattr(self.stored, key)) :] for key in ANSWER_LISTS
        }
        new["notes"] = tuple(note for note in whole.notes if note not in self.stored.notes)
        return replace(whole, **new) if self.gains_text() or any(new.values()) else None

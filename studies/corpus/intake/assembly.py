"""The topics of a study, and the steps by which the findings of files are added to them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from studies.corpus import limits
from studies.corpus.errors import InputError
from studies.corpus.fields import LONGEST_ID, MOST_SECONDS
from studies.corpus.intake.drafts import STORED, TopicDraft
from studies.corpus.intake.findings import Findings, FoundExtract, FoundGrade, FoundOrdering
from studies.corpus.intake.ids import KnownNames, checked_id, made_up_id
from studies.corpus.intake.orders import OrderReader, split_ids
from studies.corpus.intake.texts import ExtractAdder, add_document
from studies.corpus.json_text import find_unstorable
from studies.corpus.model import GRADES, Extract, Grade, HumanOrdering, SystemOrdering, Topic
from studies.corpus.phrasing import quote, quote_all


@contextmanager
def at(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def check_storable(findings: Findings) -> None:
    lists = (findings.documents, findings.extracts, findings.shown, findings.orderings)
    for records in (*lists, findings.grades):
        for record in records:
            values = [list(v) if isinstance(v, tuple) else v for v in vars(record).values()]
            for _, message in find_unstorable(values):
                raise InputError(f"{record.place}: {message}")


class Assembly:
    def __init__(self, stored: Sequence[Topic], *, ids_only: bool) -> None:
        self.drafts = {topic.id: TopicDraft(topic, STORED, stored=True) for topic in stored}
        self.warnings: list[str] = []
        self._ids_only = ids_only
        self._names = KnownNames(self.drafts)
        self._readers: dict[str, OrderReader] = {}

    def add_topic(self, topic: Topic, place: str) -> None:
        limits.check_extract_count(len(topic.extracts), f"{place}, topic {quote(topic.id)}")
        if topic.id in self.drafts:
            with at(place):
                self.drafts[topic.id].add_topic(topic, place)
            head, blank = self.drafts[topic.id].head, Topic(id=topic.id, extracts=())
            self.warnings += [
                f'{place}: topic {quote(topic.id)} keeps the "{key}" that it has in the study.'
                for key in ("title", "group", "purpose", "reference", "feedback")
                if getattr(topic, key) not in (getattr(head, key), getattr(blank, key))
            ]
        else:
            self.drafts[topic.id] = TopicDraft(topic, place)
            self._names.add(topic.id)

    def _topics(self, places: Mapping[str, str], *, by_title: bool) -> dict[str, TopicDraft]:
        """The topic for each name that one file uses, begun if need be."""
        titled: dict[str, list[str]] = {}
        for id_, draft in self.drafts.items() if by_title and places else ():
            if id_ not in places:
                titled.setdefault(draft.head.title, []).append(id_)
        topics = {}
        for name, place in places.items():
            with at(place):
                known = self._names.find(checked_id(name, "topic"), apart=places)
            if known is None and len(titled.get(name, ())) == 1:
                known = titled[name][0]
            if known is None:
                self.add_topic(Topic(id=name, extracts=()), place)
            elif known != name:
                self.warnings.append(f"{place}: topic {quote(name)} is taken as {quote(known)}.")
            topics[name] = self.drafts[known or name]
        return topics

    def add_documents(self, findings: Findings, language: str) -> Iterator[None]:
        """Yields after each document, as splitting sentences is most of an import's work."""
        found = findings.documents
        topics = self._topics({each.topic: each.place for each in found}, by_title=False)
        ids: dict[str, set[str]] = {name: set() for name in topics}
        for each in found:
            ids[each.topic].add(each.id)
        for each in found:
            with at(each.place):
                add_document(topics[each.topic], each, language, ids[each.topic])
                _describe(topics[each.topic], each.topic_title, each.group)
            yield

    def add_extracts(self, found: Sequence[FoundExtract], *, where_none: bool = False) -> None:
        topics = self._topics({each.topic: each.place for each in found}, by_title=where_none)
        by_topic: dict[str, list[FoundExtract]] = {name: [] for name in topics}
        for each in found:
            by_topic[each.topic].append(each)
        for name, extracts in by_topic.items():
            draft = topics[name]
            if where_none and draft.extracts:
                continue
            adder = ExtractAdder(draft, {each.id for each in extracts}, self.warnings)
            for each in extracts:
                bare = self._ids_only and not each.text and not draft.documents
                with at(each.place):
                    adder.add(replace(each, text=each.id) if bare else each)
                    _describe(draft, each.topic_title, each.group)

    def add_orderings(self, found: Sequence[FoundOrdering], people: Mapping[str, str]) -> None:
        topics = self._topics({each.topic: each.place for each in found}, by_title=True)
        for each in found:
            draft = topics[each.topic]
            with at(each.place):
                order = self._reader(draft, each).read(each)
                if each.system:
                    output = SystemOrdering(system=checked_id(each.system, "system"), order=order)
                    draft.add_answer("system_orderings", output, each.place)
                    continue
                if each.seconds is not None and not 0 <= each.seconds <= MOST_SECONDS:
                    raise InputError(f"The seconds must be a number from 0 to {MOST_SECONDS}.")
                person = people.get(each.annotator, each.annotator)
                seconds = None if each.seconds is None else float(each.seconds)
                answer = HumanOrdering(annotator=person, order=order, seconds=seconds)
                draft.add_answer("orderings", answer, each.place)

    def _reader(self, draft: TopicDraft, found: FoundOrdering) -> OrderReader:
        if not draft.extracts:
            self._require_ids_only(found.topic)
            items = found.items or split_ids(found.text)
            limits.check_extract_count(len(items), f"topic {quote(found.topic)}")
            for item in sorted(filter(str.strip, items)):
                id_ = item if len(item) <= LONGEST_ID else made_up_id("e", item, ())
                draft.add_extract(Extract(id=id_, text=item), found.place)
            if not draft.extracts:
                raise InputError("The order is empty. List the extracts, first to last.")
        if draft.head.id not in self._readers:
            self._readers[draft.head.id] = OrderReader(draft.extracts.values())
        return self._readers[draft.head.id]

    def _require_ids_only(self, topic: str) -> None:
        if not self._ids_only:
            known = [id_ for id_, draft in self.drafts.items() if draft.extracts]
            raise InputError(
                f"Topic {quote(topic)} has no extracts. Import their text first, or with this file"
                + (f"; or use one of the topics {quote_all(known)}." if known else ".")
            )

    def add_grades(self, found: Sequence[FoundGrade], people: Mapping[str, str]) -> None:
        topics = self._topics({each.topic: each.place for each in found}, by_title=True)
        for each in found:
            draft = topics[each.topic]
            with at(each.place):
                if not isinstance(each.grade, str) or each.grade not in GRADES:
                    raise InputError(
                        f"The grade is {quote(each.grade)}. Write one of {quote_all(GRADES)}; "
                        'numbers serve only for the "agreement" command.'
                    )
                if not draft.extracts:
                    self._require_ids_only(each.topic)
                systems = {output.system for output in draft.answers["system_orderings"].values()}
                grade = Grade(
                    judge=people.get(each.judge, each.judge),
                    system=KnownNames(systems).find(checked_id(each.system, "system"))
                    or each.system,
                    grade=each.grade,
                    round=each.round and checked_id(each.round, "round"),
                )
                draft.add_answer("grades", grade, each.place)


def _describe(draft: TopicDraft, title: str, group: str) -> None:
    draft.describe(title, group and checked_id(group, "group"))

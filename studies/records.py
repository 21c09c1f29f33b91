"""Moves a study's settings, text, people and notes between the database and `studies.corpus`."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any

from studies import corpus
from studies.corpus import model as values
from studies.corpus.studyfile.questionnaire import question_values
from studies.extracts import offer_picks
from studies.models import (
    Assignment,
    Document,
    Extract,
    Note,
    Participant,
    Pool,
    Role,
    Study,
    Task,
    Topic,
)
from studies.people.consent import (
    load_consents,
    load_earlier_wordings,
    store_consents,
    store_history,
)
from studies.people.exclusion import load_exclusions, store_exclusions
from studies.people.open_links import load_open_links, store_open_links
from studies.people.questionnaire import load_questionnaires, questions_of, store_questionnaires
from studies.work.pools import ordering_pool
from studies.work.reservations import load_late_answers, store_late_answers

BATCH = 500
# Settings that have one name in the file and in the Study table.
PLAIN_SETTINGS = (
    "topics_per_person",
    "repeats",
    "reservation_minutes",
    "require_sources",
    "fewest_picks",
    "most_picks",
    "consent",
    "introduction",
    "ordering_instructions",
    "judging_instructions",
    "grade_definitions",
)


def create_study(*, data: corpus.Study, slug: str, owner: Any) -> Study:
    """Store a study's own fields and its ordering pool, without topics."""
    study = Study.objects.create(
        slug=slug,
        owner=owner,
        title=data.title,
        language=data.language,
        fiction=data.fiction,
        extra=dict(data.extra),
        settings_extra=dict(data.settings.extra),
        questionnaire=question_values(data.settings.questionnaire),
        **{name: getattr(data.settings, name) for name in PLAIN_SETTINGS},
    )
    study.pools.create(
        role=Role.ANNOTATOR,
        per_topic=data.settings.annotators_per_topic,
        is_open=data.settings.ordering_open,
    )
    store_open_links(study=study, links=data.settings.open_links)
    store_history(study=study, data=data)
    return study


def fill_settings(*, study: Study, data: corpus.Study) -> None:
    """Take a study file's title, language and settings, except where the study has its own."""
    blank, own = corpus.Study(topics=()), Study.objects.filter(pk=study.pk)
    current = own.get()
    changes = {}
    for column in ("language", "fiction", "extra", "settings_extra", *PLAIN_SETTINGS):
        name = "extra" if column == "settings_extra" else column
        is_setting = column == "settings_extra" or column in PLAIN_SETTINGS
        default, given = (blank.settings, data.settings) if is_setting else (blank, data)
        if getattr(current, column) == getattr(default, name):
            changes[column] = getattr(given, name)
    # A study that was given no title has its short name for one.
    changes["title"] = current.title
    if current.title in ("", current.slug) and data.title.strip():
        changes["title"] = data.title
    if not current.questionnaire:
        changes["questionnaire"] = question_values(data.settings.questionnaire)
    own.update(**changes)
    store_history(study=study, data=data)
    pool = study.pools.filter(role=Role.ANNOTATOR, per_topic=blank.settings.annotators_per_topic)
    pool.update(per_topic=data.settings.annotators_per_topic)
    if not data.settings.ordering_open:
        study.pools.filter(role=Role.ANNOTATOR).update(is_open=False)
    store_open_links(study=study, links=data.settings.open_links)


def text_digest(topic: corpus.Topic) -> str:
    documents = [[d.id, d.title, d.source, d.published, d.paragraphs] for d in topic.documents]
    extracts = _extract_values(topic.extracts)
    return hashlib.sha256(json.dumps([documents, extracts]).encode()).hexdigest()[:32]


def _extract_values(extracts: Iterable[corpus.Extract]) -> list[list[Any]]:
    return [[e.id, e.text, e.document, e.sentence] for e in extracts]


def load_imported_extracts(study: Study) -> dict[str, list[corpus.Extract]]:
    """By the id of each topic whose text has been edited."""
    rows = study.topics.filter(imported_extracts__isnull=False)
    return {
        key: [corpus.Extract(id=i, text=t, document=d, sentence=s) for i, t, d, s in extracts or ()]
        for key, extracts in rows.values_list("key", "imported_extracts")
    }


def store_topics(*, study: Study, topics: Collection[corpus.Topic]) -> None:
    rows = Topic.objects.bulk_create(
        Topic(
            study=study,
            key=topic.id,
            title=topic.title,
            group=topic.group,
            purpose=topic.purpose,
            reference=topic.reference,
            feedback=topic.feedback,
            withdrawn=topic.withdrawn,
            digest=text_digest(topic),
            version=topic.version,
            extra=dict(topic.extra),
        )
        for topic in topics
    )
    pairs = list(zip(rows, topics, strict=True))
    documents = [_document_row(row, d) for row, topic in pairs for d in topic.documents]
    Document.objects.bulk_create(documents, BATCH)
    _store_extracts(pairs, {(d.topic_id, d.key): d.pk for d in documents})
    pool = ordering_pool(study)
    Task.objects.bulk_create(
        Task(pool=pool, topic=row, offered=topic.can_be_ordered) for row, topic in pairs
    )
    if study.picks and rows:
        offer_picks(study, pk__range=(rows[0].pk, rows[-1].pk))


def extend_text(
    *, study: Study, topics: Collection[corpus.Topic], before: Mapping[str, corpus.Topic]
) -> None:
    """Give stored topics their new documents and extracts. The caller holds the study's lock."""
    rows = {row.key: row for row in study.topics.filter(key__in=[topic.id for topic in topics])}
    pairs = [(rows[topic.id], topic) for topic in topics]
    Document.objects.bulk_create(
        (
            _document_row(row, document)
            for row, topic in pairs
            for document in topic.documents
            if document not in before[topic.id].documents
        ),
        BATCH,
        update_conflicts=True,
        unique_fields=["topic", "key"],
        update_fields=["title", "source", "published", "paragraphs", "former_split", "extra"],
    )
    # All of them, because an extract may have found its source in a new document.
    Extract.objects.filter(topic__in=rows.values()).delete()
    stored = Document.objects.filter(topic__in=rows.values()).values_list("topic", "key", "pk")
    _store_extracts(pairs, {(topic, key): pk for topic, key, pk in stored})
    for row, topic in pairs:
        changes: dict[str, Any] = {"title": topic.title, "group": topic.group}
        if row.imported_extracts is not None:
            new = topic.extracts[len(before[topic.id].extracts) :]
            changes["imported_extracts"] = row.imported_extracts + _extract_values(new)
        Topic.objects.filter(pk=row.pk).update(digest=text_digest(topic), **changes)
    tasks = ordering_pool(study).tasks
    for offered in (True, False):
        alike = [row for row, topic in pairs if (len(topic.extracts) > 1) == offered]
        tasks.filter(topic__in=alike).update(offered=offered)


def replace_text(*, topic: Topic, old: corpus.Topic, new: corpus.Topic) -> None:
    """Store a topic's new sentences and extracts. The caller holds the study's lock."""
    first_edit = Topic.objects.filter(pk=topic.pk, imported_extracts__isnull=True)
    first_edit.update(imported_extracts=_extract_values(old.extracts))
    for before, after in zip(old.documents, new.documents, strict=True):
        if before != after:
            topic.documents.filter(key=after.id).update(
                paragraphs=after.paragraphs, former_split=None
            )
    topic.extracts.all().delete()
    stored = topic.documents.values_list("key", "pk")
    _store_extracts([(topic, new)], {(topic.pk, key): pk for key, pk in stored})
    topic.digest, topic.purpose, topic.reference = text_digest(new), new.purpose, [*new.reference]
    topic.save(update_fields=["digest", "purpose", "reference"])


def correct_text(*, topic: Topic, new: corpus.Topic) -> None:
    """Store a topic's corrected articles and extracts. The caller holds the study's lock."""
    topic.extracts.all().delete()
    topic.documents.exclude(key__in=[each.id for each in new.documents]).delete()
    if [*topic.documents.values_list("key", flat=True)] != [each.id for each in new.documents]:
        # One that returns takes its old place, and rows are listed as they were stored.
        topic.documents.all().delete()
    Document.objects.bulk_create(
        (_document_row(topic, each) for each in new.documents),
        BATCH,
        update_conflicts=True,
        unique_fields=["topic", "key"],
        update_fields=["title", "source", "published", "paragraphs", "former_split", "extra"],
    )
    stored = topic.documents.values_list("key", "pk")
    _store_extracts([(topic, new)], {(topic.pk, key): pk for key, pk in stored})
    topic.digest, topic.purpose, topic.reference = text_digest(new), new.purpose, [*new.reference]
    topic.save(update_fields=["digest", "purpose", "reference"])


def _document_row(topic: Topic, document: corpus.Document) -> Document:
    return Document(
        topic=topic,
        key=document.id,
        title=document.title,
        source=document.source,
        published=document.published or "",
        paragraphs=document.paragraphs,
        former_split=document.former_split or None,
        extra=dict(document.extra),
    )


def _store_extracts(
    pairs: Iterable[tuple[Topic, corpus.Topic]], documents: Mapping[tuple[int, str], int]
) -> None:
    extracts = [
        Extract(
            topic=row,
            key=extract.id,
            text=extract.text,
            document_id=documents[row.pk, extract.document] if extract.document else None,
            sentence=extract.sentence,
            extra=dict(extract.extra),
        )
        for row, topic in pairs
        for extract in topic.extracts
    ]
    Extract.objects.bulk_create(extracts, BATCH)


def store_participants(*, study: Study, data: corpus.Study) -> dict[str, Participant]:
    """Add everyone whom `data` lists or who answers in it. Returns the whole study's, by key."""
    people = {person.id: person for person in data.participants}
    for topic in data.topics:
        for key in (response.person for response in topic.responses):
            if key not in people:
                people[key] = values.Participant(id=key)
    known = set(study.participants.values_list("key", flat=True))
    links = {link.role: link for link in study.open_links.all()}
    new = Participant.objects.bulk_create(
        Participant(
            study=study,
            key=key,
            kind=person.kind,
            simulated=person.simulated,
            identity=person.identity,
            open_link=links.get(person.open_link),
            recruitment=dict(person.recruitment),
            excluded=person.excluded,
            screened_out=person.screened_out,
            extra=dict(person.extra),
        )
        for key, person in people.items()
        if key not in known
    )
    store_exclusions((person, people[person.key]) for person in new)
    store_consents((person, people[person.key]) for person in new)
    store_late_answers((person, people[person.key]) for person in new)
    store_questionnaires((person, people[person.key]) for person in new)
    if any(person.simulated for person in new):
        study.simulated = True
        study.save(update_fields=["simulated"])
    return {person.key: person for person in study.participants.all()}


def load_study(
    study: Study, topics: Iterable[corpus.Topic], *, identities: bool = False, whole: bool = False
) -> corpus.Study:
    """`whole` adds what no result needs, such as consents and open links.

    A file's own keys on a participant are facts about the person, so they go with `identities`.
    """
    exclusions = load_exclusions(study) if whole else {}
    roles = dict(study.open_links.values_list("pk", "role")) if whole else {}
    consents = load_consents(study) if whole else {}
    late = load_late_answers(study) if whole else {}
    handed_in = load_questionnaires(study, free_text=identities) if whole else {}
    pool = ordering_pool(study)
    settings = values.Settings(
        questionnaire=questions_of(study),
        annotators_per_topic=pool.per_topic,
        ordering_open=pool.is_open,
        open_links=load_open_links(study) if whole else (),
        extra=study.settings_extra,
        **{name: getattr(study, name) for name in PLAIN_SETTINGS},
    )
    people = [
        values.Participant(
            id=person.key,
            kind=person.kind,
            simulated=person.simulated,
            identity=person.identity if identities else "",
            excluded=person.excluded,
            consents=consents.get(person.pk, ()),
            screened_out=person.screened_out,
            questionnaires=handed_in.get(person.pk, ()),
            exclusions=exclusions.get(person.pk, ()),
            late_answers=late.get(person.pk, ()),
            open_link=roles.get(person.open_link_id or 0, ""),
            recruitment=person.recruitment if identities else {},
            extra=person.extra if identities else {},
        )
        for person in study.participants.all()
    ]
    return corpus.Study(
        title=study.title,
        language=study.language,
        fiction=study.fiction,
        settings=settings,
        earlier_wordings=load_earlier_wordings(study) if whole else (),
        withdrawn_people=withdrawn_so_far(study),
        participants=tuple(p for p in people if p != values.Participant(id=p.id)),
        topics=tuple(topics),
        extra=study.extra,
    )


def withdrawn_so_far(study: Study) -> int:
    """As of now. Long work compares it before it stores what may hold someone's answers."""
    return sum(Study.with_hidden.filter(pk=study.pk).values_list("withdrawn_people", flat=True))


def load_topics(study: Study, *, text: bool = True, **only: Any) -> dict[int, corpus.Topic]:
    """Topics without their answers, by primary key. Without `text`, extracts are bare ids."""
    topics = study.topics.filter(**only)
    # Read first: a topic and its text are stored together, so each of these has all its text.
    rows = list(topics)
    documents = defaultdict(list)
    extracts = defaultdict(list)
    extract_rows = Extract.objects.filter(topic__in=topics)
    if text:
        keys = {}
        for document in Document.objects.filter(topic__in=topics).iterator(BATCH):
            keys[document.pk] = document.key
            documents[document.topic_id].append(_document_value(document))
        for extract in extract_rows.iterator(BATCH):
            extracts[extract.topic_id].append(
                corpus.Extract(
                    id=extract.key,
                    text=extract.text,
                    document=keys.get(extract.document_id or 0),
                    sentence=extract.sentence,
                    extra=extract.extra,
                )
            )
    else:
        for topic_id, key in extract_rows.values_list("topic_id", "key"):
            extracts[topic_id].append(corpus.Extract(id=key, text=""))
    return {
        row.pk: corpus.Topic(
            id=row.key,
            title=row.title,
            group=row.group,
            purpose=row.purpose,
            reference=tuple(row.reference),
            feedback=row.feedback,
            withdrawn=row.withdrawn,
            documents=tuple(documents[row.pk]),
            extracts=tuple(extracts[row.pk]),
            extra=row.extra,
        )
        for row in rows
    }


def load_extracts(study: Study) -> dict[str, list[corpus.Extract]]:
    """By topic id, without their sources."""
    extracts = defaultdict(list)
    rows = Extract.objects.filter(topic__study=study).values_list("topic__key", "key", "text")
    for topic, key, text in rows:
        extracts[topic].append(corpus.Extract(id=key, text=text))
    return dict(extracts)


def _document_value(row: Document) -> corpus.Document:
    return corpus.Document(
        id=row.key,
        title=row.title,
        source=row.source,
        published=row.published or None,
        paragraphs=tuple(tuple(paragraph) for paragraph in row.paragraphs),
        former_split=tuple(map(tuple, row.former_split or ())),
        extra=row.extra,
    )


def id_batches(ids: Sequence[int]) -> Iterator[Sequence[int]]:
    """SQLite limits the values in one statement, and Django does not split an `__in` list."""
    return (ids[start : start + BATCH] for start in range(0, len(ids), BATCH))


def tasks_by_topic(pool: Pool) -> dict[str, int]:
    return dict(pool.tasks.values_list("topic__key", "id"))


def store_notes(
    *,
    pool: Pool,
    round_key: str | None,
    topics: Iterable[corpus.Topic],
    people: Mapping[str, Participant],
) -> None:
    """Save the notes that belong to this pool. Whoever skipped a topic is not offered it again."""
    tasks = tasks_by_topic(pool)
    rows = Note.objects.bulk_create(
        Note(
            task_id=tasks[topic.id],
            participant=people[note.participant],
            kind=note.kind,
            reason=note.reason,
            text=note.text,
            submitted=stored_time(note.submitted),
            extra=dict(note.extra),
        )
        for topic in topics
        for note in topic.notes
        if note.pool == round_key
    )
    skipped = Assignment.State.SKIPPED
    Assignment.objects.bulk_create(
        (
            Assignment(task_id=n.task_id, participant=n.participant, role=pool.role, state=skipped)
            for n in rows
            if n.kind == Note.Kind.SKIP
        ),
        ignore_conflicts=True,
    )


def load_notes(study: Study, round_keys: Mapping[int, str]) -> dict[int, list[values.Note]]:
    """Notes by topic. `round_keys` names the round of each judging pool."""
    notes = defaultdict(list)
    tasks = Task.objects.filter(pool__study=study)
    for row in Note.objects.filter(task__in=tasks).select_related("task__pool", "participant"):
        notes[row.task.topic_id].append(
            values.Note(
                participant=row.participant.key,
                role=row.task.pool.role,
                kind=row.kind,
                reason=row.reason,
                text=row.text,
                round=round_keys.get(row.task.pool_id, ""),
                submitted=loaded_time(row.submitted),
                extra=row.extra,
            )
        )
    return notes


def stored_time(moment: str | None) -> datetime | None:
    return datetime.fromisoformat(moment) if moment else None


def loaded_time(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None

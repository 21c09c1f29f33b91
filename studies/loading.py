"""Reads a study's settings, text and people from the database as `studies.corpus` values."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

from studies import corpus
from studies.corpus.model import Participant as ParticipantValue
from studies.corpus.model import Settings
from studies.models import Document, Extract, Study
from studies.records import BATCH, PLAIN_SETTINGS, ordering_pool


def load_study(
    study: Study, topics: Iterable[corpus.Topic], *, identities: bool = False
) -> corpus.Study:
    settings = Settings(
        annotators_per_topic=ordering_pool(study).per_topic,
        extra=study.settings_extra,
        **{name: getattr(study, name) for name in PLAIN_SETTINGS},
    )
    people = [
        ParticipantValue(
            id=person.key,
            simulated=person.simulated,
            identity=person.identity if identities else "",
            excluded=person.excluded,
            extra=person.extra,
        )
        for person in study.participants.all()
    ]
    return corpus.Study(
        title=study.title,
        language=study.language,
        fiction=study.fiction,
        settings=settings,
        participants=tuple(p for p in people if p != ParticipantValue(id=p.id)),
        topics=tuple(topics),
        extra=study.extra,
    )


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
        for extract in extract_rows:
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
            documents=tuple(documents[row.pk]),
            extracts=tuple(extracts[row.pk]),
            extra=row.extra,
        )
        for row in rows
    }


def _document_value(row: Document) -> corpus.Document:
    return corpus.Document(
        id=row.key,
        title=row.title,
        source=row.source,
        published=row.published or None,
        paragraphs=tuple(tuple(paragraph) for paragraph in row.paragraphs),
        extra=row.extra,
    )

"""A study file's JSON values to a Study: its settings, rounds, participants and topics."""

import re
from collections.abc import Collection

from studies.corpus.errors import InputError
from studies.corpus.fields import Fields, is_whole
from studies.corpus.matching import SentenceFinder
from studies.corpus.model import (
    GRADES,
    LAYOUTS,
    PURPOSES,
    Document,
    Extract,
    HumanOrdering,
    Participant,
    Round,
    Settings,
    Study,
    SystemOrdering,
    Topic,
)
from studies.corpus.phrasing import quote, quote_all
from studies.corpus.read_answers import (
    KnownIds,
    identify,
    read_grade,
    read_human_ordering,
    read_note,
    read_ordering,
    read_permutation,
)
from studies.corpus.read_texts import read_document, read_extract

FORMAT = 1
MOST_PEOPLE_PER_TOPIC = 1000
MOST_TOPICS_PER_PERSON = 100_000
MOST_REPEATS = 100
LONGEST_RESERVATION = 7 * 24 * 60
LONGEST_LANGUAGE_TAG = 35
LANGUAGE_TAG = re.compile("[A-Za-z]{2,3}(-[A-Za-z0-9]{1,8})*")


def read_root(fields: Fields) -> Study:
    _check_format(fields)
    language = fields.converted("language", language_tag) or Study.language
    rounds = fields.distinct("rounds", _round, _by_id)
    round_ids = dict.fromkeys(round_.id for round_ in rounds)
    # An empty list is how a study that has only settings and people so far is exported.
    empty = fields.get("topics") == []
    return Study(
        title=fields.text("title"),
        language=language,
        fiction=fields.flag("fiction"),
        settings=_settings(fields.section("settings")),
        participants=fields.distinct("participants", _participant, _by_id),
        rounds=rounds,
        topics=fields.distinct(
            "topics", lambda topic: _topic(topic, language, round_ids), _by_id, required=not empty
        ),
        extra=fields.extra(),
    )


def _by_id(item: Topic | Document | Extract | Round | Participant) -> dict[str, str]:
    return {"id": item.id}


def _check_format(fields: Fields) -> None:
    """Another format is refused alone: its other keys may mean something else."""
    number = fields.number("format")
    if is_whole(number) and number > FORMAT:
        message = f"The file has format {quote(number)}, newer than the {FORMAT} read here."
        fields.refuse(f"{message} Upgrade Ordinate.", "format")
    elif number is not None and not (is_whole(number) and number == FORMAT):
        fields.refuse(f"Expected the number {FORMAT}, found {quote(number)}.", "format")
    fields.problems.raise_if_any()


def language_tag(text: str) -> str:
    tag = text.strip().replace("_", "-")
    if len(tag) > LONGEST_LANGUAGE_TAG or not LANGUAGE_TAG.fullmatch(tag):
        raise InputError(
            f'{quote(text)} is not a language tag. Write one like "en", "ja" or "pt-BR", '
            f"of at most {LONGEST_LANGUAGE_TAG} characters."
        )
    primary, dash, rest = tag.partition("-")
    return primary.lower() + dash + rest


def _settings(fields: Fields) -> Settings:
    return Settings(
        annotators_per_topic=fields.count("annotators_per_topic", MOST_PEOPLE_PER_TOPIC)
        or Settings.annotators_per_topic,
        topics_per_person=fields.count("topics_per_person", MOST_TOPICS_PER_PERSON),
        repeats=(fields.number("repeats") and fields.count("repeats", MOST_REPEATS)) or 0,
        reservation_minutes=fields.count("reservation_minutes", LONGEST_RESERVATION)
        or Settings.reservation_minutes,
        require_sources=fields.flag("require_sources"),
        consent=fields.text("consent"),
        introduction=fields.text("introduction"),
        ordering_instructions=fields.text("ordering_instructions"),
        judging_instructions=fields.text("judging_instructions"),
        grade_definitions=_grade_definitions(fields.section("grade_definitions")),
        extra=fields.extra(),
    )


def _grade_definitions(fields: Fields) -> dict[str, str]:
    definitions: dict[str, str] = {}
    for key in fields.values:
        grade = key.strip().lower()
        if grade not in GRADES:
            fields.refuse(f"Unknown grade. Use one of {quote_all(GRADES)}.", key)
        elif grade in definitions:
            fields.refuse("This grade is defined twice. Keep one definition.", key)
        definitions[grade] = fields.text(key)
    return definitions


def _participant(fields: Fields) -> Participant:
    return Participant(
        id=fields.id("id"),
        simulated=fields.flag("simulated"),
        identity=fields.id("identity", required=False),
        excluded=fields.text("excluded"),
        extra=fields.extra(),
    )


def _round(fields: Fields) -> Round:
    return Round(
        id=fields.id("id"),
        title=fields.text("title"),
        judges_per_topic=fields.count("judges_per_topic", MOST_PEOPLE_PER_TOPIC)
        or Round.judges_per_topic,
        layout=fields.choice("layout", LAYOUTS, required=False),
        open=fields.flag("open"),
        extra=fields.extra(),
    )


def _topic(fields: Fields, language: str, round_ids: Collection[str]) -> Topic:
    id_ = fields.id("id")
    documents = fields.distinct("documents", lambda each: read_document(each, language), _by_id)
    by_id = {document.id: document for document in documents if document.id}
    finder = SentenceFinder(documents)
    # An empty list is how a topic waits for its extracts to be picked from its documents.
    unpicked = bool(documents) and fields.get("extracts") == []
    extracts = fields.distinct(
        "extracts", lambda each: read_extract(each, by_id, finder), _by_id, required=not unpicked
    )
    for key in ("orderings", "grades", "repeated_orderings", "repeated_grades", "reference"):
        if unpicked and fields.get(key):
            fields.refuse("There are no extracts for this to be about. List them.", key)
    known = KnownIds(by_id, dict.fromkeys(each.id for each in extracts if each.id), round_ids)
    orderings = fields.distinct("orderings", lambda each: read_ordering(each, known), identify)
    if "system_orderings" in fields.values:
        message = 'Unknown key, which has no effect. List systems\' orderings in "orderings".'
        fields.warn(message, "system_orderings", once="system_orderings")
    purpose = fields.choice("purpose", PURPOSES, required=False)
    return Topic(
        id=id_,
        purpose=purpose,
        reference=read_permutation(fields, "reference", known, required=purpose != "main") or (),
        feedback=fields.text("feedback"),
        repeated_orderings=fields.distinct(
            "repeated_orderings", lambda each: read_human_ordering(each, known), identify
        ),
        repeated_grades=fields.distinct(
            "repeated_grades", lambda each: read_grade(each, known), identify
        ),
        title=fields.text("title"),
        group=fields.id("group", required=False),
        documents=documents,
        extracts=extracts,
        orderings=tuple(each for each in orderings if isinstance(each, HumanOrdering)),
        system_orderings=tuple(each for each in orderings if isinstance(each, SystemOrdering)),
        grades=fields.distinct("grades", lambda each: read_grade(each, known), identify),
        notes=tuple(read_note(each, known) for each in fields.objects("notes")),
        extra=fields.extra(),
    )

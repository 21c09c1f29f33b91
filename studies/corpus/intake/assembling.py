"""Any set of files as one study, and what they add to a study that exists."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from studies.corpus.errors import InputError
from studies.corpus.intake.assembly import Assembly, at, check_storable
from studies.corpus.intake.drafts import TopicDraft
from studies.corpus.intake.findings import Findings, Hints, SourceFile
from studies.corpus.intake.ids import checked_id
from studies.corpus.intake.people import give_pseudonyms
from studies.corpus.intake.reading import NO_HINTS, read_files
from studies.corpus.intake.texts import link_to_new_documents
from studies.corpus.json_text import find_unstorable
from studies.corpus.merging import ANSWER_LISTS, merge_studies
from studies.corpus.model import Extract, Round, Study
from studies.corpus.phrasing import quote
from studies.corpus.problems import MOST_WARNINGS
from studies.corpus.read_structure import language_tag

# Called with what is being done, the steps done and the steps in all.
Progress = Callable[[str, int, int], None]
DOCUMENTS_PER_REPORT = 100


@dataclass(frozen=True, kw_only=True)
class Understanding:
    findings: list[Findings]
    # Those of the findings too.
    warnings: list[str]
    # The new extracts that match no source, each with its topic's id.
    unmatched: list[tuple[str, Extract]]
    # The base with everything added.
    study: Study
    # Only the new participants, rounds and topics. A topic of the base that gains something is
    # here with its whole text and only its new answers.
    added: Study
    # The ids of the base's topics that gain documents or extracts.
    changed_text: tuple[str, ...]


def understand(
    files: Sequence[SourceFile],
    *,
    base: Study | None = None,
    hints: Mapping[str, Hints] = NO_HINTS,
    language: str = "",
    title: str = "",
    progress: Progress | None = None,
    ids_only: bool = False,
) -> Understanding:
    """Raises InputError, or `Unclear` where a hint would help. Nothing of `base` is changed.

    With `ids_only`, orders need no text and people keep their names.
    """
    findings = read_files(files, hints)
    _check_findings(findings)
    if base is not None and all(each.study and not each.study.topics for each in findings):
        raise InputError(
            f"{findings[0].name} has no topics, so there is nothing to add. "
            "To use its settings, import it as a new study."
        )
    study_files = [(each.name, each.study) for each in findings if each.study]
    given = merge_studies(study_files) if study_files else Study(topics=())
    head = _head(base, given, language=language, title=title)
    assembly = Assembly(base.topics if base else (), ids_only=ids_only)
    if study_files and given.language != head.language:
        assembly.warnings.append(
            f"{study_files[0][0]}: its language is {quote(given.language)}, but the study's "
            f"stays {quote(head.language)}."
        )
    file_of = {topic.id: name for name, study in study_files for topic in study.topics}
    for topic in given.topics:
        assembly.add_topic(topic, file_of[topic.id])
    _add_texts(assembly, findings, given, head.language, progress)

    names = _names(findings)
    people, new_people = ({}, []) if ids_only else give_pseudonyms(names, (given, head))
    for each in findings:
        assembly.add_orderings(each.orderings, people)
    for each in findings:
        assembly.add_grades(each.grades, people)
    rounds = {round_.id: round_ for round_ in head.rounds}
    for id_ in (grade.round for each in findings for grade in each.grades if grade.round):
        rounds.setdefault(id_, Round(id=id_))
    head = replace(
        head, participants=(*head.participants, *new_people), rounds=tuple(rounds.values())
    )
    return _conclude(assembly, findings, head, base or Study(topics=()))


def _check_findings(findings: Sequence[Findings]) -> None:
    for each in findings:
        check_storable(each)
    if not any(
        each.study or each.documents or each.extracts or each.shown or each.orderings or each.grades
        for each in findings
    ):
        reasons = [warning for each in findings for warning in each.warnings][:5]
        mend = "The files hold nothing to import. Give articles as .txt files, or tables with rows."
        raise InputError("\n".join([*reasons, mend]))


def _head(base: Study | None, given: Study, *, language: str, title: str) -> Study:
    """All but the topics. What the base has stands."""
    for _, message in find_unstorable(title):
        raise InputError(f"The title: {message}")
    if base is None:
        language = language_tag(language) if language else given.language
        return replace(given, title=title or given.title, language=language)
    people = {each.id: each.identity for each in base.participants}
    for person in given.participants:
        if person.identity and people.get(person.id) not in (None, "", person.identity):
            raise InputError(
                f"Participant {quote(person.id)} of the study file is someone else in the study. "
                "Give them another id in the file."
            )
    rounds = {each.id for each in base.rounds}
    return replace(
        base,
        fiction=base.fiction or given.fiction,
        participants=base.participants + tuple(p for p in given.participants if p.id not in people),
        rounds=base.rounds + tuple(each for each in given.rounds if each.id not in rounds),
    )


def _add_texts(
    assembly: Assembly,
    findings: Sequence[Findings],
    given: Study,
    language: str,
    progress: Progress | None,
) -> None:
    steps = sum(len(each.documents) for each in findings) + 1
    documents = (step for each in findings for step in assembly.add_documents(each, language))
    for done, _ in enumerate(documents):
        if progress and done % DOCUMENTS_PER_REPORT == 0:
            progress("Splitting sentences", done, steps)
    in_files = {topic.id: topic for topic in given.topics}
    for id_, draft in assembly.drafts.items():
        if first := draft.stored or in_files.get(id_):
            link_to_new_documents(draft, {document.id for document in first.documents})
    for each in findings:
        assembly.add_extracts(each.extracts)
    for each in findings:
        assembly.add_extracts(each.shown, where_none=True)
    if progress:
        progress("Matching orders", steps, steps)


def _names(findings: Sequence[Findings]) -> list[str]:
    places: dict[str, str] = {}
    for each in findings:
        places |= {found.annotator: found.place for found in each.orderings if not found.system}
        places |= {found.judge: found.place for found in each.grades}
    for name, place in places.items():
        with at(place):
            checked_id(name, "person")
    return list(places)


def _conclude(
    assembly: Assembly, findings: list[Findings], head: Study, base: Study
) -> Understanding:
    drafts = list(assembly.drafts.values())
    for draft in drafts:
        _check_answers_fit(draft)
    added = tuple(filter(None, (draft.added() for draft in drafts)))
    stored = {(topic.id, extract.id) for topic in base.topics for extract in topic.extracts}
    warnings = [warning for each in findings for warning in each.warnings] + assembly.warnings
    warnings = list(dict.fromkeys(warnings))
    if (more := len(warnings) - MOST_WARNINGS) > 1:
        warnings[MOST_WARNINGS:] = [f"There are {more} more warnings."]
    return Understanding(
        findings=findings,
        warnings=warnings,
        unmatched=[
            (topic.id, extract)
            for topic in added
            for extract in topic.extracts
            if extract.document is None and (topic.id, extract.id) not in stored
        ],
        study=replace(head, topics=tuple(draft.whole() for draft in drafts)),
        added=replace(
            head,
            participants=head.participants[len(base.participants) :],
            rounds=head.rounds[len(base.rounds) :],
            topics=added,
        ),
        changed_text=tuple(draft.head.id for draft in drafts if draft.gains_text()),
    )


def _check_answers_fit(draft: TopicDraft) -> None:
    """An order is of all the extracts, and people answered with the documents that they saw."""
    stored, name = draft.stored, quote(draft.head.id)
    if stored and draft.gains_text() and any(getattr(stored, key) for key in ANSWER_LISTS):
        documents = [f"document {quote(id_)}" for id_ in draft.documents][len(stored.documents) :]
        extracts = [f"extract {quote(each.text)}" for each in draft.extracts.values()]
        new = (documents + extracts[len(stored.extracts) :])[0]
        raise InputError(
            f"Topic {name} has orderings or grades, so its text cannot change, but the files add "
            f"{new}. Leave that out, or import it under a new topic id."
        )
    answers = (answer for each in draft.answers.values() for answer in each.values())
    orders = [draft.head.reference, *(getattr(answer, "order", None) for answer in answers)]
    if any(order and len(order) != len(draft.extracts) for order in orders):
        raise InputError(
            f"Topic {name} has an order that lacks some of the extracts that the files give it. "
            "List the same extracts everywhere."
        )

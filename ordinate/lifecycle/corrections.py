"""Corrections to a topic's articles, extracts and systems' outputs, with or without answers.

Each takes the `version` and the `digest` that the caller saw, if any, and refuses if the topic has
moved on. One that would change nothing is no error, so sending it twice makes one.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from evaluation.judging.rounds import FREEZE
from evaluation.models import Grade, Ranking
from evaluation.results.built_files import outdate_downloads
from ordering.learning.run import request_learning
from ordering.records import load_system_orderings, load_system_texts
from ordinate.lifecycle.topics import reset_ordering, why_fixed
from studies import corpus
from studies.corpus import InputError, edits
from studies.corpus import model as values
from studies.corpus.corrections import (
    Change,
    at_version,
    changes,
    new_numbers,
    own_outputs,
    recorded,
    respelt,
    with_document,
    with_extract,
    with_outputs,
)
from studies.corpus.errors import at, quote
from studies.corpus.limits import check_text
from studies.corpus.studyfile.json_text import UNSTORABLE
from studies.corpus.text.dates import normalise_published
from studies.models import Answer, Assignment, Role, Run, Study, Topic
from studies.records import correct_text, load_topics, stored_time
from studies.versions import load_corrections, start_next_version, store_corrections
from studies.work.lock import locked
from studies.work.reservations import binding, void


class Stale(InputError):
    """The topic has changed since the caller read it."""


def topic_with_history(topic: Topic) -> corpus.Topic:
    """Its text, its systems' outputs outside rounds, and its corrections."""
    study, pk = topic.study, topic.pk
    if not (found := load_topics(study, pk=pk)):
        raise InputError("This topic has been deleted.")
    return replace(
        found[pk],
        system_orderings=tuple(load_system_orderings(study, topic=pk)[pk]),
        texts=tuple(load_system_texts(study, topic=pk)[pk]),
        corrections=load_corrections(study, topic=pk)[pk],
    )


@dataclass(frozen=True)
class Entry:
    """One correction, and who had the version that it replaced."""

    version: int
    made: datetime | None
    rounds: tuple[str, ...]
    answers: int
    changes: list[Change]


def history(topic: Topic) -> list[Entry]:
    """Oldest first."""
    text = topic_with_history(topic)
    turns: set[tuple[int, int]] = set()
    for table in Answer.tables():
        current = table.filter(Answer.CURRENT, assignment__task__topic=topic)
        turns.update(current.values_list("text_version", "assignment"))
    answers = Counter(version for version, _ in turns)
    return [
        Entry(
            version=each.version,
            made=stored_time(each.made),
            rounds=each.rounds,
            answers=answers[each.version],
            changes=changes(at_version(text, each.version), at_version(text, each.version + 1)),
        )
        for each in text.corrections
    ]


def correct_topic(
    *,
    topic: Topic,
    documents: Sequence[Mapping[str, Any]] = (),
    extracts: Sequence[Mapping[str, Any]] = (),
    systems: Sequence[Mapping[str, Any]] = (),
    remove_documents: Collection[str] = (),
    version: int | None = None,
    digest: str = "",
) -> list[Change]:
    """Each of the first three has a `key`, and only those other values that are to change."""

    def edit(text: corpus.Topic) -> corpus.Topic:
        for given in documents:
            text = _with_document(text, **given)
        for given in extracts:
            extract = _find({each.id: each for each in text.extracts}, given["key"], "extract")
            text = with_extract(text, replace(extract, text=_wording(given["text"], extract.text)))
        for given in systems:
            text = _with_output(text, **given)
        for key in remove_documents:
            text = _without_document(text, key)
        return text

    return _correct(topic, edit, version, digest)


def restore_version(*, topic: Topic, number: int, version: int | None = None) -> list[Change]:
    """Make an earlier version's text the next version. Those in between stay on record."""

    def edit(text: corpus.Topic) -> corpus.Topic:
        if not 1 <= number <= text.version:
            raise InputError(f"There is no version {number}. The newest is {text.version}.")
        return at_version(text, number)

    return _correct(topic, edit, version, "")


def judged_systems(study: Study, **turns: Any) -> set[str]:
    """Those that an answer is about, under the names that rounds gave them."""
    only = {f"assignment__{key}": value for key, value in turns.items()}
    only["assignment__participant__study"] = study
    graded = Grade.objects.filter(**only).values_list("text__system", flat=True).distinct()
    orders = Ranking.objects.filter(**only).values_list("order", flat=True)
    return {*graded, *(name for order in orders for tied in order for name in tied)}


def _correct(
    topic: Topic, edit: Callable[[corpus.Topic], corpus.Topic], version: int | None, digest: str
) -> list[Change]:
    with locked(topic.study_id):
        old = topic_with_history(topic)
        topic.refresh_from_db()
        stale = version not in (None, topic.version) or digest not in ("", topic.digest)
        try:
            new = edit(old)
        except InputError:
            if not stale:
                raise
        else:
            if not (made := changes(old, new)):
                return []
        if stale:
            raise Stale("The topic's text has changed since you opened it, so nothing was saved.")
        store_correction(topic=topic, old=old, new=recorded(old, new))
        request_learning(study=topic.study)
    return made


def store_correction(*, topic: Topic, old: corpus.Topic, new: corpus.Topic) -> None:
    """`new` has been `recorded`. The caller holds the study's lock, and asks for learning."""
    check_correction(topic=topic, old=old, new=new)
    if any(_renumbered(old, new)):
        void(_picking_turns(topic))
    if _extract_ids(old) != _extract_ids(new):
        new = edits.settled(new, new.extracts, new.reference)
        reset_ordering(topic, new)
    if (old.documents, old.extracts) != (new.documents, new.extracts):
        correct_text(topic=topic, new=new)
    _store_outputs(topic, own_outputs(old), own_outputs(new))
    outdate_downloads(study=topic.study)
    if new.version > old.version:
        store_corrections(
            [(topic.pk, replace(new.corrections[-1], made=timezone.now().isoformat()))]
        )
        start_next_version([topic.pk])
        topic.version = new.version


def check_correction(*, topic: Topic, old: corpus.Topic, new: corpus.Topic) -> None:
    """Refuse one that would take from under an answer what it rests on."""
    check_not_freezing(topic.study)
    if (differ := _extract_ids(old) ^ _extract_ids(new)) and (reason := why_fixed(topic)):
        raise InputError(
            f"Extract {quote(min(differ))} would come or go, but the topic's extracts must stay, "
            f"because {reason}."
        )
    for key in _renumbered(old, new):
        if all(each.id != key for each in new.documents):
            _check_unread(topic, key)
        _check_unpicked(topic, key)
    for output in own_outputs(new).values():
        if isinstance(output, values.SystemOrdering):
            with at(f"System {quote(output.system)}"):
                values.check_permutation(output.order, _extract_ids(new))
    if gone := own_outputs(old).keys() - own_outputs(new).keys():
        for system in gone & judged_systems(topic.study, task__topic=topic):
            raise judged_error(system)


def check_not_freezing(study: Study) -> None:
    if study.runs.filter(kind=FREEZE, state=Run.State.RUNNING).exists():
        raise InputError("A judging round is being frozen. Try again once it is open.")


def _renumbered(old: corpus.Topic, new: corpus.Topic) -> Iterator[str]:
    """The articles that are removed, or of which a sentence leaves its place."""
    kept = {each.id: each for each in new.documents}
    for document in old.documents:
        if (now := kept.get(document.id)) is None:
            yield document.id
        elif now.sentences != document.sentences:
            numbers = new_numbers(document.sentences, now.sentences)
            if any(numbers.get(n) != n for n in range(1, len(document.sentences) + 1)):
                yield document.id


def judged_error(system: str) -> InputError:
    return InputError(f"System {quote(system)} cannot be removed, because it has been judged.")


def _extract_ids(topic: corpus.Topic) -> set[str]:
    return {extract.id for extract in topic.extracts}


def _check_unread(topic: Topic, key: str) -> None:
    for table in Answer.tables():
        lists = table.filter(assignment__task__topic=topic).values_list("opened", flat=True)
        if any(key in opened for opened in lists):
            raise InputError(
                f"Article {quote(key)} cannot be removed, because people read it for their answers."
            )


def _picking_turns(topic: Topic) -> QuerySet[Assignment]:
    turns = Assignment.objects.filter(task__topic=topic, role=Role.ANNOTATOR)
    # A picking turn starts with an object.
    picking = [pk for pk, start in turns.values_list("pk", "start") if isinstance(start, dict)]
    return turns.filter(pk__in=picking)


def _check_unpicked(topic: Topic, key: str) -> None:
    """Those who pick their own sentences name each by its article and its number."""
    if binding(_picking_turns(topic)).exists():
        raise InputError(
            f"People pick their own sentences from article {quote(key)}, so each must keep its "
            "place. Reword them, but do not add, remove, split or join any."
        )


def _store_outputs(
    topic: Topic, old: Mapping[str, values.Output], new: Mapping[str, values.Output]
) -> None:
    for system in old.keys() | new.keys():
        if (output := new.get(system)) == old.get(system):
            continue
        orderings = topic.system_orderings.filter(system=system)
        texts = topic.system_texts.filter(system=system)
        if isinstance(output, values.SystemOrdering):
            columns = {"order": output.order, "author": output.author, "extra": dict(output.extra)}
            topic.system_orderings.update_or_create(system=system, defaults=columns)
        else:
            orderings.delete()
        if isinstance(output, values.SystemText):
            columns = {"text": output.text, "extra": dict(output.extra)}
            topic.system_texts.update_or_create(system=system, defaults=columns)
        else:
            texts.delete()


def _find(known: Mapping[str, Any], key: str, kind: str) -> Any:
    if key not in known:
        raise InputError(f"The topic has no {kind} {quote(key)}.")
    return known[key]


def _storable(text: str) -> str:
    if UNSTORABLE.search(text):
        raise InputError(f"{quote(text)} holds a character that cannot be stored. Type it again.")
    return text


def _wording(text: str, old: str) -> str:
    """A form cannot keep the spaces around a text, or the kind of its line ends."""
    if not text.strip():
        raise InputError("The text is empty. Give its wording.")
    check_text(text)
    return old if text.strip().splitlines() == old.strip().splitlines() else _storable(text)


def _with_document(text: corpus.Topic, *, key: str, **given: Any) -> corpus.Topic:
    old = _find({each.id: each for each in text.documents}, key, "article")
    fields: dict[str, Any] = {
        name: _storable(given[name])
        for name in ("title", "source")
        if name in given and given[name].split() != getattr(old, name).split()
    }
    if "published" in given:
        written = given["published"] or ""
        fields["published"] = normalise_published(written) if written.strip() else None
    if "paragraphs" in given:
        sent = tuple(tuple(_wording(each, "") for each in part) for part in given["paragraphs"])
        if old.sentences and not any(sent):
            raise InputError("An article needs a sentence. To take it out, remove the article.")
        if (paragraphs := respelt(old, sent)) != old.paragraphs:
            fields |= {"paragraphs": paragraphs, "former_split": ()}
    return with_document(text, replace(old, **fields))


def _with_output(topic: corpus.Topic, *, key: str, **given: Any) -> corpus.Topic:
    old = _find(own_outputs(topic), key, "system")
    wanted = "text" if isinstance(old, values.SystemText) else "order"
    if given.keys() != {wanted}:
        raise InputError(f"Correct system {quote(key)} with {quote(wanted)} alone.")
    new = _wording(given["text"], old.text) if wanted == "text" else tuple(given["order"])
    return with_outputs(topic, {key: replace(old, **{wanted: new})})


def _without_document(text: corpus.Topic, key: str) -> corpus.Topic:
    """Its extracts go with it."""
    earlier = (each for old in text.corrections for each in old.documents or ())
    _find({each.id: each for each in (*earlier, *text.documents)}, key, "article")
    documents = tuple(each for each in text.documents if each.id != key)
    extracts = tuple(each for each in text.extracts if each.document != key)
    if not (documents or extracts or text.texts):
        raise InputError("This article is all that the topic has. Delete the topic instead.")
    return replace(text, documents=documents, extracts=extracts)

"""Changes to a topic that nobody has answered, and suggested extracts.

Each change takes the `digest` of the text that the caller saw, if any, and refuses if that is
outdated. Each leaves the `topic` passed to it up to date.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from evaluation.judging.rounds import FREEZE
from evaluation.results.built_files import outdate_downloads
from ordering.learning.run import request_learning
from ordering.records import load_system_texts
from ordering.text.suggestion import suggest_extracts
from studies import corpus
from studies.corpus import InputError, edits
from studies.corpus.errors import quote, quote_all
from studies.corpus.limits import check_text
from studies.corpus.model import BAD, GOOD, Place, SystemText
from studies.corpus.selections import MOST_PICKED
from studies.extracts import (
    SUGGEST,
    USUAL_COUNT,
    offer_picks,
    topics_without_extracts,
    unpicked_topics,
)
from studies.models import Assignment, Note, Role, Run, Study, Topic
from studies.records import load_topics, replace_text
from studies.runs.queue import Progress, request_run
from studies.work.lock import locked
from studies.work.places import recount
from studies.work.reservations import void, who_has_it_open

LONGEST_FEEDBACK = 20_000


def why_fixed(topic: Topic) -> str:
    """What keeps the topic from changing, as a clause. Empty if nothing does."""
    turns = Assignment.objects.filter(task__topic=topic)
    if turns.filter(state=Assignment.State.DONE).exists():
        return "it has answers"
    if topic.tasks.filter(pool__role=Role.JUDGE).exists():
        return "it is in a judging round"
    if topic.system_orderings.exists():
        return "it has orderings by other systems"
    if reason := who_has_it_open(turns):
        return reason
    if Run.objects.filter(study=topic.study_id, kind=FREEZE, state__in=Run.ACTIVE).exists():
        return "a judging round is being prepared"
    return ""


def topic_text(topic: Topic) -> corpus.Topic:
    if found := load_topics(topic.study, pk=topic.pk):
        texts = load_system_texts(topic.study, topic=topic.pk)[topic.pk]
        return replace(found[topic.pk], texts=tuple(texts))
    raise InputError("This topic has been deleted.")


def set_extracts(
    *, topic: Topic, sentences: Iterable[Place], drop: Collection[str] = (), digest: str = ""
) -> None:
    """Make these sentences the extracts. Those that are at no sentence stay, unless in `drop`."""
    with _editing(topic, digest) as text:
        _store(topic, text, edits.with_extracts(text, sentences, drop=drop, seed=topic.study.seed))


def join_sentences(*, topic: Topic, document: str, sentence: int, digest: str = "") -> None:
    with _editing(topic, digest) as text:
        _store(topic, text, edits.joined(text, (document, sentence)))


def split_sentence(
    *, topic: Topic, document: str, sentence: int, at: int, digest: str = ""
) -> None:
    with _editing(topic, digest) as text:
        _store(topic, text, edits.split(text, (document, sentence), at, seed=topic.study.seed))


def set_purpose(
    *,
    topic: Topic,
    purpose: str,
    reference: Sequence[str] = (),
    feedback: str = "",
    good: str | None = None,
    bad: str | None = None,
    digest: str = "",
) -> None:
    """`good` and `bad` are for rounds of free texts: None keeps one, and "" removes it.

    Once a topic has answers, only they and the feedback can change. Rounds keep their own copies.
    """
    if purpose not in Topic.Purpose.values:
        known = quote_all(Topic.Purpose.values)
        raise InputError(f"There is no purpose {quote(purpose)}. Use {known}.")
    if len(feedback) > LONGEST_FEEDBACK or "\0" in feedback:
        raise InputError(f"Feedback takes up to {LONGEST_FEEDBACK} characters, and no NUL.")
    order = [] if purpose == Topic.Purpose.MAIN else list(reference)
    with locked(topic.study_id):
        text = _current_text(topic, digest)
        if purpose == Topic.Purpose.MAIN and (purpose == topic.purpose or not text.documents):
            # A data set of stories gives main topics their right order, and no articles.
            order = topic.reference
        if purpose != Topic.Purpose.MAIN:
            has_texts = _set_control_texts(topic, text, {GOOD: good, BAD: bad})
            outdate_downloads(study=topic.study)
            if order or not has_texts:
                _check_reference(text, order)
        elif topic.purpose != purpose:
            _set_control_texts(topic, text, {GOOD: "", BAD: ""})
        if (purpose, order) != (topic.purpose, topic.reference):
            _check_unanswered(topic)
            _clear_turns(topic)
            changed = replace(text, purpose=purpose, reference=tuple(order))
            topic.tasks.update(offered=changed.can_be_ordered)
            request_learning(study=topic.study)
        topic.purpose, topic.reference = purpose, order
        topic.feedback = feedback if purpose == Topic.Purpose.PRACTICE else ""
        topic.save(update_fields=["purpose", "reference", "feedback"])
        offer_picks(topic.study, pk=topic.pk)


def _set_control_texts(topic: Topic, text: corpus.Topic, given: dict[str, str | None]) -> bool:
    """Whether the topic then has a good and a bad text."""
    stored = {each.system: each.text for each in text.texts}
    wanted = {name: stored.get(name, "") if new is None else new for name, new in given.items()}
    if not any(each.strip() for each in wanted.values()):
        topic.system_texts.filter(system__in=wanted).delete()
        return False
    for name, wording in wanted.items():
        if not wording.strip():
            raise InputError(f"The {name} text is missing. Give a good and a bad one, or neither.")
        if "\0" in wording:
            raise InputError(f"The {name} text holds an invisible NUL character. Type it again.")
        try:
            check_text(wording)
        except InputError as error:
            raise InputError(f"The {name} text cannot be used. {error}") from None
        if topic.system_orderings.filter(system=name).exists():
            raise InputError(f"This topic has an ordering by a system called {quote(name)}.")
        topic.system_texts.update_or_create(system=name, defaults={"text": wording})
    if len({SystemText(system="", text=each).content for each in wanted.values()}) == 1:
        raise InputError("The good and the bad text are the same. Make the bad one clearly worse.")
    return True


def delete_topic(*, topic: Topic) -> None:
    with _editing(topic, ""):
        _clear_turns(topic)
        Note.objects.filter(task__topic=topic).delete()
        Topic.objects.filter(pk=topic.pk).delete()
        request_learning(study=topic.study)


@contextmanager
def _editing(topic: Topic, digest: str) -> Iterator[corpus.Topic]:
    with locked(topic.study_id):
        text = _current_text(topic, digest)
        _check_unanswered(topic)
        yield text


def _current_text(topic: Topic, digest: str) -> corpus.Topic:
    text = topic_text(topic)
    topic.refresh_from_db(fields=["digest", "purpose", "reference", "feedback"])
    if digest and digest != topic.digest:
        raise InputError(
            "The topic's text has changed since you opened it. Check it and try again."
        )
    return text


def _check_unanswered(topic: Topic) -> None:
    if reason := why_fixed(topic):
        raise InputError(f"Topic {quote(topic.key)} cannot change, because {reason}.")


def _check_reference(text: corpus.Topic, order: Sequence[str]) -> None:
    ids = sorted(extract.id for extract in text.extracts)
    if len(ids) < 2:
        raise InputError(
            "A practice topic or an attention check needs two or more extracts in their right "
            "order, or a good and a bad text."
        )
    if sorted(order) != ids:
        raise InputError(f"The right order must name each extract once: {quote_all(ids)}.")


def _clear_turns(topic: Topic) -> None:
    """None of them has an answer or holds a place."""
    void(Assignment.objects.filter(task__topic=topic))
    Assignment.objects.filter(task__topic=topic).delete()
    recount(topic.tasks.all())


def _store(topic: Topic, old: corpus.Topic, new: corpus.Topic) -> None:
    if len(new.extracts) > max(MOST_PICKED, len(old.extracts)):
        raise InputError(f"Pick at most {MOST_PICKED} extracts, not {len(new.extracts)}.")
    if new.documents == old.documents and sorted(old.extracts, key=lambda e: e.id) == [
        *new.extracts
    ]:
        return
    _clear_turns(topic)
    replace_text(topic=topic, old=old, new=new)
    reset_ordering(topic, new)


def reset_ordering(topic: Topic, new: corpus.Topic) -> None:
    """For a topic that gets other extracts."""
    _clear_turns(topic)
    topic.tasks.update(offered=new.can_be_ordered)
    offer_picks(topic.study, pk=topic.pk)
    topic.method_orderings.all().delete()
    request_learning(study=topic.study)


def suggestion_for(topic: Topic, count: int) -> list[Place]:
    _check_count(count)
    return suggest_extracts(topic_text(topic).documents, language=topic.study.language, count=count)


def request_suggestions(*, study: Study, count: int = USUAL_COUNT) -> None:
    """For the topics that need extracts; where none does, for those that have only texts."""
    _check_count(count)
    with locked(study.pk):
        request_run(
            study=study, kind=SUGGEST, count=count, optional=not unpicked_topics(study).exists()
        )


def accept_suggestions(
    *, study: Study, progress: Progress, count: int, optional: bool = False
) -> dict[str, int]:
    """The background run. Counts the topics that got extracts, and those left without."""
    lacking = topics_without_extracts if optional else unpicked_topics
    topics, picked = list(lacking(study)), 0
    for done, topic in enumerate(topics):
        progress("Picking extracts", done, len(topics))
        try:
            if places := suggestion_for(topic, count):
                set_extracts(topic=topic, sentences=places, digest=topic.digest)
                picked += 1
        except InputError:
            # Edited, deleted or fixed since the list was read: it is left as it is.
            continue
    return {"picked": picked, "left": lacking(study).count()}


def _check_count(count: int) -> None:
    if not 2 <= count <= MOST_PICKED:
        raise InputError(f"A suggestion has 2 to {MOST_PICKED} extracts, not {count}.")

"""Suggested extracts, for one topic or for all that have none."""

from ordering.methods.suggestion import suggest_extracts
from ordinate.topic_edits import set_extracts, topic_text
from studies.corpus import InputError
from studies.corpus.revising import Place
from studies.locking import locked
from studies.models import Study, Topic
from studies.picking import MOST_PICKED, SUGGEST, USUAL_COUNT, unpicked_topics
from studies.runs import Progress, request_run


def suggestion_for(topic: Topic, count: int) -> list[Place]:
    _check_count(count)
    return suggest_extracts(topic_text(topic).documents, language=topic.study.language, count=count)


def request_suggestions(*, study: Study, count: int = USUAL_COUNT) -> None:
    _check_count(count)
    with locked(study.pk):
        request_run(study=study, kind=SUGGEST, count=count)


def accept_suggestions(*, study: Study, progress: Progress, count: int) -> dict[str, int]:
    """The background run. Counts the topics that got extracts, and those left without."""
    topics, picked = list(unpicked_topics(study)), 0
    for done, topic in enumerate(topics):
        progress("Picking extracts", done, len(topics))
        try:
            if places := suggestion_for(topic, count):
                set_extracts(topic=topic, sentences=places, digest=topic.digest)
                picked += 1
        except InputError:
            # Edited, deleted or fixed since the list was read: it is left as it is.
            continue
    return {"picked": picked, "left": unpicked_topics(study).count()}


def _check_count(count: int) -> None:
    if not 2 <= count <= MOST_PICKED:
        raise InputError(f"A suggestion has 2 to {MOST_PICKED} extracts, not {count}.")

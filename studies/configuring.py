"""Changes to a study's settings and to how its work is handed out."""

from collections.abc import Mapping

from studies.corpus import InputError
from studies.corpus.read_structure import MOST_PEOPLE_PER_TOPIC
from studies.locking import locked
from studies.models import Pool, Study
from studies.records import ordering_pool


def check_per_topic(per_topic: int) -> None:
    if not 1 <= per_topic <= MOST_PEOPLE_PER_TOPIC:
        raise InputError(f"A topic takes 1 to {MOST_PEOPLE_PER_TOPIC} people, not {per_topic}.")


def set_per_topic(*, pool: Pool, per_topic: int) -> None:
    check_per_topic(per_topic)
    with locked(pool.study_id):
        pool.per_topic = per_topic
        pool.save(update_fields=["per_topic"])


def set_open(*, pool: Pool, is_open: bool) -> None:
    with locked(pool.study_id):
        pool.is_open = is_open
        pool.save(update_fields=["is_open"])


def change_settings(
    *,
    study: Study,
    title: str,
    annotators_per_topic: int,
    ordering_open: bool,
    require_sources: bool,
    ordering_instructions: str,
    judging_instructions: str,
    grade_definitions: Mapping[str, str],
) -> None:
    """An empty text stands for Ordinate's own wording."""
    with locked(study.pk):
        pool = ordering_pool(study)
        set_per_topic(pool=pool, per_topic=annotators_per_topic)
        set_open(pool=pool, is_open=ordering_open)
        Study.objects.filter(pk=study.pk).update(
            title=title,
            require_sources=require_sources,
            ordering_instructions=ordering_instructions,
            judging_instructions=judging_instructions,
            grade_definitions={grade: text for grade, text in grade_definitions.items() if text},
        )

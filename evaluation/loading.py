"""Reads a stored study, with its answers, as `studies.corpus` values.

Dashboards, reports and the study file all start from here, so they cannot disagree.
"""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from annotator.records import load_orderings
from evaluation.models import FrozenText, Grade
from ordering.records import load_system_orderings
from studies import corpus
from studies.answer_records import DETAIL_COLUMNS, answer_details, load_notes
from studies.corpus.model import Round as RoundValue
from studies.loading import load_study, load_topics
from studies.models import Answer, Study


def snapshot(study: Study, *, whole: bool = False, identities: bool = False) -> corpus.Study:
    """The study's ids and current answers; with `whole`, everything that its file holds."""
    # Each thing is read before what it refers to, so a write in between leaves nothing dangling.
    grades = _load_grades(study, details=whole)
    repeated_grades = _load_grades(study, details=whole, repeats=True)
    frozen = _load_texts(study)
    rounds = list(study.rounds.select_related("pool"))
    notes = load_notes(study, {r.pool_id: r.key for r in rounds}) if whole else defaultdict(list)
    orderings = load_orderings(study, details=whole)
    repeated_orderings = load_orderings(study, details=whole, repeats=True)
    systems = load_system_orderings(study)
    topics = [
        replace(
            topic,
            orderings=tuple(orderings[pk]),
            system_orderings=(*systems[pk], *frozen[pk]),
            grades=tuple(grades[pk].values()),
            repeated_orderings=tuple(repeated_orderings[pk]),
            repeated_grades=tuple(repeated_grades[pk].values()),
            notes=tuple(notes[pk]),
        )
        for pk, topic in load_topics(study, text=whole).items()
    ]
    round_values = tuple(
        RoundValue(
            id=round_.key,
            title=round_.title,
            judges_per_topic=round_.pool.per_topic,
            layout=round_.layout,
            open=round_.pool.is_open,
            extra=round_.extra,
        )
        for round_ in rounds
        if round_.key
    )
    return replace(load_study(study, topics, identities=identities), rounds=round_values)


def _load_texts(study: Study) -> dict[int, list[corpus.SystemOrdering]]:
    # The texts of grades that name no round are copies of imported orderings.
    rows = FrozenText.objects.filter(task__pool__study=study, order__isnull=False).exclude(
        task__pool__round__key=""
    )
    texts = defaultdict(list)
    for topic, key, system, order, author, extra in rows.order_by("id").values_list(
        "task__topic", "task__pool__round__key", "system", "order", "author", "extra"
    ):
        texts[topic].append(
            corpus.SystemOrdering(
                system=system, order=tuple(order or ()), round=key, author=author, extra=extra
            )
        )
    return texts


def _load_grades(
    study: Study, *, details: bool, repeats: bool = False
) -> dict[int, dict[tuple[str, str, str], corpus.Grade]]:
    rows = Grade.objects.filter(
        assignment__participant__study=study, assignment__repeat=repeats
    ).order_by("id")
    names = ["assignment__participant__key", "text__system", "text__task__pool__round__key"]
    columns = [*names, "text__task__topic", "grade", "position", "breaks", "seconds"]
    if details:
        columns += DETAIL_COLUMNS
    else:
        rows = rows.filter(Answer.CURRENT)
    topics: dict[int, dict[tuple[str, str, str], corpus.Grade]] = defaultdict(dict)
    for row in rows.values(*columns):
        judge, system, key = (row[name] for name in names)
        latest = topics[row["text__task__topic"]]
        more: dict[str, Any] = answer_details(row) if details else {}
        if before := latest.get((judge, system, key)):
            more["earlier"] = (*before.earlier, replace(before, earlier=()))
        latest[judge, system, key] = corpus.Grade(
            judge=judge,
            system=system,
            round=key,
            grade=row["grade"],
            position=row["position"],
            breaks=tuple(row["breaks"]),
            seconds=row["seconds"],
            **more,
        )
    return topics

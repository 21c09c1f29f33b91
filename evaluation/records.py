"""Moves rounds, their texts and their answers between the database and `studies.corpus` values.

Dashboards, reports and the study file all start from `snapshot`, so they cannot disagree.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.db.models import QuerySet

from annotator.records import ORDERINGS, SELECTIONS
from evaluation.models import FrozenText, Grade, Ranking, Round
from ordering.records import load_system_orderings, load_system_texts
from studies import corpus
from studies.answer_kinds import AnswerKind, store_answers
from studies.corpus import model as values
from studies.corpus.studyfile.criteria import criteria_values, parse_criteria
from studies.models import Participant, Pool, Role, Study, Task, Topic
from studies.records import (
    BATCH,
    id_batches,
    load_notes,
    load_study,
    load_topics,
    store_notes,
    tasks_by_topic,
)
from studies.versions import load_corrections
from studies.work.pools import ordering_pool

_ROUND = "assignment__task__pool__round__key"


class Grades(AnswerKind[corpus.Grade]):
    model = Grade
    field = "grades"
    columns = (_ROUND, "text__system", "criterion", "grade", "position", "breaks")

    def value(self, row: Mapping[str, Any], person: str, **shared: Any) -> corpus.Grade:
        return corpus.Grade(
            judge=person,
            system=row["text__system"],
            round=row[_ROUND],
            criterion=row["criterion"],
            grade=row["grade"],
            position=row["position"],
            breaks=tuple(row["breaks"]),
            **shared,
        )

    def own_columns(self, answers: Sequence[tuple[int, corpus.Grade]]) -> Iterable[dict[str, Any]]:
        frozen = FrozenText.objects.values_list("pk", "task", "system")
        texts = {
            (task, system): pk
            for batch in id_batches(list({task for task, _ in answers}))
            for pk, task, system in frozen.filter(task__in=batch)
        }
        for task, answer in answers:
            yield {
                "text_id": texts[task, answer.system],
                "criterion": answer.criterion,
                "grade": answer.grade,
                "position": answer.position,
                "breaks": answer.breaks,
            }


class Rankings(AnswerKind[values.Ranking]):
    model = Ranking
    field = "rankings"
    columns = (_ROUND, "criterion", "order", "shown")

    def value(self, row: Mapping[str, Any], person: str, **shared: Any) -> values.Ranking:
        return values.Ranking(
            judge=person,
            round=row[_ROUND],
            criterion=row["criterion"],
            order=tuple(map(tuple, row["order"])),
            shown=tuple(map(tuple, row["shown"])),
            **shared,
        )

    def replaces(self, answer: values.Ranking, old: values.Ranking) -> bool:
        same = (answer.judge, answer.round, answer.criterion) == (
            old.judge,
            old.round,
            old.criterion,
        )
        return same and set(old.systems) < set(answer.systems)

    def own_columns(
        self, answers: Sequence[tuple[int, values.Ranking]]
    ) -> Iterable[dict[str, Any]]:
        for _, answer in answers:
            yield {
                "criterion": answer.criterion,
                "compared": compared_hash(answer.systems),
                "order": answer.order,
                "shown": answer.shown,
            }


def compared_hash(systems: Iterable[str]) -> str:
    return hashlib.sha256(json.dumps(sorted(systems)).encode()).hexdigest()[:32]


GRADES, RANKINGS = Grades(), Rankings()
# Every kind of answer.
KINDS: tuple[AnswerKind[Any], ...] = (ORDERINGS, SELECTIONS, GRADES, RANKINGS)


def snapshot(study: Study, *, whole: bool = False, identities: bool = False) -> corpus.Study:
    """The study's ids, free texts and current answers; with `whole`, all that its file holds."""
    # Each thing is read before what it refers to, so a write in between leaves nothing dangling.
    answers: dict[str, Any] = {
        prefix + kind.field: kind.load(study, details=whole, repeats=bool(prefix))
        for kind in KINDS
        for prefix in ("", "repeated_")
    }
    frozen = _load_texts(study)
    rounds = list(study.rounds.select_related("pool"))
    notes = load_notes(study, {r.pool_id: r.key for r in rounds}) if whole else defaultdict(list)
    systems, texts = load_system_orderings(study), load_system_texts(study)
    corrections = load_corrections(study, text=whole)
    loaded = load_topics(study, text=whole)
    # A selection means nothing without the articles that it was picked from.
    picked = [] if whole else sorted({*answers["selections"], *answers["repeated_selections"]})
    for batch in id_batches(picked):
        loaded |= load_topics(study, pk__in=batch)
    topics = [
        replace(
            topic,
            system_orderings=(
                *systems[pk],
                *(o for o in frozen[pk] if isinstance(o, values.SystemOrdering)),
            ),
            texts=(*texts[pk], *(o for o in frozen[pk] if isinstance(o, values.SystemText))),
            notes=tuple(notes[pk]),
            corrections=corrections[pk],
            **{field: by_topic[pk] for field, by_topic in answers.items()},
        )
        for pk, topic in loaded.items()
    ]
    round_values = tuple(round_value(round_) for round_ in rounds if round_.key)
    return replace(
        load_study(study, topics, identities=identities, whole=whole), rounds=round_values
    )


def checks_snapshot(study: Study) -> corpus.Study:
    """Only the attention checks and their first answers, however many other answers there are."""
    topics = load_topics(study, text=False, purpose=Topic.Purpose.CHECK)
    only: dict[str, Any] = {"assignment__task__topic__in": list(topics)}
    answers: dict[str, Any] = {kind.field: kind.load(study, **only) for kind in KINDS}
    rounds = study.rounds.exclude(key="").select_related("pool")
    return corpus.Study(
        topics=tuple(
            replace(topic, **{field: by_topic[pk] for field, by_topic in answers.items()})
            for pk, topic in topics.items()
        ),
        rounds=tuple(map(round_value, rounds)),
    )


def judged_topic(row: Topic) -> corpus.Topic:
    """One topic with its articles, every system's output, and the judges' answers in full."""
    study, pk = row.study, row.pk
    frozen = _load_texts(study, task__topic=pk)[pk]
    only: dict[str, Any] = {"details": True, "assignment__task__topic": pk}
    return replace(
        load_topics(study, pk=pk)[pk],
        system_orderings=(
            *load_system_orderings(study, topic=pk)[pk],
            *(o for o in frozen if isinstance(o, values.SystemOrdering)),
        ),
        texts=(
            *load_system_texts(study, topic=pk)[pk],
            *(o for o in frozen if isinstance(o, values.SystemText)),
        ),
        grades=GRADES.load(study, **only)[pk],
        rankings=RANKINGS.load(study, **only)[pk],
        corrections=load_corrections(study, topic=pk)[pk],
    )


def round_value(round_: Round) -> values.Round:
    return values.Round(
        id=round_.key,
        title=round_.title,
        judges_per_topic=round_.pool.per_topic,
        layout=round_.layout,
        open=round_.pool.is_open,
        sources=round_.sources,
        criteria=parse_criteria(round_.criteria),
        extra=round_.extra,
    )


def _load_texts(study: Study, **only: Any) -> dict[int, list[values.Output]]:
    # The texts of grades that name no round are copies of imported ones.
    rows = FrozenText.objects.filter(~FrozenText.UNKNOWN, task__pool__study=study, **only).exclude(
        task__pool__round__key=""
    )
    texts: dict[int, list[values.Output]] = defaultdict(list)
    for topic, key, system, order, text, author, extra in rows.order_by("id").values_list(
        "task__topic", "task__pool__round__key", "system", "order", "text", "author", "extra"
    ):
        shared = {"system": system, "round": key, "extra": extra}
        texts[topic].append(
            values.SystemText(text=text, **shared)
            if order is None
            else values.SystemOrdering(order=tuple(order), author=author, **shared)
        )
    return texts


def store_work(*, study: Study, data: corpus.Study, people: Mapping[str, Participant]) -> None:
    """Save people's work on topics that are stored, with the rounds and texts that it needs."""
    wanted = {value.id: value for value in data.rounds}
    for topic in data.topics:
        frozen = [output.round for output in topic.outputs if output.round]
        for key in (*(response.pool for response in topic.responses), *frozen):
            if key is not None and key not in wanted:
                wanted[key] = values.Round(id=key)
    existing = {round_.key: round_ for round_ in study.rounds.select_related("pool")}
    pools: dict[str | None, Pool] = {None: ordering_pool(study)}
    for key, value in wanted.items():
        round_ = existing.get(key) or create_round(study=study, value=value)
        store_texts(round_=round_, topics=data.topics)
        pools[key] = round_.pool
    for key, pool in pools.items():
        store_answers(pool=pool, round_key=key, kinds=KINDS, topics=data.topics, people=people)
        store_notes(pool=pool, round_key=key, topics=data.topics, people=people)


def create_round(*, study: Study, value: values.Round) -> Round:
    pool = study.pools.create(role=Role.JUDGE, per_topic=value.judges_per_topic, is_open=value.open)
    return study.rounds.create(
        pool=pool,
        key=value.id,
        title=value.title,
        layout=value.layout,
        sources=value.sources,
        criteria=criteria_values(value.criteria),
        extra=dict(value.extra),
    )


def store_texts(*, round_: Round, topics: Sequence[corpus.Topic]) -> None:
    """Freeze the outputs that name this round, and those that its answers are about."""
    texts = {topic.id: _texts(topic, round_.key) for topic in topics}
    topic_ids = dict(round_.study.topics.values_list("key", "id"))
    new_tasks = [
        Task(
            pool=round_.pool,
            topic_id=topic_ids[topic.id],
            version=None if (frozen := topic.version_in(round_.key)) == topic.version else frozen,
            offered=len(topic.extracts) > 1
            or any(isinstance(each, values.SystemText) for each in texts[topic.id].values()),
        )
        for topic in topics
        if texts[topic.id] or any(note.pool == round_.key for note in topic.notes)
    ]
    Task.objects.bulk_create(new_tasks, BATCH, ignore_conflicts=True)
    tasks = tasks_by_topic(round_.pool)
    rows = [
        FrozenText(task_id=tasks[topic], system=system, **_frozen_columns(output))
        for topic, by_system in texts.items()
        for system, output in by_system.items()
    ]
    # A text that is frozen already stays as it is.
    FrozenText.objects.bulk_create(rows, BATCH, ignore_conflicts=True)
    for touched in id_batches([tasks[topic] for topic in texts if topic in tasks]):
        withhold_unknown(Task.objects.filter(pk__in=touched))


def withhold_unknown(tasks: QuerySet[Task]) -> None:
    """Nobody can judge a topic of which a text is missing."""
    tasks.filter(texts__isnull=False, texts__order__isnull=True, texts__text="").update(
        offered=False
    )


def _frozen_columns(output: values.Output | None) -> dict[str, Any]:
    if isinstance(output, values.SystemOrdering):
        return {"order": output.order, "author": output.author, "extra": dict(output.extra)}
    return {"text": output.text, "extra": dict(output.extra)} if output else {}


def _texts(topic: corpus.Topic, key: str) -> dict[str, values.Output | None]:
    texts: dict[str, values.Output | None] = {
        output.system: output for output in topic.outputs if key and output.round == key
    }
    for answer in topic.judgements:
        for system in answer.systems if answer.round == key else ():
            if system not in texts:
                texts[system] = topic.judged_output(system, key)
    return texts

"""The worker's run that learns from people's orderings."""

import gc
import hashlib
import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.records import (
    ORDERINGS,
    SELECTIONS,
    current_orderings,
    current_selections,
    places_of,
)
from ordering.learning.material import StoredMaterial, material_for, transition_basis
from ordering.methods import METHODS, Material, order_topics
from ordering.methods.ensemble.evidence import evidence_of
from ordering.methods.experts import EXPERTS
from ordering.methods.experts.bollegala import PROBABILISTIC
from ordering.methods.hedge import HEDGE_EXPERTS, ordering_losses, recall_losses
from ordering.methods.registry import retrained_methods
from ordering.models import Losses, MethodOrdering
from ordering.text.registry import analyser_edition
from studies import corpus
from studies.corpus.selections import extract_id, selection_topic
from studies.corpus.version import VERSION
from studies.models import Extract, Study
from studies.records import load_study, load_topics
from studies.runs.queue import Progress, request_run
from studies.work.lock import locked

LEARN = "learn"
# The run of one method that a researcher has asked for.
TRAIN = "train"
SEED = 0
STUDIES_KEPT = 2
# A write holds up the desks, so it has few rows.
ROWS_PER_WRITE = 100


@dataclass
class AnalysedText:
    basis: str
    # Without answers, by primary key.
    topics: Mapping[int, corpus.Topic]
    material: StoredMaterial
    # Of the topics, by primary key, from before their text was read.
    digests: Mapping[int, str]
    measured: bool = False
    # By method, for those that learn nothing and so give the same orders for as long as the text.
    fixed_orders: dict[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict)


# By study, the least recently used first. Measuring the topics is the slow part of a run.
_kept: dict[int, AnalysedText] = {}


def request_learning(*, study: Study) -> None:
    with locked(study.pk):
        request_run(study=study, kind=LEARN)


def learn(*, study: Study, progress: Progress) -> dict[str, int]:
    """Bring the experts' losses and the methods' orders up to date. Counts the rows written."""
    # Analysing the articles is the slow part, and of no use where there is nothing to order.
    has_extracts = Extract.objects.filter(topic__study=study).exists()
    if not has_extracts and not current_selections(study).exists():
        return {"losses": 0, "orders": 0}
    text = analysed_text(study)
    text.material.progress = progress
    try:
        if has_extracts and not text.measured:
            # The methods that read no words need nothing that the study may lack.
            with suppress(corpus.InputError):
                _measure(study, text)
            text.measured = True
        losses = sum(_update_losses(study, text, kind) for kind in ("ordering", "selection"))
        if not has_extracts:
            return {"losses": losses, "orders": 0}
        data, quick = with_answers(study, text), retrained_methods()
        with locked(study.pk):
            asked = [run.arguments["method"] for run in study.runs.filter(kind=TRAIN)]
            # Such as those of a plug-in that has been removed, which nothing would keep up to date.
            others = MethodOrdering.objects.exclude(method__in=[*quick, *asked])
            others.filter(topic__study=study).delete()
        orders = sum(_update_orders(study, data, text, method) for method in quick)
    finally:
        text.material.progress = None
    return {"losses": losses, "orders": orders}


def analysed_text(study: Study) -> AnalysedText:
    rows = list(
        study.topics.filter(withdrawn="").values_list("pk", "key", "group", "purpose", "digest")
    )
    # All of these count: the probabilistic expert learns from all the study's articles.
    analyser = analyser_edition(study.language)
    identity = json.dumps(
        [VERSION, HEDGE_EXPERTS, study.language, analyser, transition_basis(study), rows]
    )
    basis = hashlib.sha256(identity.encode()).hexdigest()
    text = _kept.pop(study.pk, None)
    if text is None or text.basis != basis:
        if text:
            # Freed before its successor is read. Its topics refer back to it.
            text = None
            gc.collect()
        # A topic that has come since is left to the run that its import asked for.
        listed = {row[0]: row[-1] for row in rows}
        topics = {pk: topic for pk, topic in load_topics(study).items() if pk in listed}
        material = material_for(study, load_study(study, topics.values()))
        text = AnalysedText(basis, topics, material, listed)
        _recall_losses(study, text)
    _kept[study.pk] = text
    for oldest in list(_kept)[:-STUDIES_KEPT]:
        del _kept[oldest]
    return text


def with_answers(study: Study, text: AnalysedText) -> corpus.Study:
    orderings, selections = ORDERINGS.load(study), SELECTIONS.load(study)
    topics = [
        replace(topic, orderings=orderings[pk], selections=selections[pk])
        for pk, topic in text.topics.items()
    ]
    return load_study(study, topics)


def _measure(study: Study, text: AnalysedText) -> None:
    """All that the usual methods need of the words, so that the words need not stay in memory."""
    material = text.material
    topics = [material.topic(topic.id) for topic in text.topics.values() if topic.extracts]
    # Where people pick their own sentences, each answer has to be measured.
    release = material.release if not study.picks else lambda part: None
    for topic in material.track("Looking up pairs of words", topics):
        PROBABILISTIC.about(topic)
    release("transitions")
    for topic in material.track("Measuring the topics", topics):
        for name in HEDGE_EXPERTS:
            EXPERTS[name].about(topic)
        if len(topic) > 1:
            evidence_of(topic)
    release("analyser")


def _recall_losses(study: Study, text: AnalysedText) -> None:
    scored = current_orderings(study).filter(losses__basis=text.basis)
    for pk, order, losses in scored.values_list(
        "assignment__task__topic", "order", "losses__by_expert"
    ):
        if pk in text.topics:
            recall_losses(text.material, text.topics[pk].id, order, losses)


def _update_losses(study: Study, text: AnalysedText, kind: str) -> int:
    """`kind` is the column of `Losses` that names the answer."""
    current = (current_orderings if kind == "ordering" else current_selections)(study)
    lacking = current.exclude(losses__basis=text.basis)
    rows = lacking.values_list("pk", "assignment__task__topic", "order")
    new = []
    for pk, topic, order in text.material.track("Scoring the experts", list(rows)):
        if topic in text.topics:
            ordered = text.topics[topic]
            if kind == "selection":
                ordered, order = _as_ordering(text.material, ordered, order)
            losses = ordering_losses(text.material, ordered.id, order)
            pairs = () if losses is None else zip(HEDGE_EXPERTS, losses.tolist(), strict=True)
            new.append(Losses(basis=text.basis, by_expert=dict(pairs), **{f"{kind}_id": pk}))
    for start in range(0, len(new), ROWS_PER_WRITE):
        Losses.objects.bulk_create(
            new[start : start + ROWS_PER_WRITE],
            update_conflicts=True,
            unique_fields=[kind],
            update_fields=["basis", "by_expert"],
        )
    stored = Losses.objects.filter(**{f"{kind}__assignment__participant__study": study})
    stored.exclude(**{f"{kind}__in": current}).delete()
    return len(new)


def _as_ordering(
    material: Material, topic: corpus.Topic, order: Any
) -> tuple[corpus.Topic, list[str]]:
    places = places_of(order)
    own = selection_topic(topic, places)
    material.admit([own])
    return own, [extract_id(topic.id, place) for place in places]


def _update_orders(study: Study, data: corpus.Study, text: AnalysedText, method: str) -> int:
    orders = text.fixed_orders.get(method)
    try:
        orders = orders or order_topics(data, method, seed=SEED, material=text.material)
    except corpus.InputError:
        # The study lacks what this method needs. Orders from before that must not stay on show.
        MethodOrdering.objects.filter(method=method, topic__study=study).delete()
        return 0
    if not METHODS[method].learns:
        text.fixed_orders[method] = orders
    return store_orders(study, text, method, orders)


def store_orders(
    study: Study,
    text: AnalysedText,
    method: str,
    orders: Mapping[str, tuple[str, ...]],
    wanted: Callable[[], bool] = lambda: True,
) -> int:
    """Counts the orders that changed. `wanted` is asked under the lock, before each write."""
    rows = MethodOrdering.objects.filter(method=method)
    stored = dict(rows.filter(topic__study=study).values_list("topic", "order"))
    changed = [
        MethodOrdering(topic_id=pk, method=method, order=list(orders[topic.id]))
        for pk, topic in text.topics.items()
        if stored.get(pk) != list(orders[topic.id])
    ]
    for start in range(0, len(changed), ROWS_PER_WRITE):
        batch = changed[start : start + ROWS_PER_WRITE]
        with locked(study.pk):
            if not wanted():
                break
            # A topic edited or deleted meanwhile is left to the run that the change asked for.
            topics = study.topics.filter(pk__in=[row.topic_id for row in batch])
            now = dict(topics.values_list("pk", "digest"))
            batch = [row for row in batch if now.get(row.topic_id) == text.digests[row.topic_id]]
            # New rows, not edits, so that the pages' stamps change.
            rows.filter(topic__in=[row.topic_id for row in batch]).delete()
            MethodOrdering.objects.bulk_create(batch)
    return len(changed)

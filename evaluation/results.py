"""A stored study's report, which the dashboards, the downloads and `report` all come from."""

from collections import defaultdict
from dataclasses import replace

from evaluation.choice import Choice
from evaluation.loading import snapshot
from evaluation.reports import SystemScores, score_systems
from ordering.models import MethodOrdering
from studies import corpus
from studies.models import Study


def chosen_snapshot(study: Study, choice: Choice, *, whole: bool = False) -> corpus.Study:
    return choice.narrow(snapshot(study, whole=whole))


def score_methods(study: Study, data: corpus.Study) -> tuple[SystemScores, ...]:
    """Our methods as trained now, against the people's orderings in the study's snapshot."""
    orders = defaultdict(list)
    rows = MethodOrdering.objects.filter(topic__study=study)
    for topic, method, order in rows.values_list("topic__key", "method", "order"):
        orders[topic].append(corpus.SystemOrdering(system=method, order=tuple(order)))
    topics = tuple(replace(t, system_orderings=tuple(orders[t.id])) for t in data.topics)
    return score_systems(replace(data, topics=topics))

"""The judging desk for a round that does not exist. Nothing here is stored."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.middleware.csrf import get_token
from django.urls import reverse

from evaluation.judging.desk import JudgingDesk
from evaluation.judging.desk.balance import balanced_pairs
from evaluation.judging.desk.deal import in_reading_order
from evaluation.judging.desk.questions import Questions
from evaluation.judging.texts import Text, wording_of
from evaluation.models import Round
from ordering.models import SystemText
from studies.corpus.criteria import PAIR, Criterion
from studies.corpus.model import LAYOUTS
from studies.corpus.studyfile.criteria import criteria_values
from studies.desk import pages
from studies.desk.base import generator
from studies.desk.sheet import sheet_of
from studies.models import Assignment, Participant, Pool, Role, Study, Task, Topic
from studies.work.agenda import Standing

# The trial desk of this name takes whatever a preview sends.
PREVIEW = "preview"
STAND_IN_TEXTS = 3

# A free text, or the keys of the topic's extracts in some order.
Sample = str | Sequence[str]


class StandInDesk(JudgingDesk):
    """Shows samples in place of frozen texts: those given, else the topic's own."""

    def __init__(self, samples: Sequence[Sample] = ()) -> None:
        self.samples = samples

    def start(self, assignment: Assignment) -> Any:
        return None

    def questions(self, assignment: Assignment) -> Questions:
        task, study = assignment.task, assignment.participant.study
        samples = self.samples or _samples(study, task.topic)
        written = any(isinstance(sample, str) for sample in samples)
        texts = list(
            dict.fromkeys(
                Text(wording=sample)
                if isinstance(sample, str)
                else Text(
                    wording=wording_of(task, sample, study.language),
                    order=() if written else tuple(sample),
                )
                for sample in samples
            )
        )
        criteria = task.pool.round.asked
        pairs = {
            each.id: balanced_pairs(len(texts), each.pairs, generator(study.seed))
            for each in criteria
            if each.kind == PAIR
        }
        return in_reading_order(Questions(criteria=criteria, texts=texts, pairs=pairs))


def stand_in_task(topic: Topic, **round_fields: Any) -> Task:
    return Task(topic=topic, pool=Round(pool=Pool(role=Role.JUDGE), **round_fields).pool)


def sample_topics(study: Study) -> list[int]:
    """The topics that have free texts, else those that can be ordered."""
    written = SystemText.objects.filter(
        topic__study=study, topic__purpose=Topic.Purpose.MAIN, topic__withdrawn=""
    )
    orderable = Task.objects.filter(
        pool__study=study, pool__role=Role.ANNOTATOR, offered=True, topic__withdrawn=""
    )
    return list(written.order_by("topic").values_list("topic", flat=True).distinct()) or list(
        orderable.exclude(topic__extracts=None).order_by("id").values_list("topic", flat=True)
    )


def preview_desk(
    request: HttpRequest,
    study: Study,
    *,
    criteria: Sequence[Criterion] = (),
    layout: str = LAYOUTS[0],
    sources: bool = True,
    topic: Topic | None = None,
    texts: Sequence[Sample] = (),
) -> HttpResponse:
    """A whole page, for a new tab. Without a `topic` or `texts`, it finds some in the study."""
    topic = topic or study.topics.filter(pk__in=sample_topics(study)[:1]).first() or Topic(pk=0)
    task = stand_in_task(topic, criteria=criteria_values(criteria), layout=layout, sources=sources)
    desk = StandInDesk(texts)
    assignment = Assignment(
        pk=0, task=task, participant=Participant(pk=0, study=study), role=desk.role
    )
    home = reverse("trial", args=[study.slug, PREVIEW])
    context = pages.trial_context(desk, assignment, home, Standing(0, 1))
    get_token(request)
    return pages.whole_page(request, desk, context | {"trial": True, "preview": True})


def _samples(study: Study, topic: Topic) -> Sequence[Sample]:
    written = SystemText.objects.filter(topic=topic.pk).order_by("id")
    if texts := list(written.values_list("text", flat=True)[:STAND_IN_TEXTS]):
        return texts
    if len(keys := sorted(sheet_of(topic).extracts)) > 1:
        draw = generator(study.seed, topic.pk)
        return [
            keys[::-1],
            keys,
            *(draw.permutation(keys).tolist() for _ in range(STAND_IN_TEXTS - 2)),
        ]
    return [f"The text of system {n + 1} will stand here." for n in range(STAND_IN_TEXTS)]

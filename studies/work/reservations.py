"""Releasing reservations, and what becomes of a turn that holds no place when its text changes."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from studies.corpus import model as values
from studies.corpus.errors import quote
from studies.models import Assignment, Extract, Participant, Study, Task, VoidTurn
from studies.work.lock import locked
from studies.work.places import recount

State = Assignment.State
_AT_ONCE = 500
# No tab can send work for a turn that came in a study file.
_NO_ADDRESS = -1


def reservations(study: Study) -> QuerySet[Assignment]:
    """Those that have not run out, the one idle for longest first."""
    turns = Assignment.objects.filter(participant__study=study, expires__gte=timezone.now())
    return turns.select_related("participant", "task__topic", "task__pool__round").order_by(
        "expires", "id"
    )


def release(*, study_id: int, turns: QuerySet[Assignment]) -> None:
    """Free their places, as if their time had run out. Drafts stay, and a late answer is kept."""
    with locked(study_id):
        held = turns.filter(state=State.RESERVED)
        tasks = set(held.values_list("task", flat=True))
        held.update(state=State.LAPSED, expires=None)
        recount(Task.objects.filter(pk__in=tasks))


def binding(turns: QuerySet[Assignment]) -> QuerySet[Assignment]:
    """Those whose text must stay: the answered, and those that are reserved now."""
    return turns.filter(Q(state=State.DONE) | Q(expires__gte=timezone.now()))


def who_has_it_open(turns: QuerySet[Assignment]) -> str:
    """As a clause. Empty if none of these is reserved now."""
    held = turns.filter(expires__gte=timezone.now())
    key = held.values_list("participant__key", flat=True).first()
    return f"{quote(key)} has it open, and you have not released their reservation" if key else ""


def void(turns: QuerySet[Assignment]) -> None:
    """Call it, under the lock, before changing what these turns showed. Answered ones stay.

    The others lose their address, so that nothing which a tab sends later meets another text.
    """
    shown = turns.exclude(state=State.DONE).filter(start__isnull=False)
    # A draft takes no lock but its turn's, and one that is under way must not be missed.
    loose = list(
        shown.select_for_update(of=["self"]).annotate(
            topic=F("task__topic"), key=F("task__topic__key"), round=F("task__pool__round__key")
        )
    )
    for start in range(0, len(loose), _AT_ONCE):
        batch = loose[start : start + _AT_ONCE]
        extracts: dict[int, dict[str, str]] = defaultdict(dict)
        rows = Extract.objects.filter(topic__in={turn.topic for turn in batch})
        for topic, key, text in rows.values_list("topic", "key", "text"):
            extracts[topic][key] = text
        VoidTurn.objects.bulk_create(
            VoidTurn(
                participant_id=turn.participant_id,
                role=turn.role,
                number=turn.pk,
                topic=turn.key,
                round=turn.round or "",
                start=turn.start,
                extracts=extracts[turn.topic],
                work=turn.draft,
            )
            for turn in batch
        )
        Assignment.objects.filter(pk__in=[turn.pk for turn in batch]).delete()
        # A skip stands.
        Assignment.objects.bulk_create(
            Assignment(
                task_id=turn.task_id,
                participant_id=turn.participant_id,
                role=turn.role,
                repeat=turn.repeat,
                state=State.SKIPPED,
            )
            for turn in batch
            if turn.state == State.SKIPPED
        )
        recount(Task.objects.filter(pk__in={turn.task_id for turn in batch}))


def late_answers(study: Study) -> QuerySet[VoidTurn]:
    """Those that were submitted for a text that had changed or gone, newest first."""
    answers = VoidTurn.objects.filter(participant__study=study, submitted__isnull=False)
    return answers.select_related("participant").order_by("-submitted", "-id")


def load_late_answers(study: Study) -> dict[int, tuple[values.LateAnswer, ...]]:
    """By participant, oldest first."""
    loaded: dict[int, tuple[values.LateAnswer, ...]] = defaultdict(tuple)
    for row in late_answers(study).reverse():
        assert row.submitted is not None
        loaded[row.participant_id] += (
            values.LateAnswer(
                role=row.role,
                topic=row.topic,
                round=row.round,
                submitted=row.submitted.isoformat(),
                work=row.work or {},
                start=row.start,
                extracts=row.extracts,
            ),
        )
    return loaded


def store_late_answers(people: Iterable[tuple[Participant, values.Participant]]) -> None:
    VoidTurn.objects.bulk_create(
        VoidTurn(
            participant=row,
            number=_NO_ADDRESS,
            **vars(each) | {"submitted": datetime.fromisoformat(each.submitted)},
        )
        for row, person in people
        for each in person.late_answers
    )

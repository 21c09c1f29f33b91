"""Saving drafts, answers and notes.

Requests may arrive twice or out of turn. Each carries the stamp of the person's last change, and
the highest stamp wins.
"""

import time

from django.utils import timezone
from django.utils.translation import gettext as _

from studies.corpus import InputError
from studies.desk.base import Desk, Work
from studies.desk.sheet import sheet_of
from studies.desk.work import topic_seen
from studies.models import Assignment, Note, Role, Study, Topic
from studies.sql import refresh, update
from studies.work.agenda import is_open_to
from studies.work.handout import fits, keep_place
from studies.work.lock import locked
from studies.work.places import change_state

State = Assignment.State
_DRAFT = ("expires", "draft", "draft_stamp")
_CHANGING = (*_DRAFT, "state", "answer_stamp", "revision")


def stamp_now() -> int:
    return time.time_ns() // 1_000_000


def current_work(desk: Desk, assignment: Assignment) -> Work:
    if assignment.draft is not None:
        return assignment.draft
    if assignment.revision:
        return desk.answered(assignment)
    return desk.blank(assignment) | {"seconds": 0, "opened": [], "comment": ""}


def can_revise(assignment: Assignment) -> bool:
    """Practice is not revised, since its feedback shows the answer."""
    return _is_open(assignment) and not has_feedback(assignment)


def _is_open(assignment: Assignment) -> bool:
    task, person = assignment.task, assignment.participant
    # Those who carry on through a pause may finish, but not revise.
    paused = assignment.revision and person.study.status != Study.Status.OPEN
    return is_open_to(person) and task.pool.is_open and task.offered and not paused


def has_feedback(assignment: Assignment) -> bool:
    return assignment.revision > 0 and assignment.task.topic.purpose == Topic.Purpose.PRACTICE


def save_draft(*, assignment: Assignment, work: Work, stamp: int) -> None:
    """The caller has read the assignment under its own lock, and any other that it needs."""
    newer = stamp > assignment.draft_stamp
    if not newer and assignment.revision and assignment.draft is None:
        return
    stored, state = assignment.draft or work, assignment.state
    assignment.draft = _with_reading(work, stored) if newer else _with_reading(stored, work)
    assignment.draft_stamp = max(stamp, assignment.draft_stamp)
    # A forgotten tab that is only being closed must not take a place back.
    if newer or assignment.state == State.RESERVED:
        keep_place(assignment)
    # Setting the state costs two indexes and a check, even where it stays the same.
    update(assignment, _DRAFT if assignment.state == state else _CHANGING)


def submit(*, desk: Desk, assignment: Assignment, work: Work, stamp: int) -> None:
    """Store an answer once. A first answer is kept however late it comes.

    The caller holds the study's lock and the assignment's.
    """
    if assignment.revision and stamp <= assignment.answer_stamp:
        return
    work = _with_reading(work, assignment.draft or work)
    if not assignment.revision:
        if assignment.state == State.SKIPPED and not fits(assignment):
            raise InputError(
                _("You skipped this topic, and it has no place for you now. Reload to go on.")
            )
        _check_sources_opened(assignment, work)
        _add_answer(desk, assignment, work)
    elif changes := changes_in(desk, assignment, work):
        # A comment gives nothing away, so practice too can still take one.
        if not (_is_open(assignment) if changes == {"comment"} else can_revise(assignment)):
            raise InputError(_("This work has closed, so your earlier answer stands."))
        _add_answer(desk, assignment, work)
    assignment.answer_stamp = stamp
    # A submit that waited offline must not wipe out what was done since.
    if stamp >= assignment.draft_stamp:
        assignment.draft, assignment.draft_stamp = None, stamp
    update(assignment, _CHANGING)


def add_note(*, assignment: Assignment, kind: str, reason: str, text: str) -> None:
    """Flag the topic, or skip it and free its place."""
    with locked(assignment.participant.study_id):
        refresh(assignment, _CHANGING)
        if kind == Note.Kind.SKIP:
            if assignment.revision:
                raise InputError(_("You have answered this topic already. You can still flag it."))
            change_state(assignment, State.SKIPPED)
            update(assignment, _CHANGING)
        notes = assignment.participant.notes
        note = {"task": assignment.task, "kind": kind, "reason": reason, "text": text}
        if not notes.filter(**note).exists():
            notes.create(**note, submitted=timezone.now())


def keep_time(*, desk: Desk, assignment: Assignment, seconds: float) -> None:
    """Reading a topic and then skipping it is work to be paid, though it may have left no draft."""
    with locked(assignment.participant.study_id):
        refresh(assignment, _CHANGING)
        work = current_work(desk, assignment)
        if not assignment.revision and seconds > work["seconds"]:
            assignment.draft = work | {"seconds": seconds}
            update(assignment, _CHANGING)


def _with_reading(work: Work, other: Work) -> Work:
    """Time spent and sources opened only grow, whichever tab reports them."""
    return work | {
        "seconds": max(work["seconds"], other["seconds"]),
        "opened": list(dict.fromkeys([*other["opened"], *work["opened"]])),
    }


def changes_in(desk: Desk, assignment: Assignment, work: Work) -> set[str]:
    """Which of "answer" and "comment" differ from what was submitted."""
    answer = desk.answered(assignment)
    differs = {
        "answer": desk.gist(assignment, work) != desk.gist(assignment, answer),
        "comment": work["comment"] != answer["comment"],
    }
    return {part for part, changed in differs.items() if changed}


def must_open_sources(assignment: Assignment) -> bool:
    study = assignment.participant.study
    return study.require_sources and assignment.role == Role.ANNOTATOR and not assignment.revision


def _check_sources_opened(assignment: Assignment, work: Work) -> None:
    unread = sheet_of(topic_seen(assignment, work)).document_keys - set(work["opened"])
    if unread and must_open_sources(assignment):
        raise InputError(_("Open each article before you submit."))


def _add_answer(desk: Desk, assignment: Assignment, work: Work) -> None:
    desk.store(
        assignment,
        work,
        revision=assignment.revision + 1,
        text_version=topic_seen(assignment, work).version,
        seconds=work["seconds"],
        opened=work["opened"],
        comment=work["comment"],
        submitted=timezone.now(),
    )
    assignment.revision += 1
    change_state(assignment, State.DONE)

"""The requests that a desk makes for every task, apart from HTTP.

The views and the server's lanes both come here, with a turn that is known to be the sender's.
"""

from typing import Any

from django.utils.translation import gettext as _

from studies.corpus import InputError
from studies.corpus.questionnaire import BEFORE
from studies.desk import answers
from studies.desk.articles import Articles
from studies.desk.base import Desk
from studies.desk.work import Fields, clean_work, malformed, whole_number, with_kept_moves
from studies.models import Assignment, Participant
from studies.people.admission import needs_welcome
from studies.people.consent import has_declined, needs_consent
from studies.people.questionnaire import is_due
from studies.work.agenda import Agenda
from studies.work.handout import Handed, hand_out

# Only this header tells a page that its work is stored: a proxy's own "200 OK" does not.
SAVED = {"Ordinate-Saved": "yes"}
NEVER_CACHED = "max-age=0, no-cache, no-store, must-revalidate, private"


def check_may_send(participant: Participant) -> None:
    if has_declined(participant):
        raise InputError(_("You have not agreed to take part, so nothing more is saved."))


def can_work_on(assignment: Assignment) -> bool:
    return assignment.state != Assignment.State.SKIPPED and answers.can_revise(assignment)


def articles_for(desk: Desk, assignment: Assignment) -> Articles | None:
    """None where the person may not open the task, or it shows none."""
    participant = assignment.participant
    agreed = not (needs_consent(participant) or has_declined(participant))
    return desk.articles(assignment) if agreed and can_work_on(assignment) else None


def take_draft(desk: Desk, assignment: Assignment, sent: Fields) -> dict[str, Any] | None:
    """The reply. With `since`, the work has only the later moves, and None asks for all of them."""
    work, stamp = clean_work(desk, assignment, sent.get("work")), _stamp(sent)
    if "since" in sent:
        if (whole := with_kept_moves(assignment, work, sent)) is None:
            return None
        work = whole
    answers.save_draft(assignment=assignment, work=work, stamp=stamp)
    reply: dict[str, Any] = {"answered": bool(assignment.revision)}
    if assignment.draft_stamp > stamp:
        reply |= {"work": answers.current_work(desk, assignment), "stamp": assignment.draft_stamp}
    # Two tabs may chance on one stamp, and only the one whose moves were stored can build on them.
    elif "moves" in work and work["moves"] == (assignment.draft or {}).get("moves"):
        reply["kept"] = len(work["moves"])
    return reply


def take_answer(desk: Desk, assignment: Assignment, sent: Fields) -> None:
    if "since" in sent:
        raise malformed("since")
    work = clean_work(desk, assignment, sent.get("work"))
    answers.submit(desk=desk, assignment=assignment, work=work, stamp=_stamp(sent))


def following(desk: Desk, ended: Assignment) -> Handed:
    participant = ended.participant
    if answers.has_feedback(ended):
        return Handed(ended, Agenda(participant, desk.role))
    # The researchers may have added a consent form or questions since this page was loaded.
    if needs_welcome(participant) or is_due(participant, BEFORE):
        return Handed(None, Agenda(participant, desk.role))
    return hand_out(participant=participant, role=desk.role, start=desk.start)


def _stamp(sent: Fields) -> int:
    return whole_number(sent, "stamp") if "stamp" in sent else answers.stamp_now()

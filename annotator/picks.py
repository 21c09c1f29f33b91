"""The desk on which annotators pick their own sentences, and the choice between the two desks."""

from functools import lru_cache, partial
from typing import Any

from django.utils.translation import gettext as _

from annotator.desk import OrderingDesk
from annotator.models import Selection
from studies.corpus import InputError
from studies.corpus.selections import MOST_PICKED
from studies.desk.articles import Articles, articles_of
from studies.desk.base import Column, Desk, Work
from studies.desk.sheet import TOPICS_KEPT, Script, Sheet, sheet_of
from studies.desk.work import list_of, malformed
from studies.models import Assignment, Role
from studies.runs.queue import request_run
from studies.sql import insert


class PickingDesk(Desk):
    """In work, a sentence is "document:number". A turn's start is how many it must have."""

    role = Role.ANNOTATOR
    page_template = OrderingDesk.page_template
    task_template = "annotator/picks.html"

    def start(self, assignment: Assignment) -> dict[str, int]:
        fewest, most = assignment.participant.study.picks or (1, MOST_PICKED)
        available = len(_keys(sheet_of(assignment.task.topic)))
        return {"fewest": min(fewest, available), "most": min(most, available)}

    def blank(self, assignment: Assignment) -> Work:
        return {"order": []}

    def answered(self, assignment: Assignment) -> Work:
        answer = Selection.objects.get(assignment=assignment, revision=assignment.revision)
        return {
            "order": [f"{document}:{number}" for document, number in answer.order],
            "seconds": answer.seconds or 0,
            "opened": answer.opened,
            "comment": answer.comment,
        }

    def gist(self, assignment: Assignment, work: Work) -> object:
        return work["order"]

    def clean(self, assignment: Assignment, work: Work) -> Work:
        """A draft may have too many, since people shortlist first and cut later."""
        order = list_of(str, work.get("order"), "order")
        if len(_keys(sheet_of(assignment.task.topic)).intersection(order)) < len(order):
            raise malformed("order")
        return {"order": order}

    def store(self, assignment: Assignment, work: Work, **columns: Any) -> None:
        wanted = self._wanted(assignment)
        if not wanted["fewest"] <= len(work["order"]) <= wanted["most"]:
            raise InputError(_brief(wanted))
        places = (key.rpartition(":") for key in work["order"])
        order = [[document, int(number)] for document, _colon, number in places]
        insert(Selection(assignment=assignment, order=order, **columns))
        request_run(study=assignment.participant.study, kind="learn")

    def context(self, assignment: Assignment, work: Work) -> dict[str, Any]:
        study, wanted = assignment.participant.study, self._wanted(assignment)
        return {
            "variant": ("picking", wanted["fewest"], wanted["most"]),
            "needs_new_scripts": True,
            "start": [],
            "wanted": wanted,
            "brief": partial(_brief, wanted),
            "instructions": study.ordering_instructions,
            "articles": self.articles(assignment),
        }

    def facts(self, context: dict[str, Any]) -> dict[str, Any]:
        return _ORDERING.facts(context)

    def articles(self, assignment: Assignment) -> Articles:
        script = Script(assignment.participant.study.language)
        return articles_of(assignment.task.topic, script, pickable=True)

    def comparison(self, assignment: Assignment) -> list[Column]:
        # Practice topics have extracts, and so are ordered.
        return []

    def _wanted(self, assignment: Assignment) -> dict[str, int]:
        """As when the topic was handed out, so that a change of the setting refuses no answer."""
        return assignment.start or self.start(assignment)


@lru_cache(TOPICS_KEPT)
def _keys(sheet: Sheet) -> frozenset[str]:
    return frozenset(
        f"{document.key}:{number}"
        for document in sheet.documents
        for number in range(1, sum(map(len, document.paragraphs)) + 1)
    )


def _brief(wanted: dict[str, int]) -> str:
    if wanted["fewest"] == wanted["most"]:
        return _("Pick %(most)d sentences that together sum up the articles.") % wanted
    return _("Pick %(fewest)d to %(most)d sentences that together sum up the articles.") % wanted


_ORDERING, _PICKING = OrderingDesk(), PickingDesk()


def _desk_for(assignment: Assignment) -> Desk:
    """A turn stays what it began as, and a repeat is as the first, whatever the topic gains."""
    start = assignment.start
    if start is None and assignment.repeat and not assignment.revision:
        turns = assignment.participant.assignments.filter(task=assignment.task_id)
        return _PICKING if turns.filter(selections__isnull=False).exists() else _ORDERING
    if start is None and not assignment.revision:
        return _ORDERING if sheet_of(assignment.task.topic).extracts else _PICKING
    return _PICKING if isinstance(start, dict) else _ORDERING


class AnnotatorDesk(Desk):
    """Annotators order a topic's extracts, or pick their own where it has none."""

    role = Role.ANNOTATOR
    page_template = OrderingDesk.page_template
    task_template = "annotator/turn.html"

    def start(self, assignment: Assignment) -> Any:
        return _desk_for(assignment).start(assignment)

    def blank(self, assignment: Assignment) -> Work:
        return _desk_for(assignment).blank(assignment)

    def answered(self, assignment: Assignment) -> Work:
        return _desk_for(assignment).answered(assignment)

    def gist(self, assignment: Assignment, work: Work) -> object:
        return _desk_for(assignment).gist(assignment, work)

    def clean(self, assignment: Assignment, work: Work) -> Work:
        return _desk_for(assignment).clean(assignment, work)

    def store(self, assignment: Assignment, work: Work, **columns: Any) -> None:
        _desk_for(assignment).store(assignment, work, **columns)

    def context(self, assignment: Assignment, work: Work) -> dict[str, Any]:
        desk = _desk_for(assignment)
        return desk.context(assignment, work) | {"task_template": desk.task_template}

    def facts(self, context: dict[str, Any]) -> dict[str, Any]:
        return _ORDERING.facts(context)

    def articles(self, assignment: Assignment) -> Articles | None:
        return _desk_for(assignment).articles(assignment)

    def comparison(self, assignment: Assignment) -> list[Column]:
        return _desk_for(assignment).comparison(assignment)

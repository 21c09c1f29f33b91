"""The ordering desk."""

from collections.abc import KeysView
from functools import lru_cache, partial
from itertools import combinations
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

from annotator.models import HumanOrdering
from studies.corpus import InputError
from studies.corpus.model import check_permutation
from studies.desk.articles import Articles, articles_of
from studies.desk.base import Column, Desk, Work, generator
from studies.desk.sheet import TOPICS_KEPT, Script, Sheet, sheet_of
from studies.desk.work import clean_seconds, clean_text, list_of, malformed
from studies.models import Assignment, Role
from studies.runs.queue import request_run
from studies.sql import insert


class OrderingDesk(Desk):
    role = Role.ANNOTATOR
    page_template = "annotator/page.html"
    task_template = "annotator/task.html"

    def start(self, assignment: Assignment) -> list[str]:
        keys = sorted(sheet_of(assignment.task.topic).extracts)
        person = assignment.participant
        generator(person.study.seed, assignment.task_id, person.pk, assignment.repeat).shuffle(keys)
        return keys

    def blank(self, assignment: Assignment) -> Work:
        return {"order": self._start_of(assignment), "moves": [], "confirmed": False}

    def answered(self, assignment: Assignment) -> Work:
        answer = self._answer(assignment)
        return {
            "order": answer.order,
            "moves": answer.moves,
            "confirmed": True,
            "seconds": answer.seconds or 0,
            "opened": answer.opened,
            "comment": answer.comment,
        }

    def gist(self, assignment: Assignment, work: Work) -> object:
        return work["order"]

    def clean(self, assignment: Assignment, work: Work) -> Work:
        keys = sheet_of(assignment.task.topic).extracts.keys()
        order = list_of(str, work.get("order"), "order")
        check_permutation(order, keys)
        moves = [_clean_move(move, keys) for move in list_of(dict, work.get("moves", []), "moves")]
        return {"order": order, "moves": moves, "confirmed": work.get("confirmed") is True}

    def store(self, assignment: Assignment, work: Work, **columns: Any) -> None:
        # An imported ordering may have no start, and revising it does not give it one.
        start = assignment.start if assignment.revision else self._start_of(assignment)
        if work["order"] == start and not work["confirmed"]:
            raise InputError(_("The order is unchanged. Confirm that it is right as it stands."))
        columns |= {"order": work["order"], "start": start, "moves": work["moves"]}
        insert(HumanOrdering(assignment=assignment, **columns))
        request_run(study=assignment.participant.study, kind="learn")

    def context(self, assignment: Assignment, work: Work) -> dict[str, Any]:
        study = assignment.participant.study
        sheet = sheet_of(assignment.task.topic)
        return {
            "variant": "ordering",
            "rows": partial(_rows_in_order, sheet, Script(study.language), work["order"]),
            "start": self._start_of(assignment),
            "instructions": study.ordering_instructions,
            "articles": self.articles(assignment),
        }

    def facts(self, context: dict[str, Any]) -> dict[str, Any]:
        return {"start": context["start"]}

    def articles(self, assignment: Assignment) -> Articles:
        topic, script = assignment.task.topic, Script(assignment.participant.study.language)
        return articles_of(topic, script, annex=_row_store(sheet_of(topic), script))

    def comparison(self, assignment: Assignment) -> list[Column]:
        topic, order = assignment.task.topic, self._answer(assignment).order
        pairs = list(combinations([topic.reference.index(key) for key in order], 2))
        remark = _("%(same)d of %(total)d pairs of sentences stand as in the suggested order.") % {
            "same": sum(first < second for first, second in pairs),
            "total": len(pairs),
        }
        suggestion = _("Other orders may read just as well.")
        return [
            Column.of(topic, order, _("Your order"), remark),
            Column.of(topic, topic.reference, _("The suggested order"), suggestion),
        ]

    def _start_of(self, assignment: Assignment) -> list[str]:
        return assignment.start or self.start(assignment)

    def _answer(self, assignment: Assignment) -> HumanOrdering:
        return HumanOrdering.objects.get(assignment=assignment, revision=assignment.revision)


@lru_cache(TOPICS_KEPT)
def _rows(sheet: Sheet, script: Script) -> dict[str, str]:
    row = '<li data-extract="{}" data-source="{}"><p {}>{}</p></li>'
    return {
        key: format_html(row, key, sentence.place, script.attributes, sentence.text)
        for key, sentence in sheet.extracts.items()
    }


def _rows_in_order(sheet: Sheet, script: Script, order: list[str]) -> SafeString:
    rows = _rows(sheet, script)
    return mark_safe("".join(rows[key] for key in order))


@lru_cache(TOPICS_KEPT)
def _row_store(sheet: Sheet, script: Script) -> str:
    """By key, since the order in which they were stored may be one that someone intended."""
    rows = _rows(sheet, script)
    return f'<ol class="extracts">{"".join(rows[key] for key in sorted(rows))}</ol>'


def _clean_move(move: dict[str, Any], keys: KeysView[str]) -> dict[str, Any]:
    extracts = list_of(str, move.get("extracts"), "moves")
    to, seconds = move.get("to"), move.get("seconds")
    known = len(keys & extracts)
    if not 0 < known == len(extracts) or type(to) is not int or not 1 <= to <= len(keys):
        raise malformed("moves")
    return {
        "extracts": extracts,
        "to": to,
        "how": clean_text(move.get("how", ""), "moves"),
        "seconds": None if seconds is None else clean_seconds(seconds),
    }

"""The judging desk.

The browser knows a text only by its place on the page. Its work is `grades`, the list of replies
to the questions, and `breaks`, the marked joins of each text.
"""

from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from evaluation.judging.desk.board import articles_shown, board_context
from evaluation.judging.desk.deal import Start, deal, questions_of
from evaluation.judging.desk.feedback import practice_columns
from evaluation.judging.desk.questions import Question, Questions
from evaluation.models import Grade, Ranking
from studies.corpus import InputError
from studies.corpus.criteria import RANKING, SCALE
from studies.desk.answers import add_note
from studies.desk.articles import Articles
from studies.desk.base import Column, Desk, Work
from studies.desk.work import list_of, malformed
from studies.models import Assignment, Note, Role


class JudgingDesk(Desk):
    role = Role.JUDGE
    page_template = "evaluation/desk/page.html"
    task_template = "evaluation/desk/task.html"

    def start(self, assignment: Assignment) -> Start:
        return deal(assignment)

    def questions(self, assignment: Assignment) -> Questions:
        return questions_of(assignment)

    def blank(self, assignment: Assignment) -> Work:
        asked = self.questions(assignment)
        return {"grades": [None] * len(asked.questions), "breaks": [[] for _ in asked.texts]}

    def answered(self, assignment: Assignment) -> Work:
        asked = self.questions(assignment)
        current = {"assignment": assignment, "revision": assignment.revision}
        grades = list(Grade.objects.filter(**current).order_by("text"))
        compares = any(each.kind != SCALE for each in asked.criteria)
        rankings = list(Ranking.objects.filter(**current)) if compares else []
        replies, breaks = asked.read(grades, rankings)
        first = (grades or rankings or [Grade()])[0]
        return {
            "grades": replies,
            "breaks": breaks,
            "seconds": first.seconds or 0,
            "opened": first.opened,
            "comment": first.comment,
        }

    def gist(self, assignment: Assignment, work: Work) -> object:
        return self.questions(assignment).gist(work["grades"]), work["breaks"]

    def clean(self, assignment: Assignment, work: Work) -> Work:
        asked = self.questions(assignment)
        replies = work.get("grades")
        if not isinstance(replies, list) or len(replies) != len(asked.questions):
            raise malformed("grades")
        breaks = [
            set(list_of(int, marked, "breaks"))
            for marked in list_of(list, work.get("breaks", [[]] * len(asked.texts)), "breaks")
        ]
        joins = set(range(1, len(asked.texts[0].order) if asked.marked_scale else 0))
        if len(breaks) != len(asked.texts) or any(marked - joins for marked in breaks):
            raise malformed("breaks")
        return {
            "grades": [
                None if reply is None else _clean_reply(asked, question, reply)
                for question, reply in zip(asked.questions, replies, strict=True)
            ],
            "breaks": [sorted(marked) for marked in breaks],
        }

    def store(self, assignment: Assignment, work: Work, **columns: Any) -> None:
        asked, replies = self.questions(assignment), work["grades"]
        if None in replies:
            if asked.questions[replies.index(None)].criterion.kind == SCALE:
                raise InputError(_("Grade every text before you submit."))
            raise InputError(_("Answer every question before you submit."))
        for criterion in asked.criteria:
            if criterion.kind == RANKING and not criterion.ties:
                ranks = asked.replies_to(criterion, replies)
                if len(set(ranks)) < len(ranks):
                    raise InputError(_("Give each text a rank of its own."))
        grades, rankings = asked.rows(replies, work["breaks"], assignment=assignment, **columns)
        Grade.objects.bulk_create(grades)
        Ranking.objects.bulk_create(rankings)
        if work["comment"] and not (grades or rankings):
            # With nothing to compare there is no answer to carry the comment.
            add_note(
                assignment=assignment, kind=Note.Kind.FLAG, reason="other", text=work["comment"]
            )

    def context(self, assignment: Assignment, work: Work) -> dict[str, Any]:
        task = assignment.task
        asked = self.questions(assignment)
        return board_context(assignment.participant.study, task.pool.round, task.shown_topic, asked)

    def facts(self, context: dict[str, Any]) -> dict[str, Any]:
        return {"board": render_to_string("evaluation/desk/board.html", context)}

    def articles(self, assignment: Assignment) -> Articles | None:
        study, task = assignment.participant.study, assignment.task
        return articles_shown(study, task.pool.round, task.shown_topic, self.questions(assignment))

    def comparison(self, assignment: Assignment) -> list[Column]:
        asked = questions_of(assignment, named=True)
        replies = self.answered(assignment)["grades"]
        return practice_columns(
            assignment.participant.study, assignment.task.shown_topic, asked, replies
        )


def _clean_reply(asked: Questions, question: Question, reply: object) -> str:
    criterion = question.criterion
    if criterion.is_slider:
        try:
            return criterion.grade(reply)
        except InputError:
            raise malformed("grades") from None
    if not isinstance(reply, str) or reply not in asked.choices(criterion):
        raise malformed("grades")
    return reply

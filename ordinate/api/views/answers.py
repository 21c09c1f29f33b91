"""People's current answers, under their pseudonyms. Earlier revisions are in the study file."""

from typing import Any

from django.db.models import BooleanField, ExpressionWrapper, F, Q
from rest_framework import serializers
from rest_framework.response import Response

from annotator.models import HumanOrdering
from evaluation.models import Grade
from ordinate.api import fields
from ordinate.api.openapi import operation
from ordinate.api.views.base import StudyView
from studies.corpus import GRADES
from studies.models import Answer, Note, Role, Study, Topic

_COUNTS = Q(
    assignment__repeat=False,
    assignment__participant__excluded="",
    assignment__task__topic__purpose=Topic.Purpose.MAIN,
)


class AnswerSerializer(serializers.Serializer):
    topic = serializers.CharField()
    participant = serializers.CharField()
    repeat = serializers.BooleanField(help_text="The person's second turn at this topic.")
    counts = serializers.BooleanField(
        help_text="False for repeats, practice, attention checks and excluded people."
    )
    seconds = serializers.FloatField(allow_null=True)
    comment = serializers.CharField()
    submitted = serializers.DateTimeField(allow_null=True)


class OrderingSerializer(AnswerSerializer):
    order = fields.keys()
    start = fields.keys(allow_null=True)


class GradeSerializer(AnswerSerializer):
    round = serializers.CharField()
    system = serializers.CharField()
    grade = serializers.ChoiceField(GRADES)
    breaks = fields.keys()


class NoteSerializer(serializers.Serializer):
    topic = serializers.CharField()
    participant = serializers.CharField(source="person")
    role = serializers.ChoiceField(Role.values)
    round = serializers.CharField(allow_null=True)
    kind = serializers.ChoiceField(Note.Kind.values)
    reason = serializers.CharField()
    text = serializers.CharField()
    submitted = serializers.DateTimeField(allow_null=True)


class OrderingFilters(serializers.Serializer):
    topic = fields.key(required=False)
    participant = fields.key(required=False)
    counts = serializers.BooleanField(required=False)


class GradeFilters(OrderingFilters):
    round = fields.key(required=False, allow_blank=True)
    system = fields.key(required=False)


class NoteFilters(serializers.Serializer):
    topic = fields.key(required=False)
    participant = fields.key(required=False, source="person")


class Orderings(StudyView):
    @operation(OrderingSerializer(many=True), query=OrderingFilters)
    def get(self, request: Any, slug: str) -> Response:
        """List the annotators' orderings, oldest first."""
        rows = _current(HumanOrdering, self.study).defer("moves")
        return self.page(rows.filter(**self.query(OrderingFilters)), OrderingSerializer)


class Grades(StudyView):
    @operation(GradeSerializer(many=True), query=GradeFilters)
    def get(self, request: Any, slug: str) -> Response:
        """List the judges' grades, oldest first."""
        rows = _current(Grade, self.study).annotate(
            round=F("text__task__pool__round__key"), system=F("text__system")
        )
        return self.page(rows.filter(**self.query(GradeFilters)), GradeSerializer)


class Notes(StudyView):
    @operation(NoteSerializer(many=True), query=NoteFilters)
    def get(self, request: Any, slug: str) -> Response:
        """List the flags and the reasons for skipping, oldest first."""
        rows = Note.objects.filter(participant__study=self.study).annotate(
            topic=F("task__topic__key"),
            person=F("participant__key"),
            role=F("task__pool__role"),
            round=F("task__pool__round__key"),
        )
        return self.page(rows.filter(**self.query(NoteFilters)), NoteSerializer)


def _current(model: Any, study: Study) -> Any:
    rows = model.objects.filter(Answer.CURRENT, assignment__participant__study=study)
    return rows.order_by("id").annotate(
        topic=F("assignment__task__topic__key"),
        participant=F("assignment__participant__key"),
        repeat=F("assignment__repeat"),
        counts=ExpressionWrapper(_COUNTS, BooleanField()),
    )

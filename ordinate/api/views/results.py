"""The agreement report, the raw answers, and how each person worked."""

from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from evaluation.reports import FORMATS
from evaluation.reports.formats.raw_answers import ANSWER_TABLES
from evaluation.results.dashboards import work_in_role
from evaluation.results.downloads import answers_recipe, report_recipe
from evaluation.results.snapshots import Choice
from evaluation.stats.substitution import EPSILON
from ordinate.api.openapi import operation
from ordinate.api.views.base import StudyView
from studies.corpus.errors import quote, quote_all
from studies.corpus.model import PARTICIPANT_KINDS, PERSON


class MeasureSerializer(serializers.Serializer):
    n = serializers.IntegerField()
    mean = serializers.FloatField(allow_null=True)
    median = serializers.FloatField(allow_null=True)


class QualitySerializer(serializers.Serializer):
    participant = serializers.CharField(source="person")
    excluded = serializers.BooleanField()
    answers = serializers.IntegerField()
    seconds = MeasureSerializer()
    untouched = MeasureSerializer()
    agreement = MeasureSerializer(
        help_text="τ for annotators; the share of equal answers for judges."
    )
    picks = MeasureSerializer(help_text="κ with the others' picks, where annotators pick.")
    consistency = MeasureSerializer()
    checks = MeasureSerializer(help_text="The mean is the share of attention checks passed.")
    hints = serializers.ListField(child=serializers.CharField())


class QualityQuerySerializer(serializers.Serializer):
    kind = serializers.ChoiceField(
        PARTICIPANT_KINDS, default=PERSON, help_text="Models are listed apart from people."
    )


class WorkQuality(StudyView):
    @operation(QualitySerializer(many=True), query=QualityQuerySerializer)
    def get(self, request: Any, slug: str, role: str) -> Response:
        """List how each person in this role worked."""
        query = QualityQuerySerializer(data=request.query_params)
        query.is_valid(raise_exception=True)
        models = query.validated_data["kind"] != PERSON
        work, _ = work_in_role(self.study, role, current=True)
        rows = [vars(each) for each in work or () if each.model == models]
        return self.page(rows, QualitySerializer)


class ChoiceQuerySerializer(serializers.Serializer):
    round = serializers.CharField(
        required=False, allow_blank=True, help_text="Only this judging round, by its key."
    )
    excluded = serializers.ChoiceField(
        ["yes", "no"], required=False, help_text="Whether excluded people's answers count."
    )


class ReportQuerySerializer(ChoiceQuerySerializer):
    epsilon = serializers.FloatField(
        default=EPSILON, help_text="A model's head start in the alternative annotator test."
    )


class Report(StudyView):
    @operation(OpenApiTypes.BINARY, status=(200, "*/*"), query=ReportQuerySerializer)
    def get(self, request: Any, slug: str, format: str) -> HttpResponseBase:
        """Download the agreement report."""
        if format not in FORMATS:
            raise exceptions.NotFound(
                f"There is no format {quote(format)}. Use {quote_all(FORMATS)}."
            )
        query = self.query(ReportQuerySerializer)
        choice = Choice.from_query(query)
        return self.file(report_recipe(self.study, format, choice, epsilon=query["epsilon"]))


class AnswerTableQuerySerializer(ChoiceQuerySerializer):
    uncounted = serializers.ChoiceField(
        ["yes", "no"],
        required=False,
        help_text="Whether to add repeats, practice, attention checks and excluded people.",
    )
    identities = serializers.BooleanField(
        default=False, help_text="For the questionnaire: adds who people are, and their free text."
    )


class AnswerTable(StudyView):
    @operation(OpenApiTypes.BINARY, status=(200, "text/csv"), query=AnswerTableQuerySerializer)
    def get(self, request: Any, slug: str, table: str) -> HttpResponseBase:
        """Download raw answers as CSV, one row an answer."""
        if table not in ANSWER_TABLES:
            raise exceptions.NotFound(
                f"There is no table {quote(table)}. Use {quote_all(ANSWER_TABLES)}."
            )
        query = self.query(AnswerTableQuerySerializer)
        uncounted = query.get("uncounted") == "yes"
        recipe = answers_recipe(
            self.study,
            table,
            Choice.from_query(query),
            uncounted=uncounted,
            identities=query["identities"],
        )
        return self.file(recipe)

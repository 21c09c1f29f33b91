"""Studies, their settings and their files."""

import json
from dataclasses import replace
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers
from rest_framework.response import Response

from evaluation.results.downloads import study_file_recipe
from ordinate.api import fields
from ordinate.api.openapi import operation
from ordinate.api.views.base import StudyView, View
from ordinate.lifecycle.copies import copy_study, copy_warnings
from ordinate.lifecycle.deletion import delete_study
from ordinate.lifecycle.transfer import import_study
from studies import corpus
from studies.configuration import LONGEST_TITLE, Changes, configure, set_status
from studies.corpus.limits import check_study_file
from studies.corpus.studyfile.structure import LANGUAGE_TAG, LONGEST_LANGUAGE_TAG
from studies.models import Study
from studies.people.access import studies_of
from studies.slugs import free_slug
from studies.work.coverage import coverage_by_pool
from studies.work.lock import locked
from studies.work.pools import ordering_pool


class StudySummarySerializer(serializers.Serializer):
    slug = serializers.CharField()
    title = serializers.CharField()
    language = serializers.CharField()
    status = serializers.ChoiceField(Study.Status.values)
    owner = serializers.CharField()
    simulated = serializers.BooleanField(help_text="Some answers come from a program.")
    created = serializers.DateTimeField()


class SettingsSerializer(fields.Input):
    title = fields.text(help_text="An empty one stands for the slug.")
    language = serializers.CharField(required=False, help_text="A tag such as `en` or `pt-BR`.")
    status = serializers.ChoiceField(Study.Status.values, required=False)
    annotators_per_topic = serializers.IntegerField(required=False)
    ordering_open = serializers.BooleanField(required=False)
    require_sources = serializers.BooleanField(required=False)
    fewest_picks = serializers.IntegerField(
        required=False,
        allow_null=True,
        help_text="With this or `most_picks`, annotators pick from topics without extracts.",
    )
    most_picks = serializers.IntegerField(
        required=False, allow_null=True, help_text="Either one alone is an exact number."
    )
    topics_per_person = serializers.IntegerField(required=False, allow_null=True)
    repeats = serializers.IntegerField(required=False)
    reservation_minutes = serializers.IntegerField(required=False)
    consent = fields.text()
    introduction = fields.text()
    ordering_instructions = fields.text()
    judging_instructions = fields.text()
    grade_definitions = serializers.DictField(child=fields.text(), required=False)


class StudySerializer(StudySummarySerializer, SettingsSerializer):
    coverage = fields.CoverageSerializer()
    withdrawn_people = serializers.IntegerField()


class LoadedStudySerializer(StudySerializer):
    warnings = serializers.ListField(child=serializers.CharField())


class NewStudySerializer(fields.Input):
    slug = fields.text(help_text="Left out, it is made from the title.")
    title = fields.text(max_length=LONGEST_TITLE)
    language = serializers.RegexField(
        rf"^(?:{LANGUAGE_TAG.pattern})$", max_length=LONGEST_LANGUAGE_TAG, required=False
    )
    file = serializers.DictField(required=False, help_text="A study file.")


class CopySerializer(fields.Input):
    slug = fields.text(help_text="Left out, it is made from the title or the study's own.")
    title = fields.text(max_length=LONGEST_TITLE, help_text="By default the same.")


class Identities(serializers.Serializer):
    identities = serializers.BooleanField(default=False, help_text="Include who people are.")


class Confirm(serializers.Serializer):
    confirm = serializers.CharField(help_text="The study's slug again.")


class Studies(View):
    @operation(StudySummarySerializer(many=True))
    def get(self, request: Any) -> Response:
        """List the studies that you own or share."""
        studies = studies_of(request.user).select_related("owner").order_by("id")
        return self.page(studies, StudySummarySerializer)

    @operation(LoadedStudySerializer, status=201, body=NewStudySerializer)
    def post(self, request: Any) -> Response:
        """Make a draft study, empty or from a study file."""
        given = self.body(NewStudySerializer)
        warnings: list[str] = []
        language = {"language": given["language"]} if "language" in given else {}
        data = corpus.Study(topics=(), language=language.get("language", "en"))
        if "file" in given:
            content = json.dumps(given["file"] | language).encode()
            data = corpus.parse_study(content, name="file", warn=warnings.append)
            check_study_file(data, "file")
        data = replace(data, title=given.get("title") or data.title)
        slug = given.get("slug") or free_slug(data.title)
        study = import_study(data=data, slug=slug, owner=request.user, status=Study.Status.DRAFT)
        return Response(LoadedStudySerializer(_whole(study) | {"warnings": warnings}).data, 201)


class OneStudy(StudyView):
    @operation(StudySerializer)
    def get(self, request: Any, slug: str) -> Response:
        """Read a study's settings, and how much of the ordering is done."""
        return Response(StudySerializer(_whole(self.study)).data)

    @operation(StudySerializer, body=SettingsSerializer)
    def patch(self, request: Any, slug: str) -> Response:
        """Change settings or the status, all or none."""
        changes = self.body(SettingsSerializer)
        status = changes.pop("status", None)
        with locked(self.study.pk):
            configure(study=self.study, **changes)
            if status:
                set_status(study=self.study, status=status)
        return self.get(request, slug)

    @operation(query=Confirm)
    def delete(self, request: Any, slug: str) -> Response:
        """Delete a study and all its answers.

        Only its owner can.
        """
        confirmation = request.query_params.get("confirm", "")
        delete_study(study=self.study, confirmation=confirmation, by=request.user)
        return Response(status=204)


class Copies(StudyView):
    @operation(LoadedStudySerializer, status=201, body=CopySerializer)
    def post(self, request: Any, slug: str) -> Response:
        """Copy the study.

        The copy is a draft of your own, with its topics, texts and settings, and no people, answers
        or rounds.
        """
        given = self.body(CopySerializer)
        title = given.get("title", "")
        name = given.get("slug") or free_slug(title, slug)
        copy = copy_study(study=self.study, slug=name, owner=request.user, title=title)
        whole = _whole(copy) | {"warnings": copy_warnings(copy)}
        return Response(LoadedStudySerializer(whole).data, 201)


class StudyFile(StudyView):
    @operation(OpenApiTypes.OBJECT, query=Identities)
    def get(self, request: Any, slug: str) -> HttpResponseBase:
        """Download the study file, answers included."""
        recipe = study_file_recipe(self.study, exits=request.can_edit, **self.query(Identities))
        return self.file(replace(recipe, filename=""))


def _whole(study: Study) -> dict[str, Any]:
    pool = ordering_pool(study)
    in_pool = {"annotators_per_topic": pool.per_topic, "ordering_open": pool.is_open}
    names = {*StudySummarySerializer().fields, *Changes.__annotations__} - set(in_pool)
    names.add("withdrawn_people")
    coverage = coverage_by_pool(study, pool=pool)[pool.pk]
    return {name: getattr(study, name) for name in names} | in_pool | {"coverage": coverage}

"""Experiments: methods scored against people, in the background."""

import json
from typing import Any

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from rest_framework import exceptions, serializers
from rest_framework.response import Response

from evaluation.experiments.files import EXPERIMENT_FORMATS
from evaluation.experiments.gold import GOLDS, PEOPLE
from evaluation.results.downloads import experiment_recipe
from evaluation.results.experiments import (
    HIGHEST_SEED,
    experiments_of,
    result_json,
    start_experiment,
)
from ordinate.api import fields
from ordinate.api.openapi import operation
from ordinate.api.views.base import StudyView
from ordinate.api.views.runs import RunSerializer
from studies.corpus.errors import quote, quote_all
from studies.runs.queue import cancel_run

MOST_METHODS = 30


class ExperimentSerializer(RunSerializer):
    methods = serializers.ListField(child=serializers.CharField(), source="arguments.methods")
    seed = serializers.IntegerField(source="arguments.seed")
    gold = serializers.ChoiceField(GOLDS, source="arguments.gold", default=PEOPLE)


class ExperimentResultSerializer(ExperimentSerializer):
    result = serializers.JSONField(
        source="findings",
        allow_null=True,
        help_text="What `experiment --json` prints. Null until the state is `done`.",
    )


class NewExperimentSerializer(fields.Input):
    methods = serializers.ListField(
        child=serializers.CharField(max_length=250, trim_whitespace=False),
        min_length=1,
        max_length=MOST_METHODS,
        help_text="Names, with any options, such as `hedge`, `svm:alpha=0.6` or `imported:NAME`.",
    )
    seed = serializers.IntegerField(default=0, min_value=0, max_value=HIGHEST_SEED)
    gold = serializers.ChoiceField(GOLDS, default=PEOPLE, help_text="Which orders are right.")
    nonce = fields.nonce()


class Experiments(StudyView):
    @operation(ExperimentSerializer(many=True))
    def get(self, request: Any, slug: str) -> Response:
        """List the experiments, newest first."""
        return self.page(experiments_of(self.study), ExperimentSerializer)

    @operation(ExperimentSerializer, status=202, body=NewExperimentSerializer)
    def post(self, request: Any, slug: str) -> Response:
        """Start an experiment, which leaves one group of topics out in turn."""
        run = start_experiment(study=self.study, **self.body(NewExperimentSerializer))
        return Response(ExperimentSerializer(run).data, 202)


class OneExperiment(StudyView):
    @operation(ExperimentResultSerializer)
    def get(self, request: Any, slug: str, id: int) -> Response:
        """Read an experiment's progress, and its result once it is done."""
        run: Any = get_object_or_404(experiments_of(self.study), pk=id)
        run.findings = json.loads(result_json(run) or "null")
        return Response(ExperimentResultSerializer(run).data)


class File(StudyView):
    @operation(OpenApiTypes.BINARY, status=(200, "*/*"))
    def get(self, request: Any, slug: str, id: int, format: str) -> HttpResponseBase:
        """Download a finished experiment as `tex`, `xlsx`, `csv`, `html` or `json`."""
        run = get_object_or_404(experiments_of(self.study), pk=id)
        if format not in EXPERIMENT_FORMATS:
            raise exceptions.NotFound(
                f"There is no format {quote(format)}. Use {quote_all(EXPERIMENT_FORMATS)}."
            )
        return self.file(experiment_recipe(self.study, run, format))


class Cancellation(StudyView):
    @operation(ExperimentSerializer)
    def post(self, request: Any, slug: str, id: int) -> Response:
        """Cancel an experiment. One that has ended stays as it is."""
        cancel_run(run=get_object_or_404(experiments_of(self.study), pk=id))
        return Response(ExperimentSerializer(experiments_of(self.study).get(pk=id)).data)

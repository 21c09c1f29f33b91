"""Agreement in a table, without a study."""

from dataclasses import asdict
from typing import Any

from drf_spectacular.types import OpenApiTypes
from rest_framework import parsers, serializers
from rest_framework.response import Response

from evaluation.reports.formats.json import JSON
from evaluation.stats.substitution import EPSILON
from ordinate.agreement import tables
from ordinate.agreement.replies import report_reply
from ordinate.api.openapi import operation
from ordinate.api.views.base import View
from ordinate.imports.hints import read_hints
from studies.corpus import InputError
from studies.corpus.errors import quote_all
from studies.corpus.intake.findings import Unclear
from studies.corpus.studyfile.json_text import load_json

_FIELDS = {
    "file": {"type": "string", "format": "binary"},
    "hints": {"type": "string", "description": "How to read it, as a JSON object."},
    "model": {"type": "array", "items": {"type": "string"}, "description": "Model judges."},
}
_FORM = {"multipart/form-data": {"type": "object", "properties": _FIELDS, "required": ["file"]}}


class AgreementQuerySerializer(serializers.Serializer):
    epsilon = serializers.FloatField(
        default=EPSILON, help_text="A model's allowance in the alternative annotator test."
    )


class Agreement(View):
    parser_classes = (parsers.MultiPartParser,)

    @operation(OpenApiTypes.OBJECT, body=_FORM, query=AgreementQuerySerializer)
    def post(self, request: Any) -> Any:
        """Measure the agreement in a table, and keep nothing.

        A table that is unclear is refused with `samples` of its columns, and with `choices`, each
        of which has the `hints` to send.
        """
        if request.data.keys() - _FIELDS.keys() or len(request.FILES.getlist("file")) != 1:
            raise InputError(f"Send one file, and no fields but {quote_all(_FIELDS)}.")
        given, models = request.POST.get("hints") or "{}", request.POST.getlist("model")
        file = tables.source_file(request.FILES["file"])
        hints = read_hints({file.name: load_json(given, name="hints")})[file.name]
        try:
            reading = tables.read_table(file, hints)
        except Unclear as unclear:
            choices = [
                {"label": label, "hints": {k: v for k, v in asdict(hints.plus(more)).items() if v}}
                for label, more in unclear.choices
            ]
            samples = unclear.findings.samples
            return Response({"detail": str(unclear), "samples": samples, "choices": choices}, 400)
        report = tables.measure(file, reading, models, **self.query(AgreementQuerySerializer))
        return report_reply(JSON.stream(report, read=reading.line), JSON.content_type)

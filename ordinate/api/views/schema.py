"""The OpenAPI schema. It holds no one's data, so it needs no token."""

from functools import cache
from typing import Any

from django.urls import get_script_prefix
from drf_spectacular.generators import SchemaGenerator
from rest_framework.response import Response
from rest_framework.views import APIView

from ordinate.api.routes import loaded_patterns


@cache
def build_schema() -> dict[str, Any]:
    return SchemaGenerator(patterns=loaded_patterns()).get_schema(public=True)


class Schema(APIView):
    authentication_classes = ()
    permission_classes = ()

    def get(self, request: Any) -> Response:
        return Response(build_schema() | {"servers": [{"url": get_script_prefix()[:-1] or "/"}]})

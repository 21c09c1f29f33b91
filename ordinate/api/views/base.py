"""What the views share."""

from collections.abc import Callable, Sequence
from typing import Any

from django.http import Http404, HttpResponseBase
from django.utils.cache import add_never_cache_headers
from rest_framework.response import Response
from rest_framework.views import APIView

from evaluation.results.downloads import Recipe
from evaluation.views.downloads import NotBuilt, file_response
from ordinate.api.protocol import Pages, check_size
from studies.models import Role, Study
from studies.people.access import deletion_behind, study_for


class View(APIView):
    pagination_class = Pages

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        check_size(request)

    def finalize_response(self, request: Any, response: Any, *args: Any, **kwargs: Any) -> Any:
        add_never_cache_headers(response)
        return super().finalize_response(request, response, *args, **kwargs)

    def body(self, serializer: Any) -> dict[str, Any]:
        return _valid(serializer(data=self.request.data))

    def query(self, serializer: Any) -> dict[str, Any]:
        return _valid(serializer(data=self.request.query_params.dict()))

    def page(
        self, rows: Any, serializer: Any, complete: Callable[[list[Any]], Sequence[Any]] = list
    ) -> Response:
        """`complete` adds what is worth fetching only for the rows of this page."""
        pages = Pages()
        shown = complete(pages.paginate_queryset(rows, self.request))
        return pages.get_paginated_response(serializer(shown, many=True).data)


class StudyView(View):
    """Finds the study before anything is read. Someone else's study looks like none at all."""

    study: Study

    def initial(self, request: Any, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.study = study_for(request, kwargs["slug"])
        if "role" in kwargs and kwargs["role"] not in Role.values:
            raise Http404

    def file(self, recipe: Recipe) -> HttpResponseBase:
        try:
            return file_response(self.request, self.study, recipe)
        except NotBuilt as error:
            return Response({"detail": str(error)}, 503)

    def handle_exception(self, error: Exception) -> Response:
        gone = hasattr(self, "study") and deletion_behind(error, self.study)
        return super().handle_exception(Http404() if gone else error)


def _valid(serializer: Any) -> dict[str, Any]:
    serializer.is_valid(raise_exception=True)
    return dict(serializer.validated_data)

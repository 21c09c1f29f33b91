"""The one rule for who may see a study's pages."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers

from studies.models import Study


def studies_of(user: Any) -> QuerySet[Study]:
    shared = Study.collaborators.through.objects.filter(user=user.pk).values("study")
    return Study.objects.filter(Q(owner_id=user.pk) | Q(pk__in=shared))


def study_view(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Turn the route's slug into the study. Someone else's study looks like none at all."""

    @wraps(view)
    def guarded(request: HttpRequest, slug: str, **arguments: Any) -> HttpResponseBase:
        response = view(
            request, get_object_or_404(studies_of(request.user), slug=slug), **arguments
        )
        add_never_cache_headers(response)
        return response

    return guarded

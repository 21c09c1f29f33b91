from collections.abc import Callable
from functools import cache, partial
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import include, path
from django.views.decorators.csrf import csrf_exempt

from ordinate.api import pages
from ordinate.api.routes import PREFIX, ROUTES, load_view


def _on_first_use(name: str) -> Callable[..., HttpResponse]:
    """Start-up and the desks do not pay for importing the REST framework."""
    load = cache(partial(load_view, name))

    # The views know only tokens, so a browser's cookies count for nothing.
    @login_not_required
    @csrf_exempt
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        return load()(request, **arguments)

    return view


@login_not_required
@csrf_exempt
def _unknown(request: HttpRequest, rest: str) -> HttpResponse:
    detail = "The API has no such address. Each one ends with a slash; docs/ lists them."
    return JsonResponse({"detail": detail}, status=404)


_version_1 = [
    *(path(route, _on_first_use(view), name=name) for route, name, view in ROUTES),
    path("schema/", _on_first_use("schema.Schema"), name="schema"),
    path("docs/", pages.reference, name="docs"),
    path("<path:rest>", _unknown, name="unknown"),
]

urlpatterns = [
    path(PREFIX, include((_version_1, "api"))),
    path("account/tokens/", pages.new_token, name="token-new"),
    path("account/tokens/<int:pk>/revoke/", pages.revocation, name="token-revoke"),
]

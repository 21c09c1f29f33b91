"""Participants' pages follow the browser's language. Researchers' pages are English throughout."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation

View = Callable[..., HttpResponse]


def speak_to_participant(view: View) -> View:
    """`?language=ja` overrides the browser's choice, and is remembered."""

    @wraps(view)
    def translated(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        chosen = request.GET.get("language")
        if chosen not in dict(settings.LANGUAGES):
            chosen = None
        with translation.override(chosen or translation.get_language_from_request(request)):
            response = view(request, *args, **kwargs)
        if chosen:
            response.set_cookie(
                settings.LANGUAGE_COOKIE_NAME,
                chosen,
                max_age=365 * 24 * 3600,
                path=settings.LANGUAGE_COOKIE_PATH,
                secure=settings.SESSION_COOKIE_SECURE,
                samesite="Lax",
            )
        return response

    return translated

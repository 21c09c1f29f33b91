"""Django, as the gateway calls it."""

import os
import time
from collections.abc import Callable
from contextlib import closing
from typing import Any

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpResponse

from ordinate.server import logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "ordinate.settings")
_django = get_wsgi_application()


def without_prefix(path: str) -> str:
    """Some proxies strip the path prefix and some pass it on: both work."""
    prefix = settings.FORCE_SCRIPT_NAME
    if prefix and f"{path}/".startswith(f"{prefix}/"):
        return path.removeprefix(prefix) or "/"
    return path


def application(environ: dict[str, Any], start_response: Callable[..., Any]) -> Any:
    environ["PATH_INFO"] = without_prefix(environ["PATH_INFO"])
    started = time.monotonic()
    response = _django(environ, start_response)
    if (seconds := time.monotonic() - started) >= logs.SLOW_SECONDS:
        logs.log_slow_request(environ, seconds)
    if not isinstance(response, HttpResponse):
        return response
    with closing(response):
        return [response.content]

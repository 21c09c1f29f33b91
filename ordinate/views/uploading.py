"""What the pages that take files share."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig, TooManyFilesSent
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.csrf import csrf_exempt, csrf_protect

from ordinate.importing import uploads

# For the form's other fields, and the list of paths.
_ALLOWANCE_BYTES = 10_000_000


def limit_context() -> dict[str, Any]:
    return {
        "most_bytes": uploads.MOST_BYTES,
        "size_limit": uploads.size_limit(),
        "too_large": str(uploads.too_large()),
    }


def takes_files(view: Callable[..., HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    """Refuse too much before reading it. The CSRF check reads the body, so it comes second."""
    protected = csrf_protect(view)

    @csrf_exempt
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        if cause := _excess(request):
            return render(request, "ordinate/importing/too_much.html", {"cause": cause}, status=413)
        return protected(request, **arguments)

    return guarded


def _excess(request: HttpRequest) -> str:
    length = request.headers.get("Content-Length", "")
    if length.isdecimal() and int(length[:20]) > uploads.MOST_BYTES + _ALLOWANCE_BYTES:
        return str(uploads.too_large())
    try:
        request.POST.keys()
    except TooManyFilesSent:
        return f"Send more than {settings.DATA_UPLOAD_MAX_NUMBER_FILES} files as one zip."
    except RequestDataTooBig:
        return "This is too much text to paste. Save it as a file, and import that."
    return ""

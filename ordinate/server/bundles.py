"""Joins the style sheets and scripts of a page into one request each, with no build step."""

import gzip
import hashlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import django_htmx
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

_HTMX = Path(django_htmx.__file__).parent / "static" / "django_htmx" / "htmx-2.min.js"
_SORTABLE = "vendor/sortablejs/Sortable.min.js"
_BASE = "js/base/*.js"

# Patterns are relative to static/. The files of one pattern are joined in name order.
BUNDLES: dict[str, list[Path | str]] = {
    "research.css": ["css/base/*.css", "css/research/*.css"],
    "research.js": [_HTMX, _BASE, "js/research/*.js"],
    "desk.css": ["css/base/*.css", "css/desk/*.css"],
    "ordering.js": [_SORTABLE, _BASE, "js/desk/*.js", "js/ordering/*.js"],
    "base.js": [_BASE],
    "arrival.js": ["js/arrival/*.js"],
    "withdrawn.js": ["js/withdrawn/*.js"],
    "picking.css": ["css/picking/*.css"],
    "picking.js": [_SORTABLE, _BASE, "js/desk/*.js", "js/ordering/*.js", "js/picking/*.js"],
    "judging.js": [_BASE, "js/desk/*.js", "js/judging/*.js"],
}


@dataclass(frozen=True)
class Bundle:
    content: bytes
    gzipped: bytes
    digest: str


@cache
def bundle(name: str) -> Bundle:
    root = settings.ASSETS_DIR / "static"
    paths = [
        path
        for part in BUNDLES[name]
        for path in ([part] if isinstance(part, Path) else sorted(root.glob(part)))
    ]
    separator = b"\n;\n" if name.endswith(".js") else b"\n"
    content = separator.join(path.read_bytes() for path in paths)
    return Bundle(
        content, gzip.compress(content, mtime=0), hashlib.sha256(content).hexdigest()[:12]
    )


@login_not_required
@require_safe
def serve_bundle(request: HttpRequest, digest: str, name: str) -> HttpResponse:
    if name not in BUNDLES:
        raise Http404
    found = bundle(name)
    kind = "text/css" if name.endswith(".css") else "text/javascript"
    # While servers are upgraded one by one, a page may ask for another release's bundle.
    lifetime = "public, max-age=31536000, immutable" if digest == found.digest else "no-store"
    content, headers = found.content, {"Cache-Control": lifetime, "Vary": "Accept-Encoding"}
    # The middleware would compress it again for every newcomer.
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        content, headers["Content-Encoding"] = found.gzipped, "gzip"
    return HttpResponse(content, f"{kind}; charset=utf-8", headers=headers)

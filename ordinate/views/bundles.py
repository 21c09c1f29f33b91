from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from ordinate.bundles import BUNDLES, bundle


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

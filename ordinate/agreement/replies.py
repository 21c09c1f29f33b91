"""A table's report as a reply."""

from collections.abc import Iterable

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

from evaluation.reports.formats.base import has_several


def report_reply(
    chunks: Iterable[bytes], content_type: str, filename: str = ""
) -> HttpResponseBase:
    """A long one is sent as it is written. With a `filename`, it is an attachment."""
    long, chunks = has_several(chunks)
    headers = (
        {"Content-Disposition": content_disposition_header(True, filename)} if filename else {}
    )
    if long:
        return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)
    return HttpResponse(b"".join(chunks), content_type=content_type, headers=headers)

"""Compresses a desk's page without compressing its articles afresh for every person.

Deflate streams that end on a byte's edge can be joined, so the articles' stream is kept.
"""

import struct
import zlib
from dataclasses import dataclass
from functools import cached_property

from django.http import HttpRequest, HttpResponse
from django.utils.cache import patch_vary_headers

_GZIP_HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\xff"
# Small tables are set up sooner, and the rest of a page is short.
_QUICKLY = (zlib.Z_BEST_SPEED, zlib.DEFLATED, -13, 6)
_WELL = (zlib.Z_DEFAULT_COMPRESSION, zlib.DEFLATED, -zlib.MAX_WBITS, zlib.DEF_MEM_LEVEL)


@dataclass(frozen=True)
class Passage:
    """HTML that many pages share."""

    html: str

    @cached_property
    def content(self) -> bytes:
        return self.html.encode()

    @cached_property
    def deflated(self) -> bytes:
        return _deflate(self.content, _WELL, zlib.Z_SYNC_FLUSH)


def pack(request: HttpRequest, response: HttpResponse, passage: Passage) -> None:
    """Gzip a response that holds the passage, if the browser accepts that."""
    whole = response.content
    start = whole.find(passage.content)
    if start < 0 or "gzip" not in request.META.get("HTTP_ACCEPT_ENCODING", ""):
        return
    parts = (
        _GZIP_HEADER,
        _deflate(whole[:start], _QUICKLY, zlib.Z_SYNC_FLUSH),
        passage.deflated,
        _deflate(whole[start + len(passage.content) :], _QUICKLY, zlib.Z_FINISH),
        struct.pack("<II", zlib.crc32(whole), len(whole)),
    )
    response.content = b"".join(parts)
    response["Content-Encoding"] = "gzip"
    patch_vary_headers(response, ["Accept-Encoding"])


def _deflate(content: bytes, effort: tuple[int, int, int, int], ending: int) -> bytes:
    stream = zlib.compressobj(*effort)
    return stream.compress(content) + stream.flush(ending)

"""Stands between the network and Django, so that no thread ever waits for a client.

A request reaches Django only once all of it has come, and a long reply is fetched from Django a
piece at a time, as fast as the client takes it.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from io import BytesIO
from tempfile import TemporaryFile
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.utils.http import parse_header_parameters

from ordering.learning.background import LARGEST_BACKGROUND
from ordinate.server import logs
from ordinate.server.desk_requests import Reply
from ordinate.server.lanes import Lanes
from ordinate.wsgi import application, without_prefix
from studies.corpus.limits import MEGABYTE
from studies.runs import waits
from studies.runs.outages import outage_behind

Environ = dict[str, Any]
Receive = Callable[[], Awaitable[dict[str, Any]]]
Send = Callable[[dict[str, Any]], Awaitable[None]]

# Python runs one thread at a time: these only cover waits for the database.
THREADS = 16
LARGEST_IN_MEMORY = MEGABYTE
# Each route has a limit of its own, and none is above this.
LARGEST_BODY = LARGEST_BACKGROUND + 10 * MEGABYTE
# What may follow the last part of a form.
_EPILOGUE = 1024
# After a body that was not read to its end, a proxy must not send another request.
_CLOSE = (b"Connection", b"close")


class Refused(Exception):
    def __init__(self, status: int, cause: str) -> None:
        self.status, self.cause = status, cause


class _BodyWanted(BaseException):
    """No Exception, or Django would turn it into a reply."""


class _Unread:
    def read(self, size: int = -1) -> bytes:
        raise _BodyWanted

    readline = read


class Gateway:
    """An ASGI application."""

    def __init__(self, silence_seconds: float) -> None:
        self._silence_seconds = silence_seconds
        self._threads = ThreadPoolExecutor(THREADS, "page")
        self._lanes = Lanes()

    async def __call__(self, scope: dict[str, Any], receive: Receive, send: Send) -> None:
        environ = _environ(scope)
        try:
            reply = await self._reply(environ, receive)
        except Refused as refusal:
            logs.log_refusal(environ, refusal.status, refusal.cause)
            reply = _refusal(environ, refusal)
        await send(
            {"type": "http.response.start", "status": reply.status, "headers": reply.headers}
        )
        if isinstance(reply.body, bytes):
            await send({"type": "http.response.body", "body": reply.body})
        else:
            await self._stream(environ, reply.body, receive, send)

    async def _reply(self, environ: Environ, receive: Receive) -> Reply:
        if "HTTP_TRANSFER_ENCODING" in environ:
            # Django would take the body for empty.
            raise Refused(400, "Send the body whole, with a Content-Length header.")
        length = int(environ.get("CONTENT_LENGTH", "0"))
        if length > LARGEST_IN_MEMORY:
            return await self._reply_to_upload(environ, receive, length)
        body = BytesIO()
        await self._read(environ, receive, length, body)
        quick = await self._lanes.reply(environ, body.getvalue())
        return quick or await self._reply_when_ready(environ, receive, body)

    async def _reply_when_ready(self, environ: Environ, receive: Receive, body: BytesIO) -> Reply:
        """A view that waits for the worker is asked again, for as long as its client stays."""
        wait = environ[waits.ENVIRON_KEY] = waits.Wait()
        reply: Reply = await self._in_thread(_ask_django, environ, body)
        if not wait.again:
            return reply
        gone = asyncio.ensure_future(_departure(receive))
        try:
            while wait.again:
                await asyncio.wait([gone], timeout=waits.PAUSE_SECONDS)
                if gone.done():
                    return Reply(503, [], b"")
                wait.again = False
                body.seek(0)
                reply = await self._in_thread(_ask_django, environ, body)
        finally:
            gone.cancel()
        return reply

    async def _reply_to_upload(self, environ: Environ, receive: Receive, length: int) -> Reply:
        try:
            # Whatever is refused for its size or its sender is refused before it is sent.
            reply: Reply = await self._in_thread(_ask_django, environ, _Unread())
            return reply._replace(headers=[*reply.headers, _CLOSE])
        except _BodyWanted:
            pass
        if length > LARGEST_BODY:
            raise Refused(413, f"No upload may be larger than {LARGEST_BACKGROUND // MEGABYTE} MB.")
        try:
            with TemporaryFile() as body:
                await self._read(environ, receive, length, body)
                return await self._in_thread(_ask_django, environ, body)
        except OSError as error:
            if outage := outage_behind(error):
                raise Refused(503, f"Nothing was stored: {outage.cause.value}.") from None
            raise

    async def _read(self, environ: Environ, receive: Receive, length: int, body: IO[bytes]) -> None:
        while body.tell() < length:
            try:
                async with asyncio.timeout(self._silence_seconds):
                    message = await receive()
            except TimeoutError:
                raise Refused(408, _cut_short(body.tell(), length)) from None
            body.write(message.get("body", b""))
            if not message.get("more_body") and body.tell() < length:
                raise Refused(400, _cut_short(body.tell(), length))
        if length and _lacks_its_end(environ, body):
            raise Refused(
                400, "The upload stops before its end, so nothing was stored. Send it again."
            )
        body.seek(0)

    async def _stream(self, environ: Environ, response: Any, receive: Receive, send: Send) -> None:
        # Sending to a client that has left raises nothing.
        gone = asyncio.ensure_future(_departure(receive))
        pieces: Iterator[bytes] = iter(response)
        try:
            while (
                not gone.done() and (piece := await self._in_thread(next, pieces, None)) is not None
            ):
                await send({"type": "http.response.body", "body": piece, "more_body": True})
            await send({"type": "http.response.body"})
        except FileNotFoundError as error:
            # The reply is left without its end, which tells the client that it has only a part.
            logs.log_cut_reply(environ, str(error))
        finally:
            gone.cancel()
            self._threads.submit(response.close)

    def _in_thread(self, function: Callable[..., Any], *arguments: Any) -> Awaitable[Any]:
        return asyncio.get_running_loop().run_in_executor(self._threads, function, *arguments)


def _lacks_its_end(environ: Environ, body: IO[bytes]) -> bool:
    """Of a form with files, which Django would read as far as it goes."""
    kind = environ.get("CONTENT_TYPE", "")
    if not kind.lower().startswith("multipart/"):
        return False
    try:
        boundary = parse_header_parameters(kind)[1].get("boundary", "")
    except (ValueError, LookupError):
        return True
    body.seek(max(0, body.tell() - _EPILOGUE))
    return f"--{boundary}--".encode() not in body.read()


def _cut_short(arrived: int, length: int) -> str:
    return f"Only {arrived:,} of {length:,} bytes arrived, so nothing was stored. Send it again."


async def _departure(receive: Receive) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass


def _environ(scope: dict[str, Any]) -> Environ:
    """As PEP 3333 has it, but for the body."""
    environ = {
        "REQUEST_METHOD": scope["method"],
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(scope["raw_path"]).decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "SERVER_PROTOCOL": f"HTTP/{scope['http_version']}",
        "REMOTE_ADDR": scope["client"][0],
        "wsgi.url_scheme": "http",
    }
    for name, raw_value in scope["headers"]:
        if key := _environ_key(name):
            value = raw_value.decode("latin-1")
            between = "; " if key == "HTTP_COOKIE" else ","
            environ[key] = environ[key] + between + value if key in environ else value
    return environ


@lru_cache
def _environ_key(header: bytes) -> str | None:
    # It would pass for the header with hyphens, which a proxy may have checked.
    if b"_" in header:
        return None
    name = header.decode().upper().replace("-", "_")
    return name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"


def _ask_django(environ: Environ, body: object) -> Reply:
    head: list[Any] = []
    response = application(environ | {"wsgi.input": body}, lambda *started: head.extend(started))
    status, headers = head
    encoded = [(name.encode(), value.strip().encode("latin-1")) for name, value in headers]
    if isinstance(response, list):
        return Reply(int(status[:3]), encoded, b"".join(response))
    if environ["REQUEST_METHOD"] == "HEAD":
        response.close()
        return Reply(int(status[:3]), encoded, b"")
    return Reply(int(status[:3]), encoded, response)


def _refusal(environ: Environ, refusal: Refused) -> Reply:
    kind, text = b"text/plain; charset=utf-8", refusal.cause
    if without_prefix(environ["PATH_INFO"]).startswith("/api/"):
        kind, text = b"application/json", json.dumps({"detail": text})
    return Reply(refusal.status, [(b"Content-Type", kind), _CLOSE], text.encode())

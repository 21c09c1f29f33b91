"""What the log says about requests, and the secrets that it must not hold."""

import logging
import re
from collections.abc import Iterator, Mapping
from typing import Any

from ordinate.server.proxies import client_address

logger = logging.getLogger(__name__)

SLOW_SECONDS = 2
HIDDEN = "…"
# No token is shorter. Hiding shorter cookies, such as a language, would garble the text.
_SHORTEST_SECRET = 16

# Each pattern's group is what stays.
_SECRETS = [
    # A link, also where it is mistyped a little or quoted inside another address.
    re.compile(r"((?:/|%2F)(?:join|enter|invitation|open)(?:/|%2F)+)[^/\s'\"]+", re.IGNORECASE),
    re.compile(r"(ordinate_(?:link|joined|session)=)[^;\s'\"]+"),
    # An API token and a sign-in token have shapes of their own.
    re.compile(r"(ordinate_)[\w-]{43,}"),
    re.compile(r"(\b\d{1,9}\.)\w{6}\.[\w-]{43,}"),
]


class Formatter(logging.Formatter):
    """Names a request's sender, and hides tokens in the whole entry, traceback included."""

    def __init__(self) -> None:
        super().__init__(
            "%(asctime)s %(levelname)s %(name)s[%(process)d]: %(message)s", "%Y-%m-%dT%H:%M:%S%z"
        )

    def formatMessage(self, record: logging.LogRecord) -> str:
        line = super().formatMessage(record)
        if environ := _environ(record):
            status = getattr(record, "status_code", "")
            facts = [environ.get("REQUEST_METHOD"), status, f"from {client_address(environ)}"]
            line += f" ({' '.join(str(fact) for fact in facts if fact)})"
        return line

    def format(self, record: logging.LogRecord) -> str:
        text = super().format(record)
        # An exception may quote a token bare, with nothing around it to know it by.
        for secret in _secrets_sent(record):
            if len(secret) >= _SHORTEST_SECRET:
                text = text.replace(secret, HIDDEN)
        for pattern in _SECRETS:
            text = pattern.sub(rf"\1{HIDDEN}", text)
        return text


def log_slow_request(environ: Mapping[str, Any], seconds: float) -> None:
    logger.warning("Slow, %.1f s: %s", seconds, _path(environ), extra={"environ": environ})


def log_refusal(environ: Mapping[str, Any], status: int, cause: str) -> None:
    extra = {"environ": environ, "status_code": status}
    logger.warning("Refused %s: %s", _path(environ), cause, extra=extra)


def log_cut_reply(environ: Mapping[str, Any], cause: str) -> None:
    logger.warning("Broke off %s: %s", _path(environ), cause, extra={"environ": environ})


def _path(environ: Mapping[str, Any]) -> str:
    # Escaped, so that a path cannot start a line of its own.
    return str(environ["PATH_INFO"].encode("unicode_escape").decode("ascii"))


def _environ(record: logging.LogRecord) -> Mapping[str, Any]:
    return getattr(getattr(record, "request", None), "META", None) or getattr(record, "environ", {})


def _secrets_sent(record: logging.LogRecord) -> Iterator[str]:
    environ = _environ(record)
    yield environ.get("HTTP_AUTHORIZATION", "").rpartition(" ")[2]
    for cookie in environ.get("HTTP_COOKIE", "").split(";"):
        yield cookie.partition("=")[2].strip()
    if route := getattr(getattr(record, "request", None), "resolver_match", None):
        yield from (route.kwargs.get(name, "") for name in ("token", "code"))
    elif hasattr(record, "request"):
        # An address that leads nowhere may be a link whose first part was mistyped.
        yield from re.findall(r"[\w-]+", environ.get("PATH_INFO", ""), re.ASCII)

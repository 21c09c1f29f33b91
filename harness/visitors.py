"""Simulated annotators who talk to a server on loopback as the ordering desk's page does."""

import gzip
import http.client
import json
import random
import re
import time
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode, urljoin, urlsplit

_STATE = re.compile(rb'<script id="state"[^>]*>(.*?)</script>', re.DOTALL)
_START = re.compile(rb'<form class="actions" method="post" action="([^"]+/welcome/)">')


class Failed(Exception):
    """The server was away, or did not give the reply that a page would accept."""


@dataclass(frozen=True)
class Reply:
    status: int
    headers: http.client.HTTPMessage
    # As it came, which may be compressed.
    raw: bytes

    @cached_property
    def body(self) -> bytes:
        packed = self.headers.get("Content-Encoding") == "gzip"
        return gzip.decompress(self.raw) if packed else self.raw


class Session:
    """One person's connection and cookies. It is light, since it shares the server's cores."""

    reconnects = True

    def __init__(self, port: int, timeout: float = 30) -> None:
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)
        self.cookies: dict[str, str] = {}

    def close(self) -> None:
        self.connection.close()

    def get(self, path: str) -> Reply:
        return self.request("GET", path)

    def request(
        self,
        method: str,
        path: str,
        body: str | None = None,
        headers: dict[str, str] | None = None,
        *,
        conflicts: bool = False,
    ) -> Reply:
        """Follows redirects on the same port. Raises Failed for a status of 400 or more.

        With `conflicts`, 409 is a reply like any other.
        """
        cookie = "; ".join(f"{name}={value}" for name, value in self.cookies.items())
        sent = {"Accept-Encoding": "gzip", "Cookie": cookie} | (headers or {})
        reply = self._exchange(method, path, body and body.encode(), sent)
        for line in reply.headers.get_all("Set-Cookie", []):
            name, _, value = line.partition(";")[0].partition("=")
            self.cookies[name] = value
        if reply.status in (301, 302, 303):
            target = urlsplit(urljoin(path, reply.headers["Location"]))
            return self.get(target._replace(scheme="", netloc="").geturl())
        if reply.status >= 400 and not (conflicts and reply.status == 409):
            raise Failed(f"{method} {path}: status {reply.status}")
        return reply

    def _exchange(self, method: str, path: str, body: Any, headers: dict[str, str]) -> Reply:
        reused = self.connection.sock is not None
        try:
            self.connection.request(method, path, body, headers)
            response = self.connection.getresponse()
            content = response.read()
        except (OSError, http.client.HTTPException) as error:
            self.close()
            # As a browser does when the server has closed a connection that lay idle.
            if reused and self.reconnects and isinstance(error, ConnectionError):
                return self._exchange(method, path, body, headers)
            raise Failed(f"{method} {path}: {error!r}") from error
        return Reply(response.status, response.headers, content)


class Annotator:
    """`state` is what the page knows of its topic, and None when there is no more work.

    After a Failed, calling the same method again repeats the request, as the page would.
    `submit` and `enter` also fetch the topic's articles, unless the browser would have them.
    """

    def __init__(self, port: int, seed: int) -> None:
        self.session = Session(port)
        self.draw = random.Random(seed)
        self.state: dict[str, Any] | None = None
        # The stamp and the number of moves of the draft that the server is known to hold.
        self._base: dict[str, int] = {}
        # The reply to a stored answer, until its articles have come too.
        self._following: dict[str, Any] | None = None
        self._fetched: set[str] = set()

    def enter(self, path: str) -> None:
        """Open a personal link, and press Start if it asks; or open the desk itself."""
        reply = self.session.get(path)
        if start := _START.search(reply.body):
            reply = self._post(start[1].decode(), {})
        self._show(reply)

    def join(self, path: str) -> None:
        """Come by an open link, and press Start."""
        page = self.session.get(path).body.decode()
        fields = dict(re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page))
        self._show(self._post(path, fields | {"consent": "yes"}))

    @property
    def work(self) -> dict[str, Any]:
        return self.state["work"]

    @property
    def awaits_articles(self) -> bool:
        """The answer is acknowledged, so `submit` would not send it again."""
        return self._following is not None

    def move(self) -> None:
        """Move one sentence on the page. Nothing is sent."""
        order = self.work["order"]
        key = order.pop(self.draw.randrange(len(order)))
        place = self.draw.randrange(len(order) + 1)
        order.insert(place, key)
        self.work["seconds"] += 1
        move = {"extracts": [key], "to": place + 1, "how": "drag", "seconds": self.work["seconds"]}
        self.work["moves"].append(move)
        self.work["confirmed"] = True
        self.state["stamp"] = max(self.state["stamp"] + 1, time.time_ns() // 1_000_000)

    def save_draft(self, *, whole: bool = False) -> None:
        if whole:
            self._base = {}
        path, stamp, work = f"{self.state['url']}draft/", self.state["stamp"], self.work
        if self._base:
            work = work | {"moves": work["moves"][self._base["kept"] :]}
        reply = self._save(path, {"work": work, "stamp": stamp} | self._base)
        if reply is None:
            return self.save_draft(whole=True)
        self._base = {"since": stamp, "kept": reply["kept"]} if reply.get("kept") else {}
        return None

    def submit(self) -> None:
        """Returns once the server has acknowledged the answer, and has sent the next topic."""
        if self._following is None:
            fields = {key: self.state[key] for key in ("work", "stamp", "frame")}
            self._following = self._save(self.state["url"], fields)
        following = self._following
        if "go" in following:
            self._show(self.session.get(following["go"]))
        else:
            self._open(following.get("state") or _state_in(following["html"].encode()))

    def _save(self, path: str, fields: dict[str, Any]) -> Any:
        """None where the server asks for all the moves."""
        headers = {"Content-Type": "application/json"} | self._token()
        body = json.dumps(fields, separators=(",", ":"))
        reply = self.session.request("POST", path, body, headers, conflicts="since" in fields)
        if reply.status == 409:
            return None
        if not reply.headers.get("Ordinate-Saved"):
            raise Failed(f"POST {path}: not acknowledged")
        return json.loads(reply.body)

    def _post(self, path: str, fields: dict[str, Any]) -> Reply:
        headers = {"Content-Type": "application/x-www-form-urlencoded"} | self._token()
        return self.session.request("POST", path, urlencode(fields), headers)

    def _token(self) -> dict[str, str]:
        return {"X-CSRFToken": self.session.cookies["csrftoken"]}

    def _show(self, reply: Reply) -> None:
        self._open(_state_in(reply.body))

    def _open(self, state: dict[str, Any] | None) -> None:
        address = state and state["articles"]
        if address and address not in self._fetched:
            if not self.session.get(address).headers.get("Ordinate-Digest"):
                raise Failed(f"GET {address}: not acknowledged")
            self._fetched.add(address)
        self.state, self._base, self._following = state, {}, None


def _state_in(page: bytes) -> dict[str, Any] | None:
    found = _STATE.search(page)
    return json.loads(found[1]) if found else None

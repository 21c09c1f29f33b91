"""Clients go silent in mid-request while others work."""

import select
import socket
import time
from contextlib import ExitStack, closing
from itertools import cycle, islice
from statistics import quantiles

from harness.faults.crowd import CALM, Crowd
from harness.faults.ledger import require
from harness.faults.site import SLUG, Site, Size
from harness.visitors import Annotator

CLIENTS = 40
# As the manual promises.
SILENCE_SECONDS = 30
LEEWAY_SECONDS = 5


def trial(site: Site, size: Size) -> dict[str, float]:
    with Crowd(site, size.people, CALM) as crowd:
        _, desk = crowd.newcomer()
        with closing(desk.session):
            halves = _half_requests(site, desk)
        crowd.wait_for_every_kind(size.answers)
        waited = crowd.seconds_waited
        # Both before and after, since the study grows and the worker's load with it.
        start = len(waited)
        time.sleep(SILENCE_SECONDS / 2)
        come = len(waited)
        stayed = _seconds_until_sent_away(site, halves)
        gone = len(waited)
        time.sleep(SILENCE_SECONDS / 2)
        alone, beside = waited[start:come] + waited[gone:], waited[come:gone]
    require(not crowd.failures, "The desks noticed the silent clients.")
    require(min(stayed) > SILENCE_SECONDS - 1, f"One was sent away after {min(stayed):.1f} s.")
    slowest = max(waited[come:])
    require(slowest < LEEWAY_SECONDS, f"Someone waited for {slowest:.1f} s.")
    return {
        "silent clients": len(stayed),
        "first sent away after s": round(min(stayed), 1),
        "last sent away after s": round(max(stayed), 1),
        **_latency(alone, "without them"),
        **_latency(beside, "with them"),
    } | crowd.audit()


def _half_requests(site: Site, desk: Annotator) -> list[str]:
    def post(path: str, kind: str, length: int, access: str, start: str) -> str:
        head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\n{access}\r\nContent-Type: {kind}\r\n"
        return f"{head}Content-Length: {length}\r\n\r\n{start}"

    cookies = desk.session.cookies
    jar = "; ".join(f"{name}={value}" for name, value in cookies.items())
    person = f"Cookie: {jar}\r\nX-CSRFToken: {cookies['csrftoken']}"
    researcher = f"Authorization: Bearer {site.token}"
    upload, parts = f"/api/v1/studies/{SLUG}/imports/", "multipart/form-data; boundary=cut"
    return [
        post(f"{desk.state['url']}draft/", "application/json", 500, person, '{"work"'),
        post("/sign-in/", "application/x-www-form-urlencoded", 500, person, "username="),
        post(upload, parts, 5_000_000, researcher, "--cut\r\n"),
        "GET /health/ HTTP/1.1\r\nHost: loc",
    ]


def _seconds_until_sent_away(site: Site, halves: list[str]) -> list[float]:
    """For each client, until the server closes its connection."""
    with ExitStack() as stack:
        since, stayed = {}, []
        for half in islice(cycle(halves), CLIENTS):
            link = stack.enter_context(socket.create_connection(("127.0.0.1", site.server.port)))
            link.sendall(half.encode())
            since[link] = time.monotonic()
        deadline = time.monotonic() + SILENCE_SECONDS + LEEWAY_SECONDS
        while since:
            ready, _, _ = select.select(since, [], [], max(0, deadline - time.monotonic()))
            require(ready, f"{len(since)} silent clients were not sent away.")
            stayed += [time.monotonic() - since.pop(link) for link in ready if not link.recv(4096)]
    return stayed


def _latency(seconds: list[float], when: str) -> dict[str, float]:
    cuts = quantiles(seconds, n=20)
    return {
        f"requests {when}": len(seconds),
        f"median ms {when}": round(1000 * cuts[9], 1),
        f"p95 ms {when}": round(1000 * cuts[18], 1),
    }

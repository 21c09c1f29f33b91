"""The real `serve` with a generated study, set up through its commands and its API."""

import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import psycopg

from benchmarks.load.contender import Contender
from harness.faults import site
from harness.server import Server
from harness.visitors import Annotator
from studies.corpus import Study

SLUG = "load"
SETTLE_SECONDS = 6


class Site(site.Site):
    def configure(self, **changes: Any) -> None:
        self.api(f"{SLUG}/", changes, method="PATCH")

    def open_link(self) -> str:
        link = self.api(f"{SLUG}/open-links/annotator/", {"id_parameter": ""}, method="PUT")
        return urlsplit(link["link"]).path

    def stored(self) -> int:
        return self.api(f"{SLUG}/orderings/?page_size=1")["count"]

    def admit(self, people: int) -> list[Annotator]:
        link = self.open_link()
        crowd = [Annotator(self.server.port, seed) for seed in range(people)]
        for annotator in crowd:
            annotator.join(link)
            annotator.session.close()
        return crowd


def database_name() -> str:
    """Refuses a PostgreSQL whose commits do not wait for the disk."""
    if not (url := os.environ.get("DATABASE_URL")):
        return "SQLite"
    with psycopg.connect(url) as connection:
        for setting in ("fsync", "synchronous_commit"):
            if connection.execute(f"SHOW {setting}").fetchone() == ("off",):
                raise SystemExit(f"PostgreSQL's {setting} is off. Use .ci/with-postgres --durable.")
    return "PostgreSQL"


@contextmanager
def serving(study: Study, *, per_topic: int, workers: int) -> Iterator[Site]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, "--workers", str(workers)) as server,
    ):
        ours = Site(server, server.command("researcher", "researcher", "--token").strip())
        ours.add_study(study, SLUG)
        ours.configure(annotators_per_topic=per_topic)
        yield ours


def answer(annotator: Annotator, *, draft: bool = True) -> bool:
    """All that the page sends for a task: the move's draft, the submit, and the next articles."""
    annotator.move()
    if draft:
        annotator.save_draft()
    annotator.submit()
    return annotator.state is not None


@contextmanager
def running(study: Study, people: int, *, workers: int, draft: bool) -> Iterator[Contender]:
    with serving(study, per_topic=people, workers=workers) as ours:
        ours.wait_for_learning()
        cycles = [partial(answer, annotator, draft=draft) for annotator in ours.admit(people)]
        # So that the worker has had its rest, and learns during the rush.
        time.sleep(SETTLE_SECONDS)
        yield Contender(cycles, ours.stored)

"""The real `serve` with a generated study, set up through its commands and its API."""

import json
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import psycopg

from benchmarks.crowd import Annotator, Session
from benchmarks.load.contender import Contender
from studies.corpus import Study, dump_study
from tests.server import Server

SLUG = "load"


class Site:
    def __init__(self, server: Server) -> None:
        self.server = server
        self._token = server.command("researcher", "researcher", "--token").strip()

    def call(self, method: str, path: str, body: Any = None) -> Any:
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": "application/json"}
        session = Session(self.server.port)
        reply = session.request(method, f"/api/v1/{path}", body and json.dumps(body), headers)
        session.close()
        return json.loads(reply.body)

    def open_link(self) -> str:
        link = self.call("PUT", f"studies/{SLUG}/open-links/annotator/", {"id_parameter": ""})
        return urlsplit(link["link"]).path

    def stored(self) -> int:
        return self.call("GET", f"studies/{SLUG}/orderings/?page_size=1")["count"]

    def wait_for_worker(self) -> None:
        path = f"studies/{SLUG}/runs/?page_size=1000"
        while any(
            run["state"] in ("queued", "running") for run in self.call("GET", path)["results"]
        ):
            time.sleep(0.2)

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
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder, "--workers", str(workers))
        try:
            file = server.data_dir / "study.json"
            file.write_text(dump_study(study), encoding="utf-8")
            server.command("import_study", file, "--slug", SLUG)
            site = Site(server.start())
            site.call("PATCH", f"studies/{SLUG}/", {"annotators_per_topic": per_topic})
            yield site
        finally:
            server.close()


def answer(annotator: Annotator) -> bool:
    annotator.move()
    annotator.submit()
    return annotator.state is not None


@contextmanager
def running(study: Study, people: int, *, workers: int) -> Iterator[Contender]:
    with serving(study, per_topic=people, workers=workers) as site:
        site.wait_for_worker()
        cycles = [lambda annotator=annotator: answer(annotator) for annotator in site.admit(people)]
        yield Contender(cycles, site.stored)

"""The real `serve` with a generated study, as its researcher sees it, and the trials' sizes."""

import json
import random
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from harness.contributors import PICKS
from harness.faults.database import Database
from harness.faults.gauge import Gauge
from harness.faults.ledger import require
from harness.generator import Writer, generate_study
from harness.server import PATIENCE_SECONDS, Server, wait_until
from harness.visitors import Session
from studies.corpus import HumanOrdering, Study, SystemOrdering, Topic, write_study
from studies.corpus.criteria import Criterion, Level
from studies.corpus.model import Round, Settings, SystemText

SLUG = "crowd"
PER_TOPIC = 1000
# Each is named for its kind of answer.
_CRITERIA = (
    Criterion(id="scale", question="How clear?", levels=tuple(Level(id=n) for n in "54321")),
    Criterion(id="slider", question="How full?"),
    Criterion(id="ranking", question="Best first.", kind="ranking"),
    Criterion(id="pair", question="Which is better?", kind="pair"),
)


@dataclass(frozen=True)
class Size:
    """The full trials and their quick forms differ only in these numbers."""

    people: int
    # In each judging round. Annotators order as many, and pick from as many again.
    topics: int
    # Acknowledged between one fault and the next, at the least.
    answers: int
    server_kills: int
    # Of each other kind of fault.
    rounds: int
    outage_seconds: float
    # Sit through a dead worker's 15 seconds of silence, and let long experiments finish.
    patient: bool


FULL = Size(
    people=16, topics=5, answers=24, server_kills=200, rounds=3, outage_seconds=20, patient=True
)
QUICK = Size(
    people=4, topics=1, answers=8, server_kills=3, rounds=1, outage_seconds=0.5, patient=False
)


def small_study(*, topics: int, answers: int = 0) -> Study:
    """Each topic has this many simulated `answers`, and its parts' ids start with its own."""
    study = generate_study(topics=topics, articles=3, sentences=6, extracts=8, systems=0)
    draw = random.Random(0)

    def filled(topic: Topic) -> Topic:
        documents = tuple(replace(each, id=f"{topic.id}-{each.id}") for each in topic.documents)
        extracts = tuple(
            replace(each, id=f"{topic.id}-{each.id}", document=f"{topic.id}-{each.document}")
            for each in topic.extracts
        )
        ids = [extract.id for extract in extracts]
        orderings = tuple(
            HumanOrdering(annotator=f"p{n}", order=tuple(draw.sample(ids, len(ids))))
            for n in range(answers)
        )
        return replace(topic, documents=documents, extracts=extracts, orderings=orderings)

    room = Settings(annotators_per_topic=PER_TOPIC)
    return replace(study, settings=room, topics=tuple(map(filled, study.topics)))


def mixed_study(topics: int) -> Study:
    """Some topics are ordered, and have orderings to be graded. As many are picked from, and have
    free texts for a round that asks every other kind of question."""
    study, writer = small_study(topics=2 * topics), Writer(random.Random(1))
    systems = ("s0", "s1", "s2")

    def with_orderings(topic: Topic) -> Topic:
        ids = tuple(extract.id for extract in topic.extracts)
        orderings = tuple(
            SystemOrdering(system=system, order=ids[n:] + ids[:n], round="orders")
            for n, system in enumerate(systems)
        )
        return replace(topic, system_orderings=orderings)

    def with_texts(topic: Topic) -> Topic:
        texts = (SystemText(system=each, text=writer.sentence(), round="texts") for each in systems)
        return replace(topic, extracts=(), texts=tuple(texts))

    open_round = partial(Round, open=True, judges_per_topic=PER_TOPIC)
    return replace(
        study,
        settings=replace(study.settings, fewest_picks=2, most_picks=PICKS),
        rounds=(
            open_round(id="orders"),
            open_round(id="texts", layout="one-at-a-time", criteria=_CRITERIA),
        ),
        topics=(*map(with_orderings, study.topics[::2]), *map(with_texts, study.topics[1::2])),
    )


class Site:
    # Only `open_site` gives these: the mixed study, and a gauge on the lanes.
    study: Study | None = None
    gauge: Gauge | None = None

    def __init__(self, server: Server, token: str) -> None:
        self.server, self.token = server, token
        self.credentials = {"Authorization": f"Bearer {token}"}
        self.database = Database(server)

    def api(
        self,
        path: str,
        body: Any = None,
        content_type: str = "application/json",
        method: str = "POST",
    ) -> Any:
        """Without a body it is a GET. Raises `Failed` when the server does not take it."""
        headers = self.credentials | {"Content-Type": content_type}
        text = body if body is None or isinstance(body, str) else json.dumps(body)
        with closing(Session(self.server.port, PATIENCE_SECONDS)) as session:
            method = "GET" if body is None else method
            reply = session.request(method, f"/api/v1/studies/{path}", text, headers)
        return json.loads(reply.body)

    def add_study(self, study: Study, slug: str) -> None:
        path = self.server.data_dir / f"{slug}.json"
        write_study(study, path)
        self.server.command("import_study", path, "--slug", slug)

    def fetch(self, path: str, headers: dict[str, str] | None = None) -> tuple[int, str]:
        """The status and the text, even of a refusal."""
        with closing(HTTPConnection("127.0.0.1", self.server.port, PATIENCE_SECONDS)) as link:
            link.request("GET", path, headers=headers or {})
            response = link.getresponse()
            return response.status, response.read().decode()

    def health(self) -> tuple[int, str]:
        status, text = self.fetch("/health/")
        return status, json.loads(text)["status"]

    def is_up(self) -> bool:
        try:
            return self.health() == (200, "ok")
        except (OSError, HTTPException):
            return False

    def wait_for_worker(self, condition: Callable[[], Any]) -> None:
        """However long it takes, so long as some run keeps moving."""
        progress = partial(
            self.database.rows, "SELECT state, step, done FROM studies_run ORDER BY id"
        )
        while not condition():
            seen = progress()
            wait_until(lambda seen=seen: condition() or progress() != seen)

    def wait_for_learning(self, *, after_kills: bool = False) -> None:
        """With the crowd gone, the worker must catch up with every answer."""
        active = "SELECT id FROM studies_run WHERE state IN ('queued', 'running')"
        self.wait_for_worker(lambda: not self.database.rows(active))
        failed = self.database.rows("SELECT kind, error FROM studies_run WHERE state = 'failed'")
        if after_kills:
            # A run that kills its worker is given up, and so is one that was merely unlucky.
            failed = [run for run in failed if not run[1].startswith("The worker stopped")]
        require(not failed, f"Runs failed: {failed}")
        for kind, table in (("ordering", "humanordering"), ("selection", "selection")):
            unlearned = self.database.rows(
                f"SELECT answer.id FROM annotator_{table} answer JOIN studies_assignment turn"
                " ON turn.id = answer.assignment_id AND turn.revision = answer.revision"
                f" WHERE NOT EXISTS (SELECT 1 FROM ordering_losses WHERE {kind}_id = answer.id)"
            )
            require(not unlearned, f"The worker never learned from {len(unlearned)} {kind}s.")

    def check_log(self, *, outages: bool = False) -> None:
        log = self.server.log
        require("Traceback" not in log, f"A traceback was logged:\n{log}")
        # An outage is logged as an error, and any other failure of a batch as a warning.
        levels = {line.split()[1] for line in log.splitlines() if "one by one" in line}
        require(levels <= ({"ERROR"} if outages else set()), f"A batch failed:\n{log}")


@contextmanager
def open_site(folder: Path, size: Size, env: dict[str, str] | None = None) -> Iterator[Site]:
    """On PostgreSQL if DATABASE_URL is set, in `env` or for this process."""
    gauge = Gauge(folder / "gauge")
    with Server(folder, env=gauge.env | (env or {})) as server:
        site = Site(server, server.command("researcher", "researcher", "--token").strip())
        site.study, site.gauge = mixed_study(size.topics), gauge
        site.add_study(site.study, SLUG)
        yield site

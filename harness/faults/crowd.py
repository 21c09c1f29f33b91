"""Simulated annotators who keep answering through a fault, and remember what they were told."""

import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import asdict
from functools import partial
from itertools import count
from typing import Any
from urllib.parse import urlsplit

from harness.faults.database import Database, answer_of
from harness.faults.ledger import Answer, compare, require
from harness.faults.site import SLUG, Site
from harness.server import wait_until
from harness.visitors import Annotator, Failed

# Between one person's answers. A brisk crowd always has a request under way when a fault strikes;
# a calm one leaves the cores to a worker that the trial is waiting for.
BRISK, CALM = 0.02, 0.5
# The page doubles its pause in the same way, from 0.5 to 5 seconds.
RETRY_SECONDS = (0.1, 0.2, 0.4)
# The server is away, or says that it cannot store. Anything else is a fault of the product.
_EXCUSED = {"no reply", "503"}


class _Dismissed(Exception):
    pass


class Crowd:
    """In `with`, that many people work at once. Whoever runs out of topics is replaced."""

    def __init__(self, site: Site, people: int, pause: float = BRISK) -> None:
        self.site = site
        self.sent: list[Answer] = []
        self.acknowledged: list[Answer] = []
        # A status, or "no reply", for every request that had to be repeated.
        self.failures: list[str] = []
        self._last_tried: dict[str, float] = {}
        self._people, self._pause = people, pause
        # An earlier crowd may have worked on the same study.
        self._earlier = {answer.mark for answer in site.database.answers(SLUG)}
        self._numbers = count(secrets.randbits(48))
        self._ending, self._dismissed = threading.Event(), threading.Event()

    def __enter__(self) -> "Crowd":
        self._pool = ThreadPoolExecutor(self._people)
        self._seats = [self._pool.submit(self._sit) for _ in range(self._people)]
        return self

    def __exit__(self, failure: Any, *details: object) -> None:
        """Everyone finishes the answer in hand, unless the trial has failed."""
        self._ending.set()
        try:
            if not failure:
                self.wait_for(lambda: all(seat.done() for seat in self._seats))
        finally:
            self._dismissed.set()
            self._pool.shutdown()

    def wait_for(self, condition: Callable[[], Any]) -> None:
        wait_until(lambda: condition() or self._check())
        self._check()

    def wait_for_answers(self, more: int) -> None:
        wanted = len(self.acknowledged) + more
        self.wait_for(lambda: len(self.acknowledged) >= wanted)

    def wait_for_refusals(self, more: int) -> None:
        wanted = self.failures.count("503") + more
        self.wait_for(lambda: self.failures.count("503") >= wanted)

    def stored_in(self, database: Database) -> list[Answer]:
        return [answer for answer in database.answers(SLUG) if answer.mark not in self._earlier]

    def audit(self) -> dict[str, int]:
        """Once everyone has left, the database must hold exactly what was acknowledged."""
        database = self.site.database
        tally = compare(acknowledged=self.acknowledged, stored=self.stored_in(database))
        require(tally.acknowledged and tally.is_clean, f"The answers do not tally: {tally}")
        database.check_soundness()
        self.site.check_log()
        stored = database.times_stored(SLUG)
        failures = Counter(self.failures)
        return asdict(tally) | {
            "no reply": failures["no reply"],
            "503": failures["503"],
            # The cases that could have been doubled.
            "sent again once stored": sum(stored[m] < t for m, t in self._last_tried.items()),
        }

    def newcomer(self) -> tuple[str, Annotator]:
        """A new person's pseudonym, and their desk with a topic on it."""
        number = next(self._numbers)
        wish = {"role": "annotator", "count": 1, "nonce": f"person-{number}"}
        added = self._insist(partial(self.site.api, f"{SLUG}/participants/", wish))
        (person,) = added["participants"]
        desk = Annotator(self.site.server.port, seed=number)
        self._insist(partial(desk.enter, urlsplit(person["link"]).path))
        return person["key"], desk

    def prepare(self, person: str, desk: Annotator) -> Answer:
        """Work on the topic, up to the moment of pressing Submit."""
        desk.move()
        self._insist(desk.save_draft)
        desk.move()
        work = desk.work
        work["comment"] = f"Simulated answer {next(self._numbers)}"
        topic = work["order"][0].partition("-")[0]
        answer = answer_of(work["comment"], person, topic, work["order"], work["moves"])
        self.sent.append(answer)
        return answer

    def submit(self, desk: Annotator, answer: Answer) -> None:
        """One try."""
        if not desk.awaits_articles:
            # Rounded down, as a database's clock may be.
            self._last_tried[answer.mark] = time.time() - 0.001
        desk.submit()
        self.acknowledged.append(answer)

    def _sit(self) -> None:
        with suppress(_Dismissed):
            while not self._ending.is_set():
                person, desk = self.newcomer()
                with closing(desk.session):
                    while desk.state and not self._ending.wait(self._pause):
                        self._insist(partial(self.submit, desk, self.prepare(person, desk)))

    def _insist(self, request: Callable[[], Any]) -> Any:
        for attempt in count():
            try:
                return request()
            except Failed as failure:
                found = re.search(r"status (\d+)$|(not acknowledged)$", str(failure))
                kind = found[found.lastindex] if found else "no reply"
                require(kind in _EXCUSED, f"{failure}\n{self.site.server.log}")
                self.failures.append(kind)
            if self._dismissed.wait(RETRY_SECONDS[min(attempt, len(RETRY_SECONDS) - 1)]):
                raise _Dismissed

    def _check(self) -> None:
        for seat in self._seats:
            if seat.done():
                seat.result()

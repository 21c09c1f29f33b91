"""Simulated people who keep answering through a fault, and remember what they were told."""

import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from copy import deepcopy
from dataclasses import asdict
from functools import partial
from itertools import count, cycle, islice
from typing import Any
from urllib.parse import urlsplit

from harness.contributors import Contributor, Judge
from harness.faults.database import Database
from harness.faults.ledger import KINDS, OTHER_KINDS, Answer, Drafts, Row, compare, require
from harness.faults.site import SLUG, Site
from harness.server import wait_until
from harness.visitors import Failed

# Between one person's answers. A brisk crowd always has a request under way when a fault strikes;
# a calm one leaves the cores to a worker that the trial is waiting for.
BRISK, CALM = 0.02, 0.5
# The page doubles its pause in the same way, from 0.5 to 5 seconds.
RETRY_SECONDS = (0.1, 0.2, 0.4)
# What becomes of the topics that the crowd takes up, in turn.
_COURSES = ("answer", "revise", "flag", "answer", "skip", "answer", "answer")
# The server is away, or says that it cannot store. Anything else is a fault of the product.
_EXCUSED = {"no reply", "503"}


class _Dismissed(Exception):
    pass


class Crowd:
    """In `with`, that many people work at once. Whoever runs out of topics is replaced.

    Half of them are judges, if the site's study has rounds.
    """

    def __init__(self, site: Site, people: int, pause: float = BRISK) -> None:
        self.site = site
        self.sent: list[Answer] = []
        self.acknowledged: list[Answer] = []
        # A status, or "no reply", for every request that had to be repeated.
        self.failures: list[str] = []
        # Of each draft, and of each answer with the articles that follow it.
        self.seconds_waited: list[float] = []
        self._last_tried: dict[str, float] = {}
        # By turn.
        self._drafts: dict[int, Drafts] = {}
        self._at_work: set[int] = set()
        self._drafts_checked = 0
        self._people, self._pause = people, pause
        # An earlier crowd may have worked on the same study.
        self._earlier = {row.mark for row in site.database.answers(SLUG)}
        self._by_lanes_earlier = site.gauge.answered if site.gauge else 0
        self._numbers = count(secrets.randbits(48))
        self._courses = cycle(_COURSES)
        self._ending, self._dismissed = threading.Event(), threading.Event()
        self._may_send = threading.Event()
        self._may_send.set()

    def __enter__(self) -> "Crowd":
        roles = cycle(["annotator", "judge"] if self.site.study else ["annotator"])
        self._pool = ThreadPoolExecutor(self._people)
        self._seats = [self._pool.submit(self._sit, role) for role in islice(roles, self._people)]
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
        wait_until(lambda: condition() or self.check_seats())
        self.check_seats()

    def wait_for_answers(self, more: int) -> None:
        wanted = len(self.acknowledged) + more
        self.wait_for(lambda: len(self.acknowledged) >= wanted)

    def wait_for_every_kind(self, more: int) -> None:
        """For at least that many `more` answers. The lanes must be at work meanwhile."""
        start, by_lanes = len(self.acknowledged), self.site.gauge.answered
        self.wait_for_answers(more)
        self.wait_for(lambda: _kinds_in(self.acknowledged[start:]).keys() >= set(KINDS))
        require(self.site.gauge.answered > by_lanes, "No lane answered: Django did it all.")

    def wait_for_refusals(self, more: int) -> None:
        wanted = self.failures.count("503") + more
        self.wait_for(lambda: self.failures.count("503") >= wanted)

    def check_seats(self) -> None:
        """Raises what has gone wrong for anyone."""
        for seat in self._seats:
            if seat.done():
                seat.result()

    @contextmanager
    def held_for_drafts(self) -> Iterator[None]:
        """No new request is sent, since it would mend a lost draft. At the end they are checked."""
        self._may_send.clear()
        try:
            yield
            self._drafts_checked += self._check_drafts(self._at_work.copy())
        finally:
            self._may_send.set()

    def stored_in(self, database: Database) -> list[Row]:
        return [row for row in database.answers(SLUG) if row.mark not in self._earlier]

    def audit(self, *, outages: bool = False) -> dict[str, int]:
        """Once everyone has left, the database must hold exactly what was acknowledged."""
        database = self.site.database
        tally = compare(acknowledged=self.acknowledged, stored=self.stored_in(database))
        require(tally.acknowledged and tally.is_clean, f"The answers do not tally: {tally}")
        self._check_drafts(self._drafts)
        database.check_soundness()
        self.site.check_log(outages=outages)
        stored = database.times_stored(SLUG)
        failures = Counter(self.failures)
        return asdict(tally) | {
            "no reply": failures["no reply"],
            "503": failures["503"],
            # The cases that could have been doubled.
            "sent again once stored": sum(stored[m] < t for m, t in self._last_tried.items()),
        }

    def audit_every_kind(self, *, outages: bool = False) -> dict[str, int]:
        counts, kinds = self.audit(outages=outages), _kinds_in(self.acknowledged)
        each = {f"{kind}s": kinds[kind] for kind in (*KINDS, *OTHER_KINDS)}
        each["drafts kept through a fault"] = self._drafts_checked
        require(all(each.values()), f"Something was never put to the trial: {each}")
        submits = len(self.acknowledged) - kinds["flag"] - kinds["skip"]
        by_lanes = self.site.gauge.answered - self._by_lanes_earlier
        require(2 * by_lanes > submits, f"The lanes answered {by_lanes} of {submits} submits.")
        return counts | each | {"submits answered by a lane": by_lanes}

    def newcomer(self, role: str = "annotator") -> tuple[str, Contributor]:
        """A new person's pseudonym, and their desk with a topic on it."""
        number, port = next(self._numbers), self.site.server.port
        wish = {"role": role, "count": 1, "nonce": f"person-{number}"}
        added = self._insist(partial(self.site.api, f"{SLUG}/participants/", wish))
        (person,) = added["participants"]
        desk = (
            Judge(port, number, self.site.study) if role == "judge" else Contributor(port, number)
        )
        self._insist(partial(desk.enter, urlsplit(person["link"]).path))
        require(desk.state, f"The study has no place for another {role}.")
        return person["key"], desk

    def leave_a_draft(self) -> None:
        """So that every fault finds one, even if nobody else is in the middle of a topic."""
        _, desk = self.newcomer()
        with closing(desk.session):
            self._work(desk)

    def prepare(self, person: str, desk: Contributor) -> Answer:
        """Work on the topic, up to the moment of pressing Submit."""
        self._work(desk)
        desk.move()
        revising = desk.state["answered"]
        shared = {key: desk.work[key] for key in ("seconds", "opened")}
        shared |= _whose(person, desk) | {"revision": 2 if revising else 1}
        rows = (Row.of(desk.work["comment"], kind, shared | own) for kind, own in desk.parts())
        self.sent.append(answer := Answer(tuple(rows), revising))
        return answer

    def submit(self, desk: Contributor, answer: Answer) -> None:
        """One try. The reply acknowledges the answer, even if the next articles then fail."""
        send = desk.skip if "skip" in answer.kinds else desk.submit
        if desk.awaits_articles:
            return send()
        turn = desk.turn
        # Rounded down, as a database's clock may be.
        self._last_tried[answer.mark] = time.time() - 0.001
        try:
            self._timed(send)
        except Failed:
            if desk.awaits_articles:
                self._acknowledge(answer, turn)
            raise
        return self._acknowledge(answer, turn)

    def _acknowledge(self, answer: Answer, turn: int) -> None:
        self.acknowledged.append(answer)
        self._at_work.discard(turn)

    def _sit(self, role: str) -> None:
        with suppress(_Dismissed):
            while not self._ending.is_set():
                person, desk = self.newcomer(role)
                with closing(desk.session):
                    while desk.state and not self._ending.wait(self._pause):
                        self._take_up(person, desk, next(self._courses))

    def _take_up(self, person: str, desk: Contributor, course: str) -> None:
        address = desk.state["url"]
        if course == "flag":
            flag = self._note(person, desk, "flag", self._new_mark())
            self._insist(partial(desk.flag, flag.mark))
            self.acknowledged.append(flag)
        if course == "skip":
            self._work(desk)
            answer = self._note(person, desk, "skip", desk.work["comment"])
        else:
            answer = self.prepare(person, desk)
        self._insist(partial(self.submit, desk, answer))
        if course == "revise":
            self._insist(partial(desk.enter, address))
            self._insist(partial(self.submit, desk, self.prepare(person, desk)))

    def _work(self, desk: Contributor) -> None:
        """Two drafts, since only a later one can leave out moves."""
        desk.work["comment"] = self._new_mark()
        drafts = self._drafts.setdefault(desk.turn, Drafts())
        for _ in range(2):
            desk.move()
            drafts.sent[desk.state["stamp"]] = deepcopy(desk.work)
            self._insist(partial(self._timed, desk.save_draft))
            drafts.acknowledged = desk.state["stamp"]
            self._at_work.add(desk.turn)

    def _note(self, person: str, desk: Contributor, kind: str, mark: str) -> Answer:
        self.sent.append(note := Answer((Row.of(mark, kind, _whose(person, desk)),)))
        return note

    def _new_mark(self) -> str:
        return f"Simulated answer {next(self._numbers)}"

    def _check_drafts(self, turns: Iterable[int]) -> int:
        acknowledged = {turn: self._drafts[turn].acknowledged for turn in turns}
        stored = self.site.database.drafts(acknowledged)
        for turn, since in acknowledged.items():
            kept = turn in stored and self._drafts[turn].survive_in(*stored[turn], since=since)
            require(kept, f"The draft stamped {since} is lost or altered: {stored.get(turn)}")
        return sum(draft is not None for _, draft in stored.values())

    def _timed(self, request: Callable[[], None]) -> None:
        began = time.monotonic()
        request()
        self.seconds_waited.append(time.monotonic() - began)

    def _insist(self, request: Callable[[], Any]) -> Any:
        for attempt in count():
            self._may_send.wait()
            try:
                return request()
            except Failed as failure:
                found = re.search(r"status (\d+)$|(not acknowledged)$", str(failure))
                kind = found[found.lastindex] if found else "no reply"
                require(kind in _EXCUSED, f"{failure}\n{self.site.server.log}")
                self.failures.append(kind)
            if self._dismissed.wait(RETRY_SECONDS[min(attempt, len(RETRY_SECONDS) - 1)]):
                raise _Dismissed


def _whose(person: str, desk: Contributor) -> dict[str, Any]:
    return {"person": person, "topic": desk.topic, "round": desk.round}


def _kinds_in(answers: Iterable[Answer]) -> Counter[str]:
    return Counter(kind for answer in answers for kind in answer.kinds)

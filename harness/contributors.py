"""Simulated people for every desk, who can say which rows their answer should become.

They go by what their page shows, and never ask the server what it made of their work.
"""

import json
import re
import time
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from harness.visitors import Annotator, Failed, Reply, Session
from studies.corpus import Study
from studies.corpus.model import Output, Round, SystemOrdering

PICKS = 3

_ARTICLE = re.compile(r'<details data-document="([^"]+)">.*?<div class="article">(.*?)</div>', re.S)
_PANEL = re.compile(r'<article class="panel.*?</article>', re.S)
_TEXT = re.compile(r'data-text="(\d+)"[^>]*>(.*?)</div>', re.S)
_QUESTION = re.compile(r'data-slot="(\d+)" [^>]*data-criterion="(\d+)"(.*?)</div>', re.S)

# The kind of a row, and its own columns. A judge's kinds are the ids of the criteria.
Part = tuple[str, dict[str, Any]]


class _Tab(Session):
    """Keeps what it has fetched, and leaves every repeat to its caller."""

    reconnects = False

    def __init__(self, port: int) -> None:
        super().__init__(port)
        self.pages: dict[str, Reply] = {}

    def get(self, path: str) -> Reply:
        self.pages[path] = super().get(path)
        return self.pages[path]


class Contributor(Annotator):
    """Orders a topic's extracts, or picks sentences where it has none.

    The ids of a topic's articles must start with its own and a hyphen.
    """

    def __init__(self, port: int, seed: int) -> None:
        super().__init__(port, seed)
        self.session = _Tab(port)
        self._markup = ""

    @property
    def turn(self) -> int:
        return int(self.state["url"].split("/")[-2])

    @property
    def topic(self) -> str:
        return next(iter(self._articles)).partition("-")[0]

    @property
    def round(self) -> str:
        return ""

    def move(self) -> None:
        """One change on the page. Nothing is sent."""
        opened = self.draw.choice(list(self._articles))
        self.work["opened"] = list(dict.fromkeys([*self.work["opened"], opened]))
        if "moves" in self.work:
            return super().move()
        self._change()
        self.work["seconds"] += 1
        self.state["stamp"] = max(self.state["stamp"] + 1, time.time_ns() // 1_000_000)
        return None

    def parts(self) -> list[Part]:
        work = self.work
        if "moves" in work:
            return [("ordering", {"order": work["order"], "moves": work["moves"]})]
        places = (key.split(":") for key in work["order"])
        return [("selection", {"order": [[article, int(number)] for article, number in places]})]

    def flag(self, text: str) -> None:
        path, fields = f"{self.state['url']}note/", {"kind": "flag", "reason": "other"}
        headers = {"Content-Type": "application/json"} | self._token()
        reply = self.session.request("POST", path, json.dumps(fields | {"text": text}), headers)
        if not reply.headers.get("Ordinate-Saved"):
            raise Failed(f"POST {path}: not acknowledged")

    def skip(self) -> None:
        """The comment gives the reason. Like `submit`, it brings the next topic."""
        if not self.awaits_articles:
            fields = {"kind": "skip", "reason": "other", "text": "", "frame": self.state["frame"]}
            fields |= {key: self.work[key] for key in ("comment", "seconds")}
            self._following = self._save(f"{self.state['url']}note/", fields)
        self.submit()

    def _change(self) -> None:
        """Pick one more sentence, and put the first back if that makes too many."""
        free = [
            key
            for article, body in self._articles.items()
            for number in range(body.count("<span>"))
            if (key := f"{article}:{number + 1}") not in self.work["order"]
        ]
        self.work["order"] = [*self.work["order"], self.draw.choice(free)][-PICKS:]

    def _show(self, reply: Reply) -> None:
        self._markup = reply.body.decode()
        super()._show(reply)

    def _open(self, state: dict[str, Any] | None) -> None:
        following = self._following or {}
        self._markup = following.get("board") or following.get("html") or self._markup
        super()._open(state)
        if state:
            self._read_page()

    def _read_page(self) -> None:
        articles = self.session.pages[self.state["articles"]].body.decode()
        self._articles = dict(_ARTICLE.findall(articles))


class _Question(NamedTuple):
    criterion: str
    # Of the text that it is about, or of the two.
    places: list[int]
    replies: list[str]


class Judge(Contributor):
    """No two texts of the `study` may read the same: the wording alone tells their systems."""

    def __init__(self, port: int, seed: int, study: Study) -> None:
        super().__init__(port, seed)
        self._outputs = _outputs_by_wording(study)

    @property
    def round(self) -> str:
        return self._round.id

    def parts(self) -> list[Part]:
        return [
            (criterion.id, columns)
            for criterion in self._round.asked
            for columns in self._rows(criterion.id, criterion.kind)
        ]

    def _rows(self, criterion: str, kind: str) -> Iterator[dict[str, Any]]:
        given = [
            (question.places, self.work["grades"][slot])
            for slot, question in sorted(self._questions.items())
            if question.criterion == criterion
        ]
        systems = {place: text.system for place, text in sorted(self._texts.items())}
        if kind == "scale":
            for (place,), grade in given:
                breaks = [self._texts[place].order[join] for join in self.work["breaks"][place]]
                columns = {"system": systems[place], "position": place + 1, "breaks": breaks}
                yield columns | {"grade": grade}
        elif kind == "ranking":
            ranks = sorted({rank for _, rank in given}, key=int)
            order = [[systems[at] for (at,), own in given if own == rank] for rank in ranks]
            yield {"order": order, "shown": [[system] for system in systems.values()]}
        else:
            for places, winner in given:
                a, b = (systems[place] for place in places)
                order = {"a": [[a], [b]], "b": [[b], [a]], "tie": [[a, b]]}[winner]
                yield {"order": order, "shown": [[a], [b]]}

    def _change(self) -> None:
        """Answer half of the questions afresh, the open ones first, and mark a join."""
        replies = self.work["grades"]
        slots = self.draw.sample(range(len(replies)), len(replies))
        slots.sort(key=lambda slot: replies[slot] is not None)
        for slot in slots[: (len(slots) + 1) // 2]:
            replies[slot] = self.draw.choice(self._questions[slot].replies)
        place = self.draw.randrange(len(self._texts))
        if isinstance(text := self._texts[place], SystemOrdering):
            self.work["breaks"][place] = [self.draw.randrange(1, len(text.order))]

    def _read_page(self) -> None:
        super()._read_page()
        self._texts: dict[int, Output] = {}
        self._questions: dict[int, _Question] = {}
        for panel in _PANEL.findall(self._markup):
            texts = {int(place): words for place, words in _TEXT.findall(panel)}
            for place, words in texts.items():
                # A text is sent once, and the page copies it.
                if words:
                    wording = re.sub("<[^>]+>", "", words).strip()
                    self._round, self._texts[place] = self._outputs[wording]
            for slot, number, inputs in _QUESTION.findall(panel):
                criterion = self._round.asked[int(number)].id
                self._questions[int(slot)] = _Question(criterion, list(texts), _replies(inputs))


def _replies(inputs: str) -> list[str]:
    if slider := re.search(r'type="range" min="(\d+)" max="(\d+)"', inputs):
        return [str(number) for number in range(int(slider[1]), int(slider[2]) + 1)]
    return re.findall(r'type="radio" name="[^"]+" value="([^"]+)"', inputs)


@cache
def _outputs_by_wording(study: Study) -> dict[str, tuple[Round, Output]]:
    rounds = {each.id: each for each in study.rounds}
    found: dict[str, tuple[Round, Output]] = {}
    for topic in study.topics:
        sentences = {extract.id: extract.text for extract in topic.extracts}
        for each in topic.system_orderings:
            found[" ".join(sentences[key] for key in each.order)] = rounds[each.round], each
        found |= {each.text: (rounds[each.round], each) for each in topic.texts}
    return found

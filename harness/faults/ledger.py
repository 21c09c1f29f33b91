"""Compares the answers and drafts that a server acknowledged with those in its database."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

# "grade" is one of the four grades, and "scale" any other scale with levels.
KINDS = ("ordering", "selection", "grade", "scale", "slider", "ranking", "pair")
# A revision is of one of the kinds above as well.
OTHER_KINDS = ("revision", "flag", "skip")


class Broken(AssertionError):
    """The product did not do what a trial requires."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Broken(otherwise)


class Row(NamedTuple):
    # Sent as the comment, and different for every answer.
    mark: str
    kind: str
    # All else that the row says, as JSON.
    content: str

    @classmethod
    def of(cls, mark: str, kind: str, columns: dict[str, Any]) -> "Row":
        # A database may give 2 back as 2.0, and keys in another order.
        alike = json.loads(json.dumps(columns), parse_int=float)
        return cls(mark, kind, json.dumps(alike, sort_keys=True))


@dataclass(frozen=True)
class Answer:
    """What one request should store: a judge's submit has a row for each grade, ranking or pair."""

    rows: tuple[Row, ...]
    is_revision: bool = False

    @property
    def mark(self) -> str:
        return self.rows[0].mark

    @property
    def kinds(self) -> set[str]:
        return {row.kind for row in self.rows} | ({"revision"} if self.is_revision else set())


@dataclass(frozen=True)
class Tally:
    acknowledged: int
    stored: int
    lost: int
    # Stored with more rows than were sent.
    doubled: int
    # Stored under the right mark, with other content.
    altered: int
    # Stored without some of its rows.
    partial: int
    # Stored, though nobody sent it.
    invented: int

    @property
    def is_clean(self) -> bool:
        return not (self.lost or self.doubled or self.altered or self.partial or self.invented)


def compare(
    *, acknowledged: Collection[Answer], stored: Iterable[Row], in_doubt: Iterable[Answer] = ()
) -> Tally:
    """An answer `in_doubt` was sent without a reply so far, so it may be stored whole or never."""
    sent = {answer.mark: Counter(answer.rows) for answer in (*acknowledged, *in_doubt)}
    found: dict[str, Counter[Row]] = defaultdict(Counter)
    for row in stored:
        found[row.mark][row] += 1
    faults = Counter(_fault(sent.get(mark), rows) for mark, rows in found.items())
    return Tally(
        acknowledged=len(acknowledged),
        stored=len(found),
        lost=sum(answer.mark not in found for answer in acknowledged),
        **{fault: faults[fault] for fault in ("doubled", "altered", "partial", "invented")},
    )


def _fault(sent: Counter[Row] | None, found: Counter[Row]) -> str | None:
    if sent is None:
        return "invented"
    if found.total() > sent.total():
        return "doubled"
    if found == sent:
        return None
    return "partial" if found < sent else "altered"


@dataclass
class Drafts:
    """Those of one turn. A later one, or an answer, may be stored though no reply said so."""

    # By stamp, the whole work, however few of its moves the request carried.
    sent: dict[int, dict[str, Any]] = field(default_factory=dict)
    acknowledged: int = 0

    def survive_in(self, stamp: int, draft: dict[str, Any] | None, *, since: int) -> bool:
        """`since` is what had been acknowledged before the turn was read."""
        if draft is None:
            return stamp > since
        return stamp >= since and draft == self.sent.get(stamp)

"""What a desk must supply. The rest of a desk is shared by ordering and judging.

*Work* is the JSON object that the browser and the server exchange about one assignment: the
desk's own keys, plus `seconds`, `opened` and `comment`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from studies.desk.articles import Articles
from studies.desk.sheet import sheet_of
from studies.models import Assignment, Topic

if TYPE_CHECKING:
    from numpy.random import Generator

Work = dict[str, Any]


@dataclass(frozen=True)
class Column:
    heading: str
    remark: str
    # Each sentence's place in the reference order, and its text.
    sentences: list[tuple[int, str]]
    # In place of sentences, for a free text.
    paragraphs: Sequence[str] = ()
    # The person's replies about this text, each with its question.
    replies: Sequence[tuple[str, str]] = ()

    @classmethod
    def of(
        cls,
        topic: Topic,
        order: Iterable[str],
        heading: str,
        remark: str,
        replies: Sequence[tuple[str, str]] = (),
    ) -> "Column":
        extracts = sheet_of(topic).extracts
        sentences = [(topic.reference.index(key) + 1, extracts[key].text) for key in order]
        return cls(heading, remark, sentences, replies=replies)


class Desk(ABC):
    role: str
    # The whole page, and the part of it that is swapped between topics.
    page_template: str
    task_template: str

    @abstractmethod
    def start(self, assignment: Assignment) -> Any:
        """What to show first. It is stored with the assignment."""

    @abstractmethod
    def blank(self, assignment: Assignment) -> Work:
        """The desk's own keys before the person has done anything."""

    @abstractmethod
    def answered(self, assignment: Assignment) -> Work:
        """The current answer as work."""

    @abstractmethod
    def gist(self, assignment: Assignment, work: Work) -> object:
        """What makes work an answer. A submit that leaves it as it was stores nothing."""

    @abstractmethod
    def clean(self, assignment: Assignment, work: Work) -> Work:
        """The desk's own keys, checked. They may be unfinished. Raises InputError."""

    @abstractmethod
    def store(self, assignment: Assignment, work: Work, **columns: Any) -> None:
        """Add an answer, with the `columns` that all answers have. InputError if unfinished."""

    @abstractmethod
    def context(self, assignment: Assignment, work: Work) -> dict[str, Any]:
        """What the template needs, with `articles`, `instructions` and `variant`.

        Turns of one `variant` differ only in their articles and their `facts`.
        """

    @abstractmethod
    def facts(self, context: dict[str, Any]) -> dict[str, Any]:
        """What a page must fill in to show this turn in the place of another."""

    @abstractmethod
    def articles(self, assignment: Assignment) -> Articles | None:
        """None where the turn shows none."""

    @abstractmethod
    def comparison(self, assignment: Assignment) -> list[Column]:
        """An answer to a practice topic, set against the right one."""


def generator(*seeds: int) -> "Generator":
    # Imported here, so that start-up does not wait for NumPy.
    from numpy.random import default_rng

    return default_rng(seeds)

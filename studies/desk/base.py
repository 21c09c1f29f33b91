"""What a desk must supply. The rest of a desk is shared by ordering and judging.

*Work* is the JSON object that the browser and the server exchange about one assignment: the
desk's own keys, plus `seconds`, `opened` and `comment`.
"""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from studies.models import Assignment

if TYPE_CHECKING:
    from numpy.random import Generator

Work = dict[str, Any]


class Desk(ABC):
    role: str
    # The whole page, and the part of it that is swapped between topics.
    page_template: str
    task_template: str
    # The keys of work that make an answer. A submit that changes none of them stores nothing.
    answer_keys: tuple[str, ...]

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
    def clean(self, assignment: Assignment, work: Work) -> Work:
        """The desk's own keys, checked. They may be unfinished. Raises InputError."""

    @abstractmethod
    def store(self, assignment: Assignment, work: Work, **columns: Any) -> None:
        """Add an answer, with the `columns` that all answers have. InputError if unfinished."""

    @abstractmethod
    def context(self, assignment: Assignment, work: Work) -> dict[str, Any]:
        """What the desk's template needs."""


def generator(*seeds: int) -> "Generator":
    # Imported here, so that start-up does not wait for NumPy.
    from numpy.random import default_rng

    return default_rng(seeds)

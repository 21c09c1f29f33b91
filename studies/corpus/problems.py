"""What is wrong with a file, gathered so that a person can mend several things at once."""

from typing import Any

from studies.corpus.errors import InputError
from studies.corpus.json_text import Trail
from studies.corpus.phrasing import quote

MOST_PROBLEMS = 10
MOST_WARNINGS = 100
ENTRY_NAMES = {
    "topics": "topic",
    "documents": "document",
    "paragraphs": "paragraph",
    "extracts": "extract",
    "orderings": "ordering",
    "grades": "grade",
    "notes": "note",
    "moves": "move",
    "earlier": "earlier version",
    "participants": "participant",
    "rounds": "round",
}
NAMING_KEYS = ("annotator", "judge", "system", "participant")


class Problems:
    def __init__(self, name: str, root: Any) -> None:
        self.name = name
        self.root = root
        self.errors: list[str] = []
        self.warnings: list[str] = []
        self._warned_of: set[object] = set()

    def refuse(self, trail: Trail, message: str) -> None:
        if len(self.errors) == MOST_PROBLEMS:
            raise InputError("\n".join([*self.errors, f"{self.name}: there are more problems."]))
        self.errors.append(f"{self._place(trail)}: {message}")

    def warn(self, trail: Trail, message: str, *, once: object = None) -> None:
        """Warnings with the same `once` are given for the first place only."""
        if once is not None and once in self._warned_of:
            return
        self._warned_of.add(once)
        if len(self.warnings) < MOST_WARNINGS:
            self.warnings.append(f"{self._place(trail)}: {message}")
        elif len(self.warnings) == MOST_WARNINGS:
            self.warnings.append(f"{self.name}: there are more warnings.")

    def raise_if_any(self) -> None:
        if self.errors:
            raise InputError("\n".join(self.errors))

    def _place(self, trail: Trail) -> str:
        """As in: storms.json, topic "t1" (no. 1), ordering 2 (annotator "p1"), key "order"."""
        parts = [self.name]
        value = self.root
        for previous, step in zip((None, *trail), trail, strict=False):
            value = value.get(step) if isinstance(value, dict) else value[step]
            if isinstance(step, str):
                parts.append(f"key {quote(step)}")
            elif previous in ENTRY_NAMES:
                parts[-1] = _entry(ENTRY_NAMES[str(previous)], step + 1, value)
            else:
                parts.append(f"item {step + 1}")
        return ", ".join(parts)


def _entry(kind: str, number: int, value: Any) -> str:
    keys = value if isinstance(value, dict) else {}
    names = [f"{key} {quote(keys[key])}" for key in NAMING_KEYS if keys.get(key) is not None]
    if names:
        return f"{kind} {number} ({', '.join(names)})"
    if isinstance(keys.get("id"), str | int):
        return f"{kind} {quote(keys['id'])} (no. {number})"
    return f"{kind} {number}"

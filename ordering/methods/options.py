"""Reads the options in a method's name, such as "svm:alpha=0.6:classes=noun+verb"."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from studies.corpus import InputError


@dataclass(frozen=True, kw_only=True)
class Option:
    name: str
    # As a user would write it.
    default: str
    help: str
    # Turns the text into a value, or raises ValueError with what to write instead.
    read: Callable[[str], Any] = str


def read_options(spec: str, options: Sequence[Option]) -> dict[str, Any]:
    method, *parts = spec.split(":")
    known = {option.name: option for option in options}
    given: dict[str, str] = {}
    for part in parts:
        name, _, text = part.partition("=")
        if not known:
            raise InputError(f"{spec!r}: {method} has no options. Write just {method}.")
        if name not in known:
            raise InputError(
                f"{spec!r}: {method} has no option {name!r}. Choose from: {', '.join(known)}."
            )
        if name in given:
            raise InputError(f"{spec!r}: {name} is given twice. Keep one.")
        if not text:
            raise InputError(
                f"{spec!r}: {name} has no value. Write {name}=VALUE. {known[name].help}"
            )
        if "," in text:
            raise InputError(f"{spec!r}: commas part methods. Use + in a list and . in a number.")
        given[name] = text
    values = {}
    for name, option in known.items():
        text = given.get(name, option.default)
        try:
            values[name] = option.read(text)
        except ValueError as error:
            raise InputError(f"{spec!r}: {name} cannot be {text!r}. {error}") from None
    return values


def yes_or_no(text: str) -> bool:
    if text not in ("yes", "no"):
        raise ValueError("Write yes or no.")
    return text == "yes"


def names_among(text: str, choices: Collection[str]) -> tuple[str, ...]:
    """The names joined by +, sorted, since the order in which they are written means nothing."""
    names = sorted(set(text.split("+"))) if text else []
    if any(name not in choices for name in names):
        raise ValueError(f"Join any of these with +: {', '.join(choices)}.")
    return tuple(names)


def fraction(text: str) -> float:
    with suppress(ValueError):
        if 0 < float(text) < 1:
            return float(text)
    raise ValueError("Write a number above 0 and below 1, such as 0.5.")

"""The methods by name."""

from collections.abc import Mapping

from ordering.methods.chronological import CHRONOLOGICAL
from ordering.methods.hedge import HEDGE
from ordering.methods.method import Method
from ordering.methods.shuffle import RANDOM
from studies.corpus import InputError

METHODS: Mapping[str, Method] = {method.name: method for method in (RANDOM, CHRONOLOGICAL, HEDGE)}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    return METHODS[name]

"""The methods by name."""

from dataclasses import replace

from ordering.methods.chronological import CHRONOLOGICAL
from ordering.methods.hedge import HEDGE
from ordering.methods.method import Method
from ordering.methods.plugins import Registry
from ordering.methods.shuffle import RANDOM
from studies.corpus import InputError

METHODS = Registry(
    "ordinate.methods",
    Method,
    [
        RANDOM,
        CHRONOLOGICAL,
        HEDGE,
    ],
)


def method_named(spec: str) -> Method:
    """The method for a name with any options, such as "svm:alpha=0.6:classes=noun+verb"."""
    name = spec.partition(":")[0]
    if name not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose one of: {', '.join(METHODS)}.")
    method = METHODS[name] if spec == name else replace(METHODS[name], name=spec)
    # A bad option is refused now, before any slow work.
    method.settings()
    return method

"""The methods by name."""

from dataclasses import replace

from ordering.methods.bottom_up import BOTTOM_UP
from ordering.methods.chronological import CHRONOLOGICAL
from ordering.methods.ensemble import ENSEMBLE
from ordering.methods.hedge import HEDGE
from ordering.methods.method import Method
from ordering.methods.plugins import Registry
from ordering.methods.position import POSITION
from ordering.methods.precedence import PRECEDENCE
from ordering.methods.probabilistic import PROBABILISTIC
from ordering.methods.shuffle import RANDOM
from ordering.methods.svm import SVM
from studies.corpus import InputError

METHODS = Registry(
    "ordinate.methods",
    Method,
    [
        RANDOM,
        CHRONOLOGICAL,
        POSITION,
        PROBABILISTIC,
        HEDGE,
        PRECEDENCE,
        BOTTOM_UP,
        SVM,
        ENSEMBLE,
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

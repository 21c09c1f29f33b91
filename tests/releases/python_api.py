"""The public Python API, as one name to a line. A parameter that ends in "=" has a default."""

import inspect
from importlib import import_module

from django.utils.module_loading import import_string

PACKAGES = (
    "studies.corpus",
    "ordering.text",
    "ordering.methods",
    "evaluation.stats",
    "evaluation.experiments",
)
# Public too, though no package's `__all__` has them.
_OTHERS = (
    "ordering.methods.experts.EXPERTS",
    "ordering.methods.hedge.HEDGE_EXPERTS",
    "ordering.methods.hedge.ordering_losses",
    "ordering.methods.hedge.weight_history",
    "ordering.methods.hedge.weights",
    "ordering.methods.svm.split_accuracy",
    "ordering.methods.ensemble.labels",
    "ordering.methods.ensemble.votes",
    "ordering.methods.ensemble.weights",
)
# Parameters for Ordinate's own use, which no release promises.
_UNPROMISED = {"studies.corpus.Document": {"former_split"}, "ordering.methods.Method": {"family"}}
# Callers catch the one and are given the other.
_NEVER_CALLED = {"studies.corpus.InputError", "ordering.text.Analyser"}


def public_names():
    exported = (f"{each}.{name}" for each in PACKAGES for name in import_module(each).__all__)
    return [*exported, *_OTHERS]


def python_api():
    return [name + _parameters(name) for name in public_names()]


def _parameters(name):
    target = import_string(name)
    if name in _NEVER_CALLED or not callable(target):
        return ""
    listed = []
    for each in inspect.signature(target).parameters.values():
        if each.name in _UNPROMISED.get(name, ()):
            continue
        if each.kind == each.KEYWORD_ONLY and "*" not in listed:
            listed.append("*")
        listed.append(each.name + ("" if each.default is each.empty else "="))
    return f"({', '.join(listed)})"

"""What scripts and stored data rely on apart from the Python API, as one fact to a line."""

import inspect
import re
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.core.management import BaseCommand, get_commands, load_command_class
from django.db.migrations.loader import MigrationLoader
from django.test import RequestFactory
from django.urls import URLResolver, get_resolver, resolve

_PACKAGES = {"ordinate", "studies", "annotator", "ordering", "evaluation"}
_METHODS = {"GET", "POST", "PUT", "PATCH", "DELETE"}
_PART = re.compile(r"<(\w+):\w+>")
_EXAMPLES = {"int": "1", "uuid": str(UUID(int=0))}


def surface():
    ours = {app.label: app for app in apps.get_app_configs() if app.name.split(".")[0] in _PACKAGES}
    models = (model for app in ours.values() for model in app.get_models(include_auto_created=True))
    migrations = MigrationLoader(None).disk_migrations
    return {
        *_routes(),
        *_commands(),
        *(f"run {kind}" for kind in settings.RUN_KINDS),
        *(f"app {label}" for label in ours),
        *(f"table {model._meta.db_table}" for model in models),
        *(f"migration {app} {name}" for app, name in migrations if app in ours),
    }


def _routes():
    for pattern in _patterns(get_resolver()):
        # By way of an address, so that a route which an earlier one hides counts as gone.
        match = resolve("/" + _PART.sub(lambda part: _EXAMPLES.get(part[1], "x"), pattern))
        route = _PART.sub(r"<\1>", match.route)
        yield from (f"route /{route} {method}" for method in _methods(match))


def _patterns(resolver, prefix=""):
    for each in resolver.url_patterns:
        pattern = f"{prefix}{each.pattern}"
        yield from _patterns(each, pattern) if isinstance(each, URLResolver) else [pattern]


def _methods(match):
    """Those that the view does not answer with 405."""
    view = match.func
    if match.namespace == "api":
        # These are loaded on first use, and list their methods even when they refuse a caller.
        allow = view(RequestFactory().options("/"), **match.kwargs).get("Allow")
        return _METHODS & set(allow.split(", ")) if allow else _METHODS
    if view_class := getattr(view, "view_class", None):
        return _METHODS & set(view_class(**view.view_initkwargs)._allowed_methods())
    allowed = set(_METHODS)
    while inspect.isfunction(view):
        # Where `require_http_methods` keeps its list.
        allowed &= set(inspect.getclosurevars(view).nonlocals.get("request_method_list", allowed))
        view = getattr(view, "__wrapped__", None)
    return allowed


def _commands():
    djangos = set(_arguments(BaseCommand()))
    for name, app in get_commands().items():
        if app == "ordinate":
            yield f"command {name}"
            own = set(_arguments(load_command_class(app, name))) - djangos
            yield from (f"command {name} {argument}" for argument in own)


def _arguments(command):
    actions = command.create_parser("ordinate", "command")._actions
    placed = [action for action in actions if not action.option_strings]
    for action in actions:
        for name in action.option_strings or [f"#{placed.index(action) + 1}"]:
            yield name
            yield from (f"{name} {choice}" for choice in action.choices or ())

"""Plain SQL for the few statements that every answer runs.

Building a queryset costs ten times as much as running it, which made up most of a submit. All else
uses the ORM. These statements are written once for both databases, and take values as parameters.
"""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache, cached_property, lru_cache
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connection, connections
from django.db.models import DateTimeField, JSONField, Model
from django.db.models.base import ModelState
from pydantic_core import from_json, to_json

M = TypeVar("M", bound=Model)
Row = tuple[Any, ...]
_PREPARING = {"server_side_binding": True, "prepare_threshold": 2}


class _Open(threading.local):
    cursor: Any = None


_open = _Open()


def rows(statement: str, *values: Any) -> list[Row]:
    """Run a statement that selects or returns rows."""
    if _open.cursor is None:
        with one_cursor():
            return rows(statement, *values)
    _execute(statement, values)
    return _open.cursor.fetchall()


def run(statement: str, *values: Any) -> None:
    if _open.cursor is None:
        with one_cursor():
            return run(statement, *values)
    _execute(statement, values)
    return None


def _execute(statement: str, values: Row) -> None:
    if is_sqlite():
        # Django fills in named values at once, but searches for the others with a slow pattern.
        named, names = _with_names(statement)
        _open.cursor.execute(named, dict(zip(names, values, strict=True)))
    else:
        _open.cursor.execute(statement, values)


@lru_cache
def _with_names(statement: str) -> tuple[str, list[str]]:
    names = [f"v{number}" for number in range(statement.count("%s"))]
    return statement % tuple(f"%({name})s" for name in names), names


@contextmanager
def one_cursor() -> Iterator[None]:
    """For many statements in a row, since opening a cursor costs as much as using it."""
    with connection.cursor() as cursor:
        before, _open.cursor = _open.cursor, cursor
        try:
            yield
        finally:
            _open.cursor = before


def prepare_statements() -> None:
    """Have PostgreSQL plan each statement once, for a thread that runs the same few all day."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and not settings.POOLED:
        # A copy, since all threads share the settings.
        options = database.settings_dict["OPTIONS"] | _PREPARING
        database.settings_dict = database.settings_dict | {"OPTIONS": options}


@cache
def is_sqlite() -> bool:
    return connection.vendor == "sqlite"


def is_aborted() -> bool:
    """Whether an error has ended the transaction under way. It asks only the driver."""
    driver = connection.connection
    return not (
        driver.in_transaction if is_sqlite() else driver.info.transaction_status.name == "INTRANS"
    )


def insert(instance: Model) -> None:
    statement, columns = _inserting(type(instance))
    with nullcontext() if _open.cursor else one_cursor():
        run(statement, *columns.of(instance))
        instance.pk = _open.cursor.lastrowid if is_sqlite() else _open.cursor.fetchone()[0]
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


def update(instance: Model, names: tuple[str, ...]) -> None:
    statement, columns = _updating(type(instance), names)
    run(statement, *columns.of(instance), instance.pk)


def refresh(instance: Model, names: tuple[str, ...]) -> None:
    """Read these fields again, and hold the row until the transaction ends."""
    statement, columns = _refreshing(type(instance), names)
    found = rows(statement, instance.pk)
    if not found:
        raise type(instance).DoesNotExist  # type: ignore[attr-defined]
    vars(instance).update(columns.read(found[0]))


class Select(Generic[M]):
    """A model's rows, with those that its foreign keys lead to, as `select_related` gives them.

    In a condition, each table goes by its model's name in lower case. Of a table that `only`
    names, the keys and the fields listed there are read, and any other when it is first used.
    """

    def __init__(self, model: type[M], *paths: str, only: Mapping[str, str] | None = None) -> None:
        self._model, self._paths, self._only = model, paths, only or {}

    def where(self, condition: str, *values: Any, lock: bool = False) -> list[M]:
        """`lock` holds the model's own rows until the transaction ends."""
        statement, tables = self._plan
        condition += _locking(tables[0].alias) if lock else ""
        return [self._build(row, tables) for row in rows(f"{statement} WHERE {condition}", *values)]

    @cached_property
    def _plan(self) -> tuple[str, list["_Table"]]:
        tables = {"": _Table(self._model)}
        sources = [tables[""].source]
        for path in self._paths:
            before, _, name = path.rpartition("__")
            parent = tables[before]
            key: Any = parent.model._meta.get_field(name)
            table = tables[path] = _Table(key.related_model, list(tables).index(before), name)
            sources.append(f'{table.source} ON {table.alias}.id = {parent.alias}."{key.column}"')
        keys = {"id", *(table.key for table in tables.values())}
        for table in tables.values():
            meta = table.model._meta
            fields = list(meta.concrete_fields)
            if listed := self._only.get(table.alias):
                wanted = set(map(meta.get_field, listed.split()))
                fields = [field for field in fields if field in wanted or field.name in keys]
            table.columns = _Columns(fields)
        columns = (f'{t.alias}."{f.column}"' for t in tables.values() for f in t.columns.fields)
        return f"SELECT {','.join(columns)} FROM {' JOIN '.join(sources)}", list(tables.values())

    def _build(self, row: Row, tables: list["_Table"]) -> Any:
        built: list[Model] = []
        start = 0
        for table in tables:
            end = start + len(table.columns.fields)
            # Filled in as unpickling does it, which spares a setter for each field and two signals.
            instance = object.__new__(table.model)
            instance.__dict__ = table.columns.read(row[start:end])
            state = instance._state = ModelState()
            state.adding, state.db, state.fields_cache = False, DEFAULT_DB_ALIAS, {}
            if table.key:
                built[table.parent]._state.fields_cache[table.key] = instance
            built.append(instance)
            start = end
        return built[0]


class _Table:
    columns: "_Columns"

    def __init__(self, model: type[Model], parent: int = 0, key: str = "") -> None:
        self.model, self.parent, self.key = model, parent, key
        self.alias = str(model._meta.model_name)
        self.source = f"{model._meta.db_table} {self.alias}"


class _Columns:
    """Turns columns into Python values and back, by the ORM's converters and a faster JSON."""

    def __init__(self, fields: Sequence[Any]) -> None:
        self.fields = fields
        self.listed = ", ".join(f'"{field.column}"' for field in fields)
        self._names = [field.attname for field in fields]
        self._database = database = connections[DEFAULT_DB_ALIAS]
        self._json = [field.attname for field in fields if type(field) is JSONField]
        self._steps: list[tuple[str, Any, Callable[..., Any]]] = [
            (field.attname, field.cached_col, convert)
            for field in fields
            if field.attname not in self._json
            for convert in database.ops.get_db_converters(field.cached_col)
            + field.cached_col.get_db_converters(database)
        ]
        # Both drivers take numbers and strings as they are.
        adapters: dict[type, Callable[[Any], Any]] = {
            JSONField: lambda value: to_json(value).decode(),
            DateTimeField: database.ops.adapt_datetimefield_value,
        }
        self._adapted = [
            (at, adapters[type(f)]) for at, f in enumerate(fields) if type(f) in adapters
        ]

    def read(self, row: Row) -> dict[str, Any]:
        values = dict(zip(self._names, row, strict=True))
        for name in self._json:
            if values[name] is not None:
                values[name] = from_json(values[name])
        for name, column, convert in self._steps:
            if values[name] is not None:
                values[name] = convert(values[name], column, self._database)
        return values

    def of(self, instance: Model) -> list[Any]:
        values = [getattr(instance, name) for name in self._names]
        for place, adapt in self._adapted:
            if values[place] is not None:
                values[place] = adapt(values[place])
        return values


def _locking(table: str) -> str:
    # SQLite's IMMEDIATE transactions already run one at a time.
    return "" if is_sqlite() else f" FOR NO KEY UPDATE OF {table}"


@cache
def _inserting(model: type[Model]) -> tuple[str, _Columns]:
    columns = _Columns([field for field in model._meta.concrete_fields if not field.primary_key])
    marks = ", ".join("%s" for _ in columns.fields)
    statement = f"INSERT INTO {model._meta.db_table} ({columns.listed}) VALUES ({marks})"
    # For RETURNING, SQLite would set up a table to hold the one number.
    return statement if is_sqlite() else f"{statement} RETURNING id", columns


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, _Columns]:
    columns = _Columns([model._meta.get_field(name) for name in names])
    changes = ", ".join(f'"{field.column}" = %s' for field in columns.fields)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", columns


@cache
def _refreshing(model: type[Model], names: tuple[str, ...]) -> tuple[str, _Columns]:
    columns, table = _Columns([model._meta.get_field(name) for name in names]), model._meta.db_table
    return f"SELECT {columns.listed} FROM {table} WHERE id = %s{_locking(table)}", columns

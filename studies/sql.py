"""Plain SQL for the few statements that every answer runs.

Building a queryset costs ten times as much as running it, which made up most of a submit. All else
uses the ORM. These statements are written once for both databases, and take values as parameters.
"""

from collections.abc import Callable, Sequence
from functools import cache, cached_property
from typing import Any, Generic, TypeVar

from django.conf import settings
from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model
from django.db.models.base import ModelState

M = TypeVar("M", bound=Model)
Row = tuple[Any, ...]
_PREPARING = {"server_side_binding": True, "prepare_threshold": 2}


def rows(statement: str, *values: Any) -> list[Row]:
    """Run a statement. One that selects nothing gives no rows."""
    return _run(connections[DEFAULT_DB_ALIAS], statement, values)


def _run(database: Any, statement: str, values: Sequence[Any]) -> list[Row]:
    with database.cursor() as cursor:
        cursor.execute(statement, values)
        return cursor.fetchall() if cursor.description else []


def prepare_statements() -> None:
    """Have PostgreSQL plan each statement once, for a thread that runs the same few all day."""
    database = connections[DEFAULT_DB_ALIAS]
    if database.vendor == "postgresql" and not settings.POOLED:
        # A copy, since all threads share the settings.
        options = database.settings_dict["OPTIONS"] | _PREPARING
        database.settings_dict = database.settings_dict | {"OPTIONS": options}


def insert(instance: Model) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    statement, fields = _inserting(type(instance))
    values = [field.get_db_prep_save(field.pre_save(instance, True), database) for field in fields]
    [[instance.pk]] = _run(database, statement, values)
    instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS


def update(instance: Model, names: tuple[str, ...]) -> None:
    database = connections[DEFAULT_DB_ALIAS]
    statement, fields = _updating(type(instance), names)
    values = [
        field.get_db_prep_save(getattr(instance, field.attname), database) for field in fields
    ]
    _run(database, statement, [*values, instance.pk])


def refresh(instance: Model, names: tuple[str, ...]) -> None:
    """Read these fields again, and hold the row until the transaction ends."""
    statement, reader = _refreshing(type(instance), names)
    found = rows(statement + _locking(instance._meta.db_table), instance.pk)
    if not found:
        raise type(instance).DoesNotExist  # type: ignore[attr-defined]
    for name, value in zip(names, reader.read(found[0]), strict=True):
        setattr(instance, name, value)


@cache
def _locking(table: str) -> str:
    # SQLite's IMMEDIATE transactions already run one at a time.
    is_sqlite = connections[DEFAULT_DB_ALIAS].vendor == "sqlite"
    return "" if is_sqlite else f" FOR NO KEY UPDATE OF {table}"


class Select(Generic[M]):
    """A model's rows, with those that its foreign keys lead to, as `select_related` gives them.

    In a condition, each table goes by its model's name in lower case.
    """

    def __init__(self, model: type[M], *paths: str) -> None:
        self._model, self._paths = model, paths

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
            table = tables[path] = _Table(key.related_model, list(tables).index(before), key)
            sources.append(f'{table.source} ON {table.alias}.id = {parent.alias}."{key.column}"')
        columns = (f'{t.alias}."{f.column}"' for t in tables.values() for f in t.reader.fields)
        return f"SELECT {', '.join(columns)} FROM {' JOIN '.join(sources)}", list(tables.values())

    def _build(self, row: Row, tables: list["_Table"]) -> Any:
        built: list[Model] = []
        start = 0
        for table in tables:
            end = start + len(table.names)
            built.append(table.instance(row[start:end]))
            if table.key:
                table.key.set_cached_value(built[table.parent], built[-1])
            start = end
        return built[0]


class _Table:
    def __init__(self, model: type[Model], parent: int = 0, key: Any = None) -> None:
        self.model, self.parent, self.key = model, parent, key
        self.alias = model._meta.model_name
        self.source = f"{model._meta.db_table} {self.alias}"
        self.reader = _Reader(model._meta.concrete_fields)
        self.names = [field.attname for field in self.reader.fields]

    def instance(self, row: Row) -> Model:
        """Filled in as unpickling does it, which spares a setter for each field and two signals."""
        instance = self.model.__new__(self.model)
        instance._state = ModelState()
        instance._state.adding, instance._state.db = False, DEFAULT_DB_ALIAS
        vars(instance).update(zip(self.names, self.reader.read(row), strict=True))
        return instance


class _Reader:
    """Turns columns into Python values, by the ORM's own converters."""

    def __init__(self, fields: Sequence[Any]) -> None:
        self.fields = fields
        self._database = database = connections[DEFAULT_DB_ALIAS]
        self._steps: list[tuple[int, Any, Callable[..., Any]]] = [
            (place, column, convert)
            for place, column in enumerate(field.cached_col for field in fields)
            for convert in database.ops.get_db_converters(column)
            + column.get_db_converters(database)
        ]

    def read(self, row: Row) -> list[Any]:
        values = list(row)
        for place, column, convert in self._steps:
            values[place] = convert(values[place], column, self._database)
        return values


@cache
def _inserting(model: type[Model]) -> tuple[str, list[Any]]:
    fields = [field for field in model._meta.concrete_fields if not field.primary_key]
    marks = ", ".join("%s" for _ in fields)
    return (
        f"INSERT INTO {model._meta.db_table} ({_columns(fields)}) VALUES ({marks}) RETURNING id",
        fields,
    )


@cache
def _updating(model: type[Model], names: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    changes = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {changes} WHERE id = %s", fields


@cache
def _refreshing(model: type[Model], names: tuple[str, ...]) -> tuple[str, _Reader]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    return f"SELECT {_columns(fields)} FROM {model._meta.db_table} WHERE id = %s", _Reader(fields)


def _columns(fields: Sequence[Any]) -> str:
    return ", ".join(f'"{field.column}"' for field in fields)

"""Which tables a backup holds, and their rows as lines that mean the same to either database."""

import base64
import json
from collections.abc import Generator, Iterable
from typing import Any

from django.apps.registry import Apps
from django.db import connection, models
from django.db.models.functions import Cast

from ordinate.imports.batches import batches

Model = type[models.Model]
Lines = Generator[bytes, None, None]

# Sessions hang on the secret key, lock-outs last minutes, and Django makes the rest again.
APPS_LEFT_OUT = {"axes", "contenttypes", "sessions"}
_TABLES_LEFT_OUT = {
    # Ordinate has no groups, and grants no permissions.
    "auth_group",
    "auth_group_permissions",
    "auth_permission",
    "auth_user_groups",
    "auth_user_user_permissions",
    # Worked out again when asked for.
    "evaluation_keptresults",
    "ordering_storedanalysis",
    # Promised to be gone within the hour.
    "evaluation_download",
    "evaluation_downloadpiece",
    "ordinate_droppedtable",
    "ordinate_tablereading",
}
_BATCH_BYTES = 1_000_000


def kept_tables(apps: Apps) -> dict[str, Model]:
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_label not in APPS_LEFT_OUT
        and model._meta.db_table not in _TABLES_LEFT_OUT
    }


def columns(model: Model) -> dict[str, Any]:
    """The model's fields by their columns' names."""
    return dict(sorted((str(field.column), field) for field in model._meta.concrete_fields))


def read_lines(model: Model) -> Lines:
    fields = columns(model).values()
    # JSON travels as its text, which keeps its null apart from SQL's and its numbers as written.
    values = [
        Cast(field.attname, models.TextField()) if _is_json(field) else field.attname
        for field in fields
    ]
    # A binary row holds megabytes.
    at_once = 1 if any(isinstance(field, models.BinaryField) for field in fields) else 100
    encode = json.JSONEncoder(separators=(",", ":"), default=_as_text).encode
    for row in model._base_manager.order_by("pk").values_list(*values).iterator(at_once):
        yield f"{encode(row)}\n".encode()


def store_lines(model: Model, lines: Iterable[bytes]) -> None:
    # Plain SQL, because the ORM would put the present time in place of each row's `created`.
    quote, fields = connection.ops.quote_name, columns(model)
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, fields))}) "
        f"VALUES ({', '.join(['%s'] * len(fields))})"
    )
    with connection.cursor() as cursor:
        for batch in batches(lines, len, _BATCH_BYTES):
            rows = [
                [
                    value
                    if _is_json(field)
                    else field.get_db_prep_save(field.to_python(value), cursor.db)
                    for field, value in zip(fields.values(), json.loads(line), strict=True)
                ]
                for line in batch
            ]
            cursor.executemany(statement, rows)


def _is_json(field: Any) -> bool:
    return isinstance(field, models.JSONField)


def _as_text(value: Any) -> str:
    """What the field's `to_python` reads back. A time keeps its microseconds and its zone."""
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)

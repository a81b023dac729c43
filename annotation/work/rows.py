"""Reads and writes single rows on the path of every answer.

The ORM takes several times longer to write one of these statements than the database to run it.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

from django.core.exceptions import ObjectDoesNotExist
from django.db import connection
from django.db.models import Model


def fetch[M: Model](model: type[M], *, lock: bool = False, **columns: int) -> M | None:
    """The row with these values in these columns, whatever a manager would hide."""
    sql, names = _select(model, tuple(columns))
    locking = lock and connection.features.has_select_for_no_key_update
    with connection.cursor() as cursor:
        cursor.execute(sql + " FOR NO KEY UPDATE" * locking, list(columns.values()))
        if not (found := cursor.fetchone()):
            return None
    values = list(found)
    for at, convert, column in _converters(model):
        values[at] = convert(values[at], column, connection)
    return model.from_db(connection.alias, names, values)


def get[M: Model](model: type[M], pk: int, *, lock: bool = False) -> M:
    if row := fetch(model, lock=lock, id=pk):
        return row
    raise ObjectDoesNotExist(f"There is no {model.__name__} {pk}.")


@contextmanager
def saving(row: Model) -> Iterator[None]:
    """Write the fields that were set to something else."""
    before = vars(row).copy()
    yield
    if changed := {name: value for name, value in vars(row).items() if value != before[name]}:
        fields = [field for field in row._meta.concrete_fields if field.attname in changed]
        columns = ", ".join(f'"{field.column}" = %s' for field in fields)
        values = [field.get_db_prep_save(changed[field.attname], connection) for field in fields]
        with connection.cursor() as cursor:
            sql = f"UPDATE {row._meta.db_table} SET {columns} WHERE id = %s"
            cursor.execute(sql, [*values, row.pk])


@cache
def _select(model: type[Model], where: tuple[str, ...]) -> tuple[str, list[str]]:
    fields = model._meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    condition = " AND ".join(f'"{column}" = %s' for column in where)
    sql = f"SELECT {columns} FROM {model._meta.db_table} WHERE {condition}"
    return sql, [field.attname for field in fields]


@cache
def _converters(model: type[Model]) -> list[tuple[int, Callable[..., Any], Any]]:
    columns = [field.cached_col for field in model._meta.concrete_fields]
    return [
        (at, convert, column)
        for at, column in enumerate(columns)
        for convert in (
            *connection.ops.get_db_converters(column),
            *column.get_db_converters(connection),
        )
    ]

"""Inserting many rows. `bulk_create` spends most of its time on model instances."""

import json
from collections.abc import Sequence
from itertools import batched, chain
from typing import Any

from django.db import connection, models

ROWS_AT_ONCE = 2000
"""As many as one transaction may insert without keeping annotators waiting."""
MAX_PARAMETERS = 30_000


def insert(
    model: type[models.Model], columns: Sequence[str], rows: Sequence[tuple], **shared: Any
) -> list[int]:
    """Insert rows of plain values; `shared` and the defaults fill the rest. Returns their ids.

    Columns are named as in the table (`word_id`), and JSON is given as text (see `as_json`).
    """
    blank = model(**shared)
    others = [f for f in model._meta.concrete_fields if f.column not in (*columns, "id")]
    rest = [field.get_db_prep_save(field.pre_save(blank, True), connection) for field in others]
    names = [*columns, *(str(field.column) for field in others)]
    start = "INSERT INTO {} ({}) VALUES ".format(
        model._meta.db_table, ", ".join(map(connection.ops.quote_name, names))
    )
    placeholders = f"({', '.join(['%s'] * len(names))})"
    ids: list[int] = []
    with connection.cursor() as cursor:
        for chunk in batched(rows, MAX_PARAMETERS // len(names), strict=False):
            values = list(chain.from_iterable((*row, *rest) for row in chunk))
            cursor.execute(f"{start}{', '.join([placeholders] * len(chunk))} RETURNING id", values)
            ids += sorted(pk for (pk,) in cursor.fetchall())
    return ids


def as_json(value: dict[str, str]) -> str:
    return json.dumps(value, ensure_ascii=False) if value else "{}"

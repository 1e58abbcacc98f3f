"""Runs plain SQL on either database, for the statements where the ORM is too slow or cannot say what is needed."""

import json
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, NamedTuple
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections

POSTGRESQL = connections[DEFAULT_DB_ALIAS].vendor == "postgresql"
CALLER = "(SELECT id FROM caller)"  # in a `Query`, the account that it is run for

Row = Sequence[Any]


class Query(NamedTuple):
    """A SELECT of at most one row, which can share a statement with the look-up of a request's token."""

    sql: str
    params: Sequence[object] = ()

    def row_for(self, account: UUID | None) -> Row | None:
        """Run it alone."""
        caller = f"WITH caller AS (SELECT {'%s::uuid' if POSTGRESQL else '%s'} AS id)"
        return one_row(f"{caller} {self.sql}", [account, *self.params])


def one_row(sql: str, params: Sequence[object]) -> tuple[Any, ...] | None:
    """Run a statement and return its first row, if it has any."""
    return next(iter(all_rows(sql, params)), None)


def all_rows(sql: str, params: Sequence[object]) -> list[tuple[Any, ...]]:
    """Run a statement and return its rows. It uses the ORM's connection, and so joins any open transaction."""
    database: Any = connections[DEFAULT_DB_ALIAS]
    if POSTGRESQL:
        wrapper = database.prepared_cursor(sql)
        wrapper.execute(sql, params)
        return [] if wrapper.cursor.rownumber is None else wrapper.cursor.fetchall()
    with database.cursor() as cursor:
        cursor.execute(sql, [_for_sqlite(param) for param in params])
        return cursor.fetchall() if cursor.description else []


def in_list(column: str, type: str) -> str:
    """Return the condition that a column's value is in a list, which `as_list` makes into one parameter.

    PostgreSQL gets an array. For a plain subquery it would expect 100 rows, and might read the whole table.
    """
    if POSTGRESQL:
        return f"{column} = ANY(ARRAY(SELECT json_array_elements_text(%s::json)::{type}))"
    return f"{column} IN (SELECT value FROM json_each(%s))"


def as_list(ids: Iterable[UUID | int]) -> str:
    """Return the parameter for an `in_list` condition. A UUID has no dashes, since SQLite stores it so."""
    return json.dumps([id.hex if isinstance(id, UUID) else id for id in ids])


def _for_sqlite(param: object) -> Any:
    if isinstance(param, UUID):
        return param.hex
    return str(param.astimezone(UTC).replace(tzinfo=None)) if isinstance(param, datetime) else param


def as_uuid(value: UUID | str) -> UUID:
    return value if isinstance(value, UUID) else UUID(value)


def as_time(value: datetime) -> datetime:
    return value if value.tzinfo else value.replace(tzinfo=UTC)

"""Filling a PostgreSQL database quickly with copies of real rows."""

from typing import Any

import psycopg

Database = psycopg.Connection[Any]

_COLUMNS = """
    SELECT attname FROM pg_attribute
    WHERE attrelid = %s::regclass AND attnum > 0 AND NOT attisdropped AND attidentity = ''
"""


def connect_to_copy(url: str) -> Database:
    """Return a connection for `copy_rows`, on which foreign keys are not checked."""
    database = psycopg.connect(url, autocommit=True, cursor_factory=psycopg.ClientCursor)
    database.execute("SET session_replication_role = replica")
    # The planner sees a small table, but it grows during the copying, so each scan of it would take longer.
    database.execute("SET enable_seqscan = off; SET jit = off")
    return database


def copy_rows(database: Database, table: str, *, each: str, where: str, **changed: str) -> None:
    """For each row `c` of the table or subquery `each`, copy the rows `t` of `table` that match `where`.

    `changed` has SQL for the columns that differ. All others are copied, also those that a later release adds.
    """
    columns = [name for (name,) in database.execute(_COLUMNS, [table])]
    assert changed.keys() <= set(columns), changed
    values = ", ".join(changed.get(column, f"t.{column}") for column in columns)
    # OFFSET 0 keeps the subquery apart, so that rows are written in the order of `each`.
    originals = f"LATERAL (SELECT * FROM {table} t WHERE {where} OFFSET 0) t"
    database.execute(f"INSERT INTO {table} ({', '.join(columns)}) SELECT {values} FROM {each} c, {originals}")

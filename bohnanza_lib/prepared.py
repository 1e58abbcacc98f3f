"""Prepared statements, sent straight through libpq, because psycopg's cursors take a quarter of a move's time."""

from collections.abc import Sequence
from itertools import count
from typing import Any
from weakref import WeakKeyDictionary

import psycopg
from psycopg.adapt import PyFormat, Transformer
from psycopg.pq import ExecStatus, Format
from psycopg.pq.abc import PGresult

_names = count()
_TEXT, _BINARY = PyFormat.TEXT, PyFormat.BINARY  # looking up an enum's member for each parameter is slow


class Prepared:
    """A statement prepared on one connection, to run outside a transaction. PostgreSQL infers the parameter types."""

    def __init__(self, connection: psycopg.Connection[Any], sql: str) -> None:
        self.libpq, self.adapters = connection.pgconn, Transformer()
        self.name = b"lean_%d" % next(_names)
        numbered = sql % tuple(f"${number + 1}" for number in range(sql.count("%s")))
        self._checked(self.libpq.prepare(self.name, numbered.encode()))

    def all_rows(self, params: Sequence[object]) -> list[tuple[Any, ...]]:
        formats = [_BINARY if isinstance(param, bytes) else _TEXT for param in params]
        values = self.adapters.dump_sequence(params, formats)
        result = self.libpq.exec_prepared(self.name, values, self.adapters.formats, Format.BINARY)  # type: ignore[arg-type]
        self.adapters.set_pgresult(self._checked(result))
        return self.adapters.load_rows(0, result.ntuples, tuple)

    def _checked(self, result: PGresult) -> PGresult:
        if result.status != ExecStatus.FATAL_ERROR:
            return result
        error = psycopg.errors.error_from_result(result)
        raise error if error.sqlstate else psycopg.OperationalError(str(error))  # no code: the connection was lost


_prepared: WeakKeyDictionary[psycopg.Connection[Any], dict[str, Prepared]] = WeakKeyDictionary()


def prepared(connection: psycopg.Connection[Any], sql: str) -> Prepared:
    """Return the prepared form of a statement, preparing it the first time that this connection needs it."""
    statements = _prepared.setdefault(connection, {})
    if sql not in statements:
        statements[sql] = Prepared(connection, sql)
    return statements[sql]

from collections.abc import Iterator
from contextlib import closing, contextmanager
from sqlite3 import connect
from typing import Any

from django.conf import settings
from django.core.management.commands import migrate
from django.db import connection

from api_schema.sql import POSTGRESQL

_LOCK = 0xB0_4A_A2  # any number, as long as every server uses the same


class Command(migrate.Command):
    """Django's own, but safe when two servers start at once."""

    def handle(self, *args: Any, **options: Any) -> None:
        with _postgresql_lock() if POSTGRESQL else _sqlite_lock():
            super().handle(*args, **options)


@contextmanager
def _postgresql_lock() -> Iterator[None]:
    connection.cursor().execute("SELECT pg_advisory_lock(%s)", [_LOCK])
    yield  # if this raises, the lock goes with the process's connection
    connection.cursor().execute("SELECT pg_advisory_unlock(%s)", [_LOCK])


@contextmanager
def _sqlite_lock() -> Iterator[None]:
    with closing(connect(settings.DATA_DIR / "migrations.lock", timeout=3600)) as lock:
        lock.execute("BEGIN EXCLUSIVE")
        connection.cursor().execute("PRAGMA journal_mode = WAL")
        yield

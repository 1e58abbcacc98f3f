"""Reading a backup: build the tables that it was taken from, fill them, and then migrate them as an upgrade would."""

from collections.abc import Callable
from itertools import islice
from typing import IO, Any

from django.conf import settings
from django.core.management import call_command
from django.core.management.color import no_style
from django.core.management.commands import migrate
from django.db import InternalError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Field, Model

from bohnanza.backups import archive, schema, secret_key
from bohnanza.migration_lock import migration_lock
from bohnanza_lib.sql import POSTGRESQL, one_row
from games.store import feed_cursor

_ACCOUNTS = "accounts_account"
_SPELLED_AS_TEXT = {"BinaryField", "DateField", "DateTimeField", "DecimalField", "DurationField", "UUIDField"}


def restore(file: IO[bytes], *, replace: bool) -> archive.Heading:
    """Replace the database and the generated secret key with the backup's, in one transaction."""
    heading, loader = archive.checked(file), MigrationLoader(None)
    if later := schema.unknown(loader, heading.migrations):
        raise archive.Unusable(f"This backup is from a later release ({later[0]}). Upgrade first.")
    models = schema.models_after(loader, heading.migrations)
    # SQLite changes its schema only with foreign keys off, and cannot turn them off in a transaction.
    with migration_lock(), connection.constraint_checks_disabled(), transaction.atomic():
        tables = _our_tables(loader)
        if not replace and _has_accounts(tables):
            raise archive.Unusable("This database has accounts. Add --replace to lose them, and all their games.")
        _drop_tables(tables)
        _create_tables(heading.migrations)
        if POSTGRESQL:  # a migration that adds a foreign key leaves it immediate, but its table may be filled first
            connection.cursor().execute("SET CONSTRAINTS ALL DEFERRED")
        for table, rows in archive.tables(file):
            _fill(models[table.name], table.columns, rows)
        connection.check_constraints()
        for statement in connection.ops.sequence_reset_sql(no_style(), list(models.values())):
            connection.cursor().execute(statement)
        _upgrade()
        if heading.secret_key and not settings.GIVEN_SECRET_KEY:
            secret_key.set_aside(heading.secret_key)
    secret_key.settle()
    return heading


def _upgrade() -> None:
    """Migrate the restored tables to this release, and make them ready to be served."""
    if POSTGRESQL:  # it alters no table whose checks are still pending, as those of a migration's rows would be
        connection.cursor().execute("SET CONSTRAINTS ALL IMMEDIATE")
    call_command(migrate.Command(), interactive=False, verbosity=0)  # Django's own, since the lock is already held
    feed_cursor.reset()
    if POSTGRESQL:
        connection.cursor().execute("ANALYZE")


def _our_tables(loader: MigrationLoader) -> set[str]:
    """Return the database's tables, or raise if any of them was not made by some release of this project."""
    present, ours = set(connection.introspection.table_names()), set()
    applied = [each for each in MigrationRecorder(connection).applied_migrations() if each in loader.graph.nodes]
    models = schema.models_after(loader, applied)
    with connection.cursor() as cursor:
        # Another project may have apps and migrations of the same names, but not our accounts' columns.
        if _ACCOUNTS in models and _ACCOUNTS in present:
            columns = {column.name for column in connection.introspection.get_table_description(cursor, _ACCOUNTS)}
            if columns >= schema.stored_fields(models[_ACCOUNTS]).keys():
                # The content types also name the tables of a later release, which a host may be going back from.
                cursor.execute("SELECT app_label, model FROM django_content_type")
                named = [f"{app}_{model}" for app, model in cursor.fetchall() if app in loader.migrated_apps]
                ours = {"django_migrations", *models, *named}
    if foreign := sorted(present - ours):
        names = ", ".join(foreign[:5])
        raise archive.Unusable(f"This database has tables that are not Bohnanza's ({names}). Restore into a new one.")
    return present


def _has_accounts(tables: set[str]) -> bool:
    return _ACCOUNTS in tables and bool(one_row(f"SELECT 1 FROM {_ACCOUNTS} LIMIT 1", []))


def _drop_tables(tables: set[str]) -> None:
    """Drop the tables without CASCADE, which would take along a host's own views and foreign keys."""
    names = [connection.ops.quote_name(table) for table in tables]
    try:
        # PostgreSQL drops tables that refer to each other only in one statement. SQLite takes one table at a time.
        for group in [", ".join(names)] if POSTGRESQL and names else names:
            connection.cursor().execute(f"DROP TABLE {group}")
    except InternalError as error:
        dependent = str(error).partition("DETAIL:")[2].strip().partition("\n")[0]
        raise archive.Unusable(f"Something that is not Bohnanza's uses its tables: {dependent}.") from None


def _create_tables(migrations: list[schema.Migration]) -> None:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    executor.migrate(None, [step for step in everything if (step[0].app_label, step[0].name) in migrations])


def _fill(model: type[Model], columns: list[str], rows: archive.Rows) -> None:
    quote, fields = connection.ops.quote_name, schema.stored_fields(model)
    readers = [_reader(fields[column]) for column in columns]
    prepared: Any = (
        [None if value is None else read(value) for read, value in zip(readers, row, strict=True)] for row in rows
    )
    table, names = quote(model._meta.db_table), ", ".join(map(quote, columns))
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.execute(f"DELETE FROM {table}")  # a migration may have inserted rows
        if not POSTGRESQL:
            insert = f"INSERT INTO {table} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
            while some := list(islice(prepared, 1000)):  # Django keeps all the rows of one call in memory
                cursor.executemany(insert, some)
            return
        with cursor.copy(f"COPY {table} ({names}) FROM STDIN") as copy:
            for row in prepared:
                copy.write_row(row)


def _reader(field: "Field[Any, Any]") -> Callable[[Any], Any]:
    """Return a function that converts a field's JSON value to what this database stores."""
    database = transaction.get_connection()
    while field.is_relation:
        field = field.target_field  # type: ignore[attr-defined]
    if field.get_internal_type() in _SPELLED_AS_TEXT:
        return lambda value: field.get_db_prep_save(field.to_python(value), database)
    return lambda value: field.get_db_prep_save(value, database)

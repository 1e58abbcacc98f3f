import os
import shutil
import threading
from contextlib import ExitStack

import pytest
from django.conf import settings

from tests.harness.client import Client, InProcess
from tests.harness.database import delete_all_rows
from tests.harness.programs import need
from tests.harness.server import Server, bohnanza, environment
from tests.harness.services import Redis, Smtp

QUICK = {"BOHNANZA_RATE_LIMITS": "off", "DJANGO_SETTINGS_MODULE": "tests.harness.server_settings"}


@pytest.fixture
def transactional_db(django_db_setup, django_db_blocker):
    """A database in which writes are really committed, and whose rows are deleted after the test."""
    with django_db_blocker.unblock():
        yield
        delete_all_rows()


@pytest.fixture
def api(transactional_db):
    """A client with no token, for the API in this process. Writes are really committed; no worker runs."""
    return Client(InProcess())


@pytest.fixture(scope="session")
def postgres():
    need("initdb", "postgresql")
    return settings.POSTGRES


@pytest.fixture(scope="session")
def migrated_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("migrated")
    assert bohnanza("migrate", env=environment(folder)).returncode == 0
    return folder


@pytest.fixture(scope="session")
def migrated_postgres(postgres, migrated_data):
    """The name of a database to copy."""
    url = postgres.new_database()
    assert bohnanza("migrate", env=environment(migrated_data, DATABASE_URL=url)).returncode == 0
    return url.rpartition("/")[2]


@pytest.fixture
def database_url(postgres, migrated_postgres):
    """The address of a new, migrated PostgreSQL database."""
    return postgres.new_database(migrated_postgres)


@pytest.fixture
def redis():
    with Redis() as service:
        yield service


@pytest.fixture
def smtp():
    with Smtp() as service:
        yield service


@pytest.fixture(params=["sqlite", "postgresql"])
def parts(request):
    """The variables for each way to run: SQLite with the embedded broker, and PostgreSQL with Redis."""
    if request.param == "sqlite":
        return {}
    return {"DATABASE_URL": request.getfixturevalue("database_url"), "REDIS_URL": request.getfixturevalue("redis").url}


@pytest.fixture(params=["sqlite", "postgresql"])
def empty_database(request):
    """The variables for a database of each kind that was never migrated."""
    return {} if request.param == "sqlite" else {"DATABASE_URL": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def serve(tmp_path, migrated_data):
    """`serve(*arguments, **variables)` starts a real server, with one API process and by default no rate limits.

    The servers of one test share a data folder. It begins as a copy of a migrated one, which saves seconds.
    """
    copying = threading.Lock()  # a test may start several at once
    with ExitStack() as servers:

        def start(*arguments, **variables):
            with copying:
                if not (variables.get("DATABASE_URL") or (tmp_path / "data").exists()):
                    (tmp_path / "data").mkdir(0o700)
                    shutil.copy2(migrated_data / "bohnanza.sqlite3", tmp_path / "data")
            env = environment(tmp_path / "data", **QUICK | variables)
            server = servers.enter_context(Server("--workers", 1, *arguments, env=env))
            servers.callback(lambda: print(server.log))
            return server

        yield start


@pytest.fixture(scope="session")
def server(tmp_path_factory, migrated_data):
    """One real server on SQLite, with no rate limits, for the tests that only use it."""
    shutil.copy2(migrated_data / "bohnanza.sqlite3", folder := tmp_path_factory.mktemp("data"))
    with Server(env=environment(folder, **QUICK)) as shared:
        yield shared


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Nothing may be skipped here. {report.longrepr[2]}"
    return report

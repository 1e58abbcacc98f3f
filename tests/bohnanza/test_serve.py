"""Starting and stopping."""

import json
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import psycopg
import pytest

from tests.harness.programs import eventually, free_port, is_listening
from tests.harness.server import bohnanza, environment
from tests.harness.tables import a_table, plain_move


def complaint(folder, *arguments, **variables):
    result = bohnanza(*arguments, env=environment(folder, **variables))
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1), result
    assert result.stderr.startswith("bohnanza: ")
    return result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "mysql://beans:hunter2@127.0.0.1/beans"),
        ("DATABASE_URL", "postgresql://beans:hunter2@127.0.0.1:port/beans"),
        ("DATABASE_URL", "postgresql://beans:hunter2@127.0.0.1"),
        ("REDIS_URL", "127.0.0.1"),
        ("BOHNANZA_PUBLIC_URL", "beans.example"),
        ("BOHNANZA_PUBLIC_URL", "https://"),
        ("BOHNANZA_RATE_LIMITS", "maybe"),
        ("BOHNANZA_NOTICE_DELAY", "-1"),
        ("BOHNANZA_SECRET_KEY", "hunter2"),
        ("BOHNANZA_METRICS_TOKEN", "hunter2"),
        ("BOHNANZA_LOG_LEVEL", "loud"),
        ("BOHNANZA_DATA_DIR", __file__),
    ],
)
def test_a_bad_setting_is_named_in_one_line(tmp_path, name, value):
    line = complaint(tmp_path, "serve", "--port", free_port(), **{name: value})
    assert name in line
    assert "hunter2" not in line


def test_a_port_in_use_is_named_in_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0), reuse_port=True) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}: Address already in use" in complaint(tmp_path, "serve", "--port", port)


def test_an_unreachable_database_is_named_in_one_line(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        url = f"postgresql://beans:hunter2@127.0.0.1:{closed.getsockname()[1]}/beans"
        line = complaint(tmp_path, "serve", "--port", free_port(), DATABASE_URL=url)
    assert "DATABASE_URL" in line
    assert "Connection refused" in line
    assert "hunter2" not in line


def test_a_damaged_database_is_named_in_one_line(tmp_path):
    (tmp_path / "bohnanza.sqlite3").write_text("beans " * 1000)
    assert "not a database" in complaint(tmp_path, "serve", "--port", free_port())


@pytest.mark.parametrize("command", ["worker", "beat"])
def test_background_work_apart_needs_redis(tmp_path, command):
    assert "REDIS_URL" in complaint(tmp_path, command)


def test_the_deploy_check_is_clean(tmp_path):
    env = environment(tmp_path, BOHNANZA_PUBLIC_URL="https://beans.example")
    result = bohnanza("check", "--deploy", "--fail-level=WARNING", env=env)
    assert result.returncode == 0, result.stderr


def test_migrations_that_start_at_once_take_turns(tmp_path, parts):
    env = environment(tmp_path / "new", **parts)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: bohnanza("migrate", env=env), range(3)))
    assert [result.returncode for result in results] == [0, 0, 0], results
    assert sorted("Applying" in result.stdout for result in results) == [False, False, True]


def test_sigterm_finishes_a_move_that_is_under_way(serve, postgres):
    url = postgres.new_database()
    server = serve(DATABASE_URL=url)
    game, (ada, *_) = a_table(server.api)
    move, children = plain_move(ada.look(game)), psutil.Process(server.process.pid).children(recursive=True)
    with ThreadPoolExecutor() as pool, psycopg.connect(url) as rival:
        rival.execute("SELECT 1 FROM games_game FOR UPDATE")
        answer = pool.submit(ada.post, f"/games/{game}/actions", move)
        eventually(lambda: rival.execute("SELECT 1 FROM pg_locks WHERE NOT granted").fetchone())
        server.process.terminate()
        time.sleep(1)
        rival.rollback()
        assert answer.result(20)["events"][0]["type"] == "planted"
    assert server.process.wait(30) == 0
    assert not [child for child in children if child.is_running()]
    assert [json.loads(line) for line in server.log.splitlines()[1:]] == []


def test_a_child_that_dies_is_replaced_and_none_outlives_serve(serve):
    server = serve()
    supervisor = psutil.Process(server.process.pid)
    first = eventually(lambda: len(children := supervisor.children()) == 2 and children)
    for child in first:
        child.kill()
    second = eventually(lambda: len(children := set(supervisor.children()) - set(first)) == 2 and children)
    eventually(lambda: is_listening(server.port))
    assert server.api.get("/rules").status == 200

    supervisor.kill()

    def is_gone(child):
        try:
            return child.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    eventually(lambda: all(map(is_gone, second)))

"""What a host gets: the project installed in an empty environment outside the checkout, with only what it declares."""

import re
import shlex
import shutil
import subprocess
import sys
from contextlib import ExitStack

import pytest
from uv import find_uv_bin

from tests.harness.programs import ROOT, eventually
from tests.harness.server import Process, Server, environment
from tests.harness.tables import a_table, flip, play_out

EXTRAS = [f"--extra={name}" for name in ("anymail", "firebase", "pettingzoo", "webpush")]
LOAD_EVERYTHING = """
import importlib, pkgutil, sys
for package in ("accounts", "api_schema", "bohnanza", "bohnanza_lib", "games"):
    path = importlib.import_module(package).__path__
    assert path[0].startswith(sys.prefix), path
    for module in pkgutil.walk_packages(path, package + "."):
        if not module.name.startswith(("games.offline.aec", "games.offline.learning")):  # no server needs them
            importlib.import_module(module.name)
from django.core.mail import get_connection
from firebase_admin.messaging import Message
print(type(get_connection()).__module__, Message(fid="phone").fid)
"""

pytestmark = pytest.mark.thorough


def run(*command, **options):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=600, **options)
    assert result.returncode == 0, result.stderr
    return result.stdout


def install(folder, *arguments):
    """Returns the `bohnanza` command of a new environment."""
    run(find_uv_bin(), "venv", "--python", sys.executable, folder / "venv", cwd=folder)
    run(find_uv_bin(), "pip", "install", "--python", folder / "venv", *arguments, cwd=folder)
    return [folder / "venv/bin/bohnanza"]


def host_environment(folder, **variables):
    """Without PYTHONDONTWRITEBYTECODE, only the first process has to compile the modules."""
    env = environment(folder / "data", **variables)
    return {name: value for name, value in env.items() if not name.startswith("PYTHON")}


def assert_extras_load(command, folder):
    env = host_environment(folder, EMAIL_URL="anymail://mailgun?api_key=key")
    said = run(*command, "shell", "--no-imports", "-c", LOAD_EVERYTHING, env=env, cwd=folder)
    assert said.split() == ["anymail.backends.mailgun", "phone"]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    run(sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}", cwd=ROOT)
    return next(folder.glob("*.whl"))


@pytest.fixture
def play(tmp_path, postgres, redis, smtp):
    """Runs `serve`, `worker` and `beat` from an installed command, and plays a whole game on them."""

    def play_with(command):
        parts = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, "EMAIL_URL": smtp.url}
        env = host_environment(tmp_path, **parts, BOHNANZA_VERIFY_EMAIL="off", BOHNANZA_NOTICE_DELAY=0)
        with ExitStack() as stack:
            server = stack.enter_context(Server("--no-background", "--workers=1", env=env, command=command))
            processes = [
                server,
                *(stack.enter_context(Process(n, env=env, command=command)) for n in ("worker", "beat")),
            ]
            stack.callback(lambda: print(*(process.log for process in processes)))
            game, players = a_table(server.api, account={"email": "ada@beans.example"})
            ada = players[0]

            def has_expired():
                events = ada.get(f"/games/{game}/events")["events"]
                return any(event.get("reason") == "expired" and event["by"] == "clock" for event in events)

            eventually(lambda: any("Your move" in mail["Subject"] for mail in smtp.mails), 90)
            flip(game, ada)
            assert ada.act(game, "offer", want=["blue"], expires_in=1).status == 200
            eventually(has_expired, 60, every=0.2)
            assert play_out(game, players)["status"] == "finished"
            for path in ("/", "/docs", "/api/v1/openapi.json", "/static/admin/css/base.css"):
                assert server.api.transport("GET", path, None, {}).status < 400, path
            for process in processes:
                process.process.terminate()
            assert [process.process.wait(30) for process in processes] == [0, 0, 0]
            assert [process.log for process in processes if '"level": "error"' in process.log] == []

    return play_with


def test_the_wheel_plays_a_whole_game(tmp_path, wheel, play):
    play(install(tmp_path, "--constraint", ROOT / "constraints.txt", wheel))


def test_the_lowest_declared_versions_play_a_whole_game(tmp_path, wheel, play):
    command = install(tmp_path, "--resolution=lowest-direct", "-r", ROOT / "pyproject.toml", *EXTRAS, wheel)
    assert_extras_load(command, tmp_path)
    check = "from games.offline.aec import env; from pettingzoo.test import api_test; api_test(env(2), 20)"
    run(*command, "shell", "--no-imports", "-c", check, env=host_environment(tmp_path), cwd=tmp_path)
    play(command)


def test_the_dockerfiles_install_line_gives_every_extra(tmp_path):
    source = tmp_path / "source"
    source.mkdir()
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.M):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, source / name)
    (line,) = re.findall(r"pip install --no-cache-dir (.+) \\", (ROOT / "Dockerfile").read_text())
    assert_extras_load(install(tmp_path, *shlex.split(line.replace("/source", str(source)))), tmp_path)

import gzip
import subprocess
import sys

import msgspec
import pytest

from games.engine.events import AnyEvent
from games.engine.evolve import replay
from games.offline import Game
from games.projections.table import table
from tests.harness.contract import document
from tests.harness.server import environment
from tests.promises import losses, surface
from tests.promises.freeze import RELEASES, VARIABLES, read


@pytest.fixture(params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param


def test_the_api_has_lost_nothing(release):
    assert list(losses.from_openapi(read(release / "openapi.json.gz"), document())) == []


def test_no_command_flag_or_variable_is_gone(release):
    assert set((release / "names.txt").read_text().splitlines()) - set(surface.names()) == set()


def test_its_logs_replay_to_the_same_tables(release):
    for log in read(release / "logs.json.gz"):
        assert list(losses.from_data(log["replayed"], surface.replayed(log["stored"]))) == []


def test_it_has_a_log_of_every_kind_of_event_that_it_knew(release):
    kinds = {event["type"] for log in read(release / "logs.json.gz") for event in log["stored"]}
    described = read(release / "openapi.json.gz")["components"]["schemas"]["Event"]
    assert kinds == set(described["properties"]["type"]["x-values"])


def test_its_exports_replay_to_their_own_tables(release):
    for export in map(read, release.glob("*export.json.gz")):
        state = replay(msgspec.convert(export["events"], list[AnyEvent], str_keys=True))
        replayed = msgspec.json.decode(msgspec.json.encode(table(state)))
        assert list(losses.from_data(export["game"]["table"], replayed)) == []
        assert Game.from_export(export).coins == [seat["coins"] for seat in replayed["seats"]]


@pytest.mark.parametrize("kept_as", ["its SQLite file", "a backup, restored to PostgreSQL"])
def test_its_club_opens_whole_and_plays_on(release, kept_as, tmp_path, request):
    variables = environment(tmp_path, **VARIABLES)
    if kept_as == "its SQLite file":
        (tmp_path / "bohnanza.sqlite3").write_bytes(gzip.decompress((release / "bohnanza.sqlite3.gz").read_bytes()))
    else:
        variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
    command = [sys.executable, "-m", "tests.promises.reopen", release]
    reopened = subprocess.run(command, env=variables, capture_output=True, text=True, timeout=300)
    assert reopened.returncode == 0, reopened.stderr

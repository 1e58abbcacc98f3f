import gzip

import msgspec
import pytest

from games.engine.events import AnyEvent
from games.engine.evolve import replay
from games.projections.table import table
from tests.harness.client import PASSWORD, Client
from tests.harness.contract import document
from tests.harness.server import bohnanza, environment
from tests.promises import losses, surface
from tests.promises.freeze import RELEASES, read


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


def test_the_first_release_has_a_log_of_every_kind_of_event_that_it_knew():
    first = RELEASES / "1.0.0"
    kinds = {event["type"] for log in read(first / "logs.json.gz") for event in log["stored"]}
    assert kinds == set(
        read(first / "openapi.json.gz")["components"]["schemas"]["Event"]["properties"]["type"]["x-values"]
    )


def test_its_export_replays_to_its_own_table(release):
    export = read(release / "export.json.gz")
    state = replay(msgspec.convert(export["events"], list[AnyEvent], str_keys=True))
    assert list(losses.from_data(export["game"]["table"], msgspec.json.decode(msgspec.json.encode(table(state))))) == []


@pytest.mark.parametrize("kept_as", ["its SQLite file", "a backup, restored to PostgreSQL"])
def test_its_club_opens_whole_and_plays_on(release, kept_as, serve, redis, tmp_path, request):
    variables, data = {"REDIS_URL": redis.url, **surface.VARIABLES}, tmp_path / "data"
    data.mkdir()
    if kept_as == "its SQLite file":
        (data / "bohnanza.sqlite3").write_bytes(gzip.decompress((release / "bohnanza.sqlite3.gz").read_bytes()))
    else:
        variables["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        restored = bohnanza("restore", release / "backup.jsonl.gz", env=environment(data, **variables))
        assert (restored.returncode, restored.stderr) == (0, "")

    server, club = serve("--no-background", **variables), read(release / "club.json.gz")

    members = [Client(server.api.transport, token) for token in club["answers"]]
    for member in members:
        assert list(losses.from_data(club["answers"][member.token], surface.answers(member, club["games"]))) == []
    assert server.api.post("/tokens", {"username": "ada", "password": PASSWORD}).status == 201
    playing = club["games"]["playing"]
    assert members[0].act(playing, "offer", want=["blue"], key="an offer").headers["Idempotent-Replayed"]
    assert members[0].act(playing, "end_trading").status == 200
    assert bohnanza("verify", env=server.env).returncode == 0

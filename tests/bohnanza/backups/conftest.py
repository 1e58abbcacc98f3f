import pytest

from tests.harness.club import a_club
from tests.harness.server import Server, bohnanza, environment


@pytest.fixture(scope="package")
def club(tmp_path_factory):
    """A server on SQLite that has stopped, with its finished game packed, its backup and what it last said."""

    class Club:
        folder = tmp_path_factory.mktemp("club")
        env, backup = environment(folder, BOHNANZA_RATE_LIMITS="off"), folder / "club.jsonl.gz"
        with Server(env=env) as server:
            members, games = a_club(server.api)
            cursor = members[0].get("/me/changes")["cursor"]
            view = members[0].look(games["playing"]).json
            export = members[0].get(f"/games/{games['finished']}/export")["events"]
        assert bohnanza("compact", "--days", 0, env=env).stdout == "Games packed: 1.\n"
        result = bohnanza("backup", backup, env=env)

    assert Club.result.returncode == 0, Club.result
    return Club

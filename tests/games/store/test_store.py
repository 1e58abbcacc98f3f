from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.db import DatabaseError, connection

from games.models.game import Game, StoredEvent
from tests.harness.tables import a_table, flip


def verify(*arguments):
    out = StringIO()
    call_command("verify", *arguments, stdout=out)
    return out.getvalue()


@pytest.mark.parametrize("sql", ["UPDATE games_event SET body = '{}'", "DELETE FROM games_event"])
def test_the_database_refuses_to_change_an_event(api, sql):
    a_table(api)
    with pytest.raises(DatabaseError, match="An event cannot be changed"):
        connection.cursor().execute(sql)
    assert StoredEvent.objects.count() == 5


def test_only_sqlite_has_an_index_of_stamps(db):
    indexes = connection.introspection.get_constraints(connection.cursor(), "games_game")
    assert ("game_stamp" in indexes) == (connection.vendor == "sqlite")


def test_a_snapshot_of_another_format_is_rebuilt_as_it_is_read(api):
    game, (ada, *_) = a_table(api)
    view = flip(game, ada)
    Game.objects.update(snapshot=b"from long ago", snapshot_format=0)
    assert ada.look(game).json == view
    assert verify() == "1 games replay to their snapshots.\n"


@pytest.mark.parametrize("damage", ["old", "garbled"])
def test_verify_finds_and_repairs_a_wrong_snapshot(api, damage):
    game, (ada, *_) = a_table(api)
    ada.post("/games", {"seats": 3})
    old = Game.objects.get(id=game).snapshot
    view = flip(game, ada)
    Game.objects.filter(id=game).update(snapshot=old if damage == "old" else b"\xc1")

    with pytest.raises(CommandError, match="1 of 2 games are not sound"):
        verify()
    assert f"{game}: its snapshot differs from its replay (repaired)" in verify("--repair")

    assert verify() == "2 games replay to their snapshots.\n"
    assert ada.look(game).json == view

"""One damaged game fails alone."""

from datetime import timedelta
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from accounts.models.account import Account
from bohnanza import wsgi  # noqa: F401 (it sets up logging, which must come before `caplog` does)
from bohnanza_lib.times import now
from games.models.game import Game, StoredEvent
from games.tasks.accounts import finish_erasures, update_games
from tests.harness.client import PASSWORD
from tests.harness.tables import a_table, flip, seat

DAMAGE = {
    "lobby": {"lobby": '{"id":'},
    "empty lobby": {"lobby": ""},
    "proxies": {"proxies": '{"orders":7}'},
    "log": {"snapshot": b"\xc1"},
}


def damage(game, part):
    Game.objects.filter(id=game).update(**DAMAGE[part])
    if part == "log":  # an event cannot be changed, but a bad one can be added
        StoredEvent.objects.create(game_id=game, seq=1000, body="{")


def ids(games):
    return [game["id"] for game in games]


def counted(settings):
    settings.METRICS_TOKEN = "metrics"
    lines = Client().get("/metrics", headers={"Authorization": "Bearer metrics"}).text.splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith("bohnanza_damaged_game_reads_total"))


@pytest.mark.parametrize(
    "cut", [lambda snapshot: snapshot[:40], lambda _: b"", lambda _: None], ids=["short", "empty", "null"]
)
def test_an_unreadable_snapshot_is_rebuilt_and_the_next_move_stores_it(api, caplog, cut):
    game, (ada, *_) = a_table(api, visibility="public")
    view = flip(game, ada)
    Game.objects.update(snapshot=cut(bytes(Game.objects.get().snapshot)))
    assert (ada.look(game).json, ids(api.get("/games")["results"])) == (view, [game])
    assert game in caplog.text
    with pytest.raises(CommandError, match="1 of 1 games"):
        call_command("verify", stdout=StringIO())
    assert ada.act(game, "end_trading").status == 200
    call_command("verify", stdout=StringIO())


def test_a_game_with_unreadable_orders_is_still_shown_and_takes_no_move(api):
    game, (ada, *_) = a_table(api)
    view = ada.look(game).json
    damage(game, "proxies")
    assert (ada.look(game).json, ids(ada.get("/me/changes")["games"])) == (view, [game])
    assert ada.act(game, "flip").refusal == ada.get(f"/games/{game}/orders").refusal == (409, "game_damaged")
    with pytest.raises(CommandError, match="1 of 1 games"):
        call_command("verify", "--repair", stdout=(out := StringIO()))
    assert f"{game}: its proxies cannot be read" in out.getvalue()


@pytest.mark.parametrize("part", ["lobby", "empty lobby", "log"])
def test_a_game_that_cannot_be_rebuilt_fails_alone(api, caplog, settings, part):
    oldest, players = a_table(api, visibility="public")
    sound, broken = (seat(players, visibility="public") for _ in range(2))
    ada, before = players[0], counted(settings)
    damage(broken, part)

    assert ada.look(broken).refusal == ada.act(broken, "flip").refusal == (409, "game_damaged")
    assert broken in caplog.text
    assert counted(settings) > before
    first = api.get("/games", limit=1)
    assert ids(first["results"] + api.get(first["next"])["results"]) == [sound, oldest]
    assert ids(ada.get("/me/changes")["games"]) == [oldest, sound]
    assert [game["status"] for game in ada.get("/me/export")["games"]] == ["playing", "playing", "damaged"]
    assert ada.patch("/me", {"away_until": (now() + timedelta(days=90)).isoformat()}).status == 200
    assert all(ada.look(game)["table"]["seats"][0]["away"] for game in (oldest, sound))

    host = Client()
    host.force_login(Account.objects.create_superuser("host", PASSWORD))
    assert sound in host.get("/admin/games/game/").text
    assert "This game is damaged" in host.get(f"/admin/games/game/{broken}/change/").text
    with pytest.raises(CommandError, match="1 of 3 games"):
        call_command("verify", "--repair", stdout=(out := StringIO()))
    assert f"{broken}: its {part.split()[-1]} cannot be read" in out.getvalue()


def test_verify_finds_a_damaged_event_behind_a_sound_snapshot(api):
    game, (ada, *_) = a_table(api)
    view = flip(game, ada)
    StoredEvent.objects.create(game_id=game, seq=view["version"] + 1, body="{")
    assert ada.look(game).json == view
    with pytest.raises(CommandError, match="1 of 1 games"):
        call_command("verify", stdout=StringIO())


def test_an_erasure_goes_on_and_returns_to_the_damaged_game_once_it_is_repaired(api, time_machine):
    broken, players = a_table(api)
    sound, (leaver, other, _) = seat(players), players
    repaired = Game.objects.get(id=broken).proxies
    damage(broken, "proxies")
    assert leaver.post("/me/delete", {"password": PASSWORD}).status == 204
    assert other.look(sound)["players"][0]["name"] == "[deleted]"
    for _ in range(2):
        time_machine.move_to(timezone.now() + timedelta(hours=1))
        finish_erasures()
        update_games()
        Game.objects.filter(id=broken).update(proxies=repaired)
    assert other.look(broken)["players"][0]["name"] == "[deleted]"

"""The reasons for what orders did are stored beside the events, and not in the game's row."""

import json
from uuid import UUID

import msgspec
from django.core.management import call_command
from msgspec.structs import replace

from games.models.game import Game
from games.store.load import load
from games.store.reasons import read_reasons
from tests.harness.tables import a_table, end_turn, flip, play_out


def shown(game, players):
    return [player.get(f"/games/{game}/orders/reasons")["results"] for player in players]


def in_the_row(game):
    return [reason for some in json.loads(Game.objects.get(id=game).proxies)["reasons"].values() for reason in some]


def test_they_leave_the_row_and_outlast_packing(api):
    game, players = a_table(api, deputies=True, run_outs=2, seed="deputies")
    play_out(game, players)
    before = shown(game, players)
    assert (in_the_row(game), all(before)) == ([], True)
    assert all(reasons == sorted(reasons, key=lambda reason: reason["seq"]) for reasons in before)
    call_command("compact", days=0, verbosity=0)
    assert shown(game, players) == before


def test_those_that_an_earlier_release_left_in_the_row_move_out_with_the_next_move(api):
    game, players = a_table(api, deputies=True, seed="deputies")
    flip(game, players[0])
    record, _ = load(UUID(game))
    old = replace(read_reasons(record)[1][-1], seq=1)
    autoplay = replace(record.autoplay, reasons=record.autoplay.reasons | {1: (old, *record.autoplay.reasons[1])})
    Game.objects.update(proxies=msgspec.json.encode(autoplay).decode())
    before = shown(game, players)[1]
    end_turn(game, players[0])
    assert (before[0]["seq"], in_the_row(game), shown(game, players)[1][: len(before)]) == (1, [], before)

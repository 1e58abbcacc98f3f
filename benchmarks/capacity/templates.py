"""Real games with deputies, stopped in mid-play, each with the moves that would follow."""

from collections.abc import Callable
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

import msgspec

from benchmarks.rig.copies import Database
from benchmarks.rig.games import Move, Position, moves_with_deputies, requests_for
from benchmarks.rig.load import run
from games.autoplay.state import AutoplayState
from games.engine.actions import Action
from games.engine.state import State
from tests.harness.tables import seat

_DEALS = 6
_MOVES_LEFT = 40  # at least, so that no game ends in a run


class Template(NamedTuple):
    id: str
    state: State
    moves: list[Move]


class Templates(NamedTuple):
    """Three kinds of position."""

    opening: list[Template]  # at the start of a turn, where a game by mail misses its deadline
    handing_on: list[Template]  # the next move makes a mail
    others: list[Template]  # before any other move


def play_templates(server: Any, database: Database, players: list[Any]) -> Templates:
    """Play games over HTTP, and stop those of each kind at points that are spread evenly through a game."""
    dice, templates = Random(0), Templates([], [], [])
    seeds = [f"capacity-{number}" for number in range(_DEALS)]
    scripts = {
        seed: _play_out(server.port, database, players, seat(players, seed=seed, deputies=True)) for seed in seeds
    }
    kinds: list[tuple[list[Template], int, Callable[[Move], bool]]] = [
        (templates.opening, 6, lambda move: move.opens_turn),
        (templates.handing_on, 12, lambda move: move.hands_on),
        (templates.others, 30, lambda move: not move.hands_on),
    ]
    for found, count, fits in kinds:
        games, requests = [], []
        for number, seed in zip(range(count), cycle(seeds)):
            game, moves = seat(players, seed=seed, deputies=True), scripts[seed]
            stops = [stop for stop, move in enumerate(moves[:-_MOVES_LEFT]) if fits(move)]
            stop = stops[int((number + dice.random()) / count * len(stops))]
            requests.append(requests_for(game, players, moves[:stop]))
            games.append((game, moves[stop:]))
        run(server.port, requests)
        found += [Template(game, _read(database, game)[0], moves) for game, moves in games]
    return templates


def _play_out(port: int, database: Database, players: list[Any], game: str) -> list[Move]:
    """Return the moves of a whole game. It is played on the server, whose deputies may be an earlier release's."""

    def on_the_server(_: Position, mover: int, action: Action) -> Position:
        run(port, [requests_for(game, players, [Move(mover, msgspec.json.encode(action))])])
        return _read(database, game)

    return moves_with_deputies(_read(database, game), on_the_server)


def _read(database: Database, game: str) -> Position:
    [(snapshot, proxies)] = database.execute("SELECT snapshot, proxies FROM games_game WHERE id = %s", [game])
    return msgspec.msgpack.decode(snapshot, type=State), msgspec.json.decode(proxies, type=AutoplayState)

"""Real games with deputies, stopped in mid-play, each with the moves that would follow."""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec

from benchmarks.capacity.copies import Database
from benchmarks.rig.load import request, run
from bohnanza_lib.times import now
from games.autoplay.fairness import awaited_players
from games.autoplay.settle import act
from games.autoplay.state import AutoplayState
from games.bots.registry import HOUSE_BOTS
from games.engine.state import State
from games.projections.hand import view
from tests.harness.tables import seat

_DEALS = 6
_MOVES_LEFT = 40  # at least, so that no game ends in a run


class Move(NamedTuple):
    seat: int
    body: bytes
    hands_on: bool  # the game then waits for another player
    opens_turn: bool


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
    scripts: dict[str, list[Move]] = {}  # by seed
    kinds: list[tuple[list[Template], int, Callable[[Move], bool]]] = [
        (templates.opening, 6, lambda move: move.opens_turn),
        (templates.handing_on, 12, lambda move: move.hands_on),
        (templates.others, 30, lambda move: not move.hands_on),
    ]
    for found, count, fits in kinds:
        games, requests = [], []
        for number in range(count):
            seed = f"capacity-{number % _DEALS}"
            game = seat(players, seed=seed, deputies=True)
            moves = scripts[seed] = scripts.get(seed) or _moves_to_the_end(*_read(database, game))
            stops = [stop for stop, move in enumerate(moves[:-_MOVES_LEFT]) if fits(move)]
            stop = stops[int((number + dice.random()) / count * len(stops))]
            path = f"/games/{game}/actions"
            requests.append([request("POST", path, players[m.seat].token, m.body, str(uuid4())) for m in moves[:stop]])
            games.append((game, moves[stop:]))
        run(server.port, requests)
        found += [Template(game, _read(database, game)[0], moves) for game, moves in games]
    return templates


def _read(database: Database, game: str) -> tuple[State, AutoplayState]:
    [(snapshot, proxies)] = database.execute("SELECT snapshot, proxies FROM games_game WHERE id = %s", [game])
    return msgspec.msgpack.decode(snapshot, type=State), msgspec.json.decode(proxies, type=AutoplayState)


def _moves_to_the_end(state: State, autoplay: AutoplayState) -> list[Move]:
    """Play on offline. Each person plays as `steady` would, and deputies answer as they will on the server."""
    moves, last_turn = [], None
    while not state.is_over:
        mover = awaited_players(state, autoplay)[0]
        action = HOUSE_BOTS["steady"](view(state, mover, now()))
        after = act(state, autoplay, mover, action, now())
        hands_on = mover not in awaited_players(after.state, after.autoplay)
        moves.append(Move(mover, msgspec.json.encode(action), hands_on, state.turn != last_turn))
        state, autoplay, last_turn = after.state, after.autoplay, state.turn
    return moves

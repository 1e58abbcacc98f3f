"""Real games to replay: `steady` plays all four seats offline, and each of its moves becomes a request."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec

from benchmarks.rig.load import request
from bohnanza_lib.times import now
from games.autoplay.fairness import awaited_players
from games.autoplay.settle import act
from games.autoplay.state import AutoplayState
from games.bots.registry import HOUSE_BOTS
from games.engine.actions import Action
from games.engine.decide import decide
from games.engine.state import Clock, State
from games.engine.turns import deal
from games.projections.hand import view
from tests.harness.tables import seat

Position = tuple[State, AutoplayState]


class Move(NamedTuple):
    seat: int
    body: bytes
    hands_on: bool = False  # the game then waits for another player
    opens_turn: bool = False


@cache
def script(seed: str) -> list[Move]:
    """Return the moves of a game with no standing orders."""
    state, moves = deal("classic", 4, seed, Clock(), now(), public=False, house={}).state, []
    while state.waiting_on:
        mover = state.waiting_on[0]
        action = HOUSE_BOTS["steady"](view(state, mover, now()))
        moves.append(Move(mover, msgspec.json.encode(action)))
        state = decide(state, mover, action, now()).state
    return moves


def _offline(position: Position, mover: int, action: Action) -> Position:
    after = act(*position, mover, action, now())
    return after.state, after.autoplay


def moves_with_deputies(position: Position, play: Callable[[Position, int, Action], Position] = _offline) -> list[Move]:
    """Play to the end. Each person moves as `steady` would, and `play` returns the game after the deputies' answers."""
    moves, last_turn = [], None
    while not (state := position[0]).is_over:
        mover = awaited_players(*position)[0]
        action = HOUSE_BOTS["steady"](view(state, mover, now()))
        position = play(position, mover, action)
        hands_on = mover not in awaited_players(*position)
        moves.append(Move(mover, msgspec.json.encode(action), hands_on, state.turn != last_turn))
        last_turn = state.turn
    return moves


def four_players(server: Any, *, addresses: bool = False) -> list[Any]:
    players = [server.api.sign_up(email=f"{uuid4().hex}@example.com" if addresses else None) for _ in range(4)]
    for player in players:
        player.patch("/me", {"default_orders": {"plant": "ask"}})  # the script has every move
    return players


def dealt(players: list[Any], seed: str) -> tuple[str, list[bytes]]:
    """A new game, and the requests that play it to its end, each with an idempotency key."""
    game = seat(players, seed=seed)
    return game, requests_for(game, players, script(seed))


def requests_for(game: str, players: list[Any], moves: Sequence[Move]) -> list[bytes]:
    path = f"/games/{game}/actions"
    return [request("POST", path, players[move.seat].token, move.body, str(uuid4())) for move in moves]

"""The one entry to the rules."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from games.engine import actions as a
from games.engine import farming, trading
from games.engine.events import By, Resigned
from games.engine.move import Illegal, Move
from games.engine.state import Seat, State


def _resign(move: Move, seat: Seat, action: a.Resign) -> None:
    move.does(Resigned(seat=seat.number))


_RULES: dict[type[a.Action], Callable[[Move, Seat, Any], None]] = {
    a.Plant: farming.plant,
    a.Flip: farming.flip,
    a.MakeOffer: trading.make_offer,
    a.Accept: trading.accept,
    a.Decline: trading.decline,
    a.Withdraw: trading.withdraw,
    a.Pass: trading.pass_,
    a.EndTrading: trading.end_trading,
    a.Harvest: farming.harvest,
    a.BuyField: farming.buy_field,
    a.Resign: _resign,
}


def decide(state: State, seat: int, action: a.Action, now: datetime, by: By = "player") -> Move:
    """All that follows from one action, or `Illegal`."""
    if state.phase == "over":
        raise Illegal("not_playing", "This game is over.")
    if by == "player" and state.seats[seat].resigned:
        raise Illegal("not_playing", "You have resigned from this game.")
    if action.expected_version not in (None, state.version) or action.expected_turn not in (None, state.turn):
        raise Illegal("stale", "The game has moved on. Look at it again.")
    move = Move(state, now, by)
    _RULES[type(action)](move, state.seats[seat], action)
    return move

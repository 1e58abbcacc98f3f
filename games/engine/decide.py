"""The one entry to the rules."""

from collections.abc import Callable
from datetime import datetime
from typing import Any

from games.engine import actions as a
from games.engine import farming, presence, trading
from games.engine.events import By
from games.engine.move import Illegal, Move
from games.engine.state import Seat, State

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
    a.Resign: presence.resign,
    a.Away: presence.away,
    a.Back: presence.back,
    a.Pause: presence.pause,
    a.Resume: presence.resume,
}


def decide(state: State, seat: int, action: a.Action, now: datetime, by: By = "player") -> Move:
    """All that follows from one action, or `Illegal`."""
    check_may_act(state, seat, action, by)
    move = Move(state, now, by)
    if by == "player" and state.seats[seat].away and not isinstance(action, a.Away | a.Back | a.Resume):
        presence.comes_back(move, seat)
    _RULES[type(action)](move, move.state.seats[seat], action)
    return move


def check_may_act(state: State, seat: int, action: a.Action, by: By) -> None:
    if state.phase == "over":
        raise Illegal("not_playing", "This game is over.")
    if by == "player" and state.seats[seat].resigned:
        raise Illegal("not_playing", "You have resigned from this game.")
    if action.expected_version not in (None, state.version) or action.expected_turn not in (None, state.turn):
        raise Illegal("stale", "The game has moved on. Look at it again.")

"""After every move, those who act by themselves get their say. The service and the arena share this."""

import logging
from datetime import datetime

from msgspec import Struct

from games.bots.house import HOUSE_BOTS, STAND_IN
from games.bots.proxies import Proxies as Proxies
from games.engine.actions import Action
from games.engine.decide import decide
from games.engine.events import Event
from games.engine.move import Move
from games.engine.state import State
from games.engine.trading import expire_offers
from games.projections.hand import view

BUDGET = 400  # steps in one go; what is left over is due at once, for the sweeper

log = logging.getLogger(__name__)


class Settled(Struct, frozen=True):
    state: State
    proxies: Proxies
    events: list[Event]
    due_at: datetime | None  # when `tick` next has something to do


def act(state: State, proxies: Proxies, seat: int, action: Action, now: datetime) -> Settled:
    """A player's own action, and all that follows from it."""
    return settle(decide(state, seat, action, now), proxies)


def tick(state: State, proxies: Proxies, now: datetime) -> Settled:
    """Apply whatever has come due."""
    move = Move(state, now, "clock")
    expire_offers(move)
    return settle(move, proxies)


def settle(move: Move, proxies: Proxies) -> Settled:
    state, events = move.state, list(move.events)
    for _ in range(BUDGET):
        step = _house_move(state, move.now)
        if step is None:
            due_at = min((offer.expires_at for offer in state.offers if offer.expires_at), default=None)
            return Settled(state, proxies, events, due_at)
        state = step.state
        events += step.events
    return Settled(state, proxies, events, move.now)


def _house_move(state: State, now: datetime) -> Move | None:
    for number in state.waiting_on:
        seat = state.seats[number]
        if name := seat.house or (seat.resigned and STAND_IN):
            return decide(state, number, HOUSE_BOTS[name](view(state, number, now)), now, "house")
    return None

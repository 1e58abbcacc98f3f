"""A state is the replay of its events."""

from collections.abc import Iterable
from functools import reduce

from msgspec.structs import replace

from games.engine import events as e
from games.engine.effects import EFFECTS
from games.engine.state import EMPTY_FIELD, Seat, State


def begin(event: e.GameStarted) -> State:
    fields = (EMPTY_FIELD,) * event.setup.fields
    seats = tuple(Seat(number, fields, event.house.get(number)) for number in range(event.seats))
    return State(event.seq, event.rules, event.setup, event.clock, event.public, event.seed, seats, event.deck)


def evolve(state: State, event: e.Event) -> State:
    return replace(EFFECTS[type(event)](state, event), version=event.seq)


def replay(events: Iterable[e.Event]) -> State:
    first, *rest = events
    assert isinstance(first, e.GameStarted)
    return reduce(evolve, rest, begin(first))

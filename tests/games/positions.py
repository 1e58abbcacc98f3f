"""State a position in a line or two: `a_game(hands={0: "chili red"}, fields={0: "chili*2 red"})`."""

from datetime import UTC, datetime
from itertools import count

import pytest
from msgspec.structs import replace

from games.engine.decide import decide
from games.engine.move import Illegal
from games.engine.state import EMPTY_FIELD, Card, Clock, Field, Pile
from games.engine.turns import deal

NOW = datetime(2027, 1, 5, 9, 30, tzinfo=UTC)


def dealt(seats=4, rules="classic", seed="test", clock=None, public=False, house=None):
    return deal(rules, seats, seed, clock or Clock(), NOW, public=public, house=house or {})


def piles(text):
    """ "chili*2 red" is two chili and a red; "-" is an empty field."""
    return [(bean, int(many or 1)) for bean, _, many in (word.partition("*") for word in text.split())]


def beans(text):
    return tuple(bean for bean, many in piles(text) for _ in range(many))


def a_game(*, hands=(), fields=(), coins=(), set_aside=(), face_up="", deck=None, discard="", **more):
    """Turn 1, with seat 0 active; trading if cards are face up.

    Cards named here have the ids 101, 102… in seat 0's hand, 201… in seat 1's; 1, 2 face up; 11… set aside.
    """
    state = dealt(**{k: more.pop(k) for k in ("seats", "rules", "clock", "public", "house") if k in more}).state

    def cards(text, first):
        return tuple(map(Card, count(first), beans(text)))

    def field(bean, many):
        return EMPTY_FIELD if bean == "-" else Field(bean, many, state.setup.pays(bean, many))

    def seat(dealt_seat):
        n, changes = dealt_seat.number, {}
        if n in hands:
            changes["hand"] = cards(hands[n], 100 * n + 101)
        if n in fields:
            grown = tuple(field(*pile) for pile in piles(fields[n]))
            changes["fields"] = grown + dealt_seat.fields[len(grown) :]
        if n in coins:
            changes["coins"] = beans(coins[n])
        if n in set_aside:
            changes["set_aside"] = cards(set_aside[n], 10 * n + 11)
        return replace(dealt_seat, **changes)

    return replace(
        state,
        seats=tuple(map(seat, state.seats)),
        face_up=cards(face_up, 1),
        deck=state.deck if deck is None else beans(deck),
        discard=tuple(Pile(*pile) for pile in piles(discard)),
        cards_taken=1000,
        **{"phase": "trade" if face_up else "plant_received" if set_aside else "plant", **more},
    )


def after(state, *moves, now=NOW):
    """The state after `(seat, action)` pairs."""
    for seat, action in moves:
        state = decide(state, seat, action, now).state
    return state


def refusal(state, seat, action, now=NOW):
    with pytest.raises(Illegal) as raised:
        decide(state, seat, action, now)
    return raised.value.code


def kinds(events):
    return [event.__struct_config__.tag for event in events]


def beans_of(cards):
    return " ".join(card.bean for card in cards)


def fields_of(state, seat):
    """As `a_game` takes them."""
    return " ".join(f"{f.bean}*{f.count}" if f.count > 1 else f.bean or "-" for f in state.seats[seat].fields)

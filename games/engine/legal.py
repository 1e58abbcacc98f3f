"""Everything that a seat could do now, so that no client has to know a rule."""

from collections.abc import Iterator
from datetime import datetime

from games.engine import actions as a
from games.engine.farming import field_price, is_protected
from games.engine.state import Seat, State
from games.engine.trading import default_payment, may_offer

_FLIP, _PASS, _END_TRADING, _BUY_FIELD = a.Flip(), a.Pass(), a.EndTrading(), a.BuyField()
_HARVESTS = [a.Harvest(number) for number in range(3)]


def legal_actions(state: State, number: int, now: datetime) -> tuple[a.AnyAction, ...]:
    """Every legal action from `plant` to `buy_field`, but `offer`."""
    if state.phase == "over":
        return ()
    seat = state.seats[number]
    in_this_phase = _trading(state, seat, now) if state.phase == "trade" else _planting(state, seat)
    return (*in_this_phase, *_at_any_time(state, seat))


def can_offer_to(state: State, number: int) -> tuple[int, ...]:
    if state.phase != "trade" or not may_offer(state, state.seats[number]):
        return ()
    if number != state.active:
        return (state.active,)
    return tuple([other for other in range(len(state.seats)) if other != number])


def _planting(state: State, seat: Seat) -> Iterator[a.AnyAction]:
    opening = state.phase == "plant" and seat.number == state.active
    for card in seat.hand[:1] if opening and state.planted < 2 else seat.set_aside:
        for number, field in enumerate(seat.fields):
            if field.bean in (None, card.bean):
                yield a.Plant(card.id, number)
    if opening and (state.planted or not seat.hand):
        yield _FLIP


def _trading(state: State, seat: Seat, now: datetime) -> Iterator[a.AnyAction]:
    for offer in state.offers:
        if offer.has_expired(now):
            continue
        if offer.proposer == seat.number:
            yield a.Withdraw(offer.id)
        elif offer.goes_to(seat.number):
            payment = default_payment(state.tradable(seat.number), offer.want)
            if payment is not None:
                yield a.Accept(offer.id, tuple([card.id for card in payment]))
            if seat.number not in offer.declined:
                yield a.Decline(offer.id)
    if not seat.passed:
        yield _PASS
    if seat.number == state.active:
        yield _END_TRADING


def _at_any_time(state: State, seat: Seat) -> Iterator[a.AnyAction]:
    for number, field in enumerate(seat.fields):
        if field.count and not is_protected(field, seat.fields):
            yield _HARVESTS[number]
    price = field_price(state, seat)
    if price is not None and len(seat.coins) >= price:
        yield _BUY_FIELD

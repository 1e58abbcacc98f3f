"""How each event changes the state. Nothing here checks a rule or draws a random number."""

from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from functools import reduce
from typing import Any, TypeVar, get_args, get_type_hints

from msgspec.structs import replace

from games.engine import events as e
from games.engine.beans import Bean, in_bean_order
from games.engine.state import EMPTY_FIELD, Card, Field, Offer, Pile, Seat, Standstill, State

T = TypeVar("T")
Effect = Callable[[State, Any], State]
_EFFECTS: dict[type[e.Event], Effect] = {}


def begin(event: e.GameStarted) -> State:
    fields = (EMPTY_FIELD,) * event.setup.fields
    seats = tuple(Seat(number, fields, event.house.get(number)) for number in range(event.seats))
    return State(event.seq, event.rules, event.setup, event.clock, event.public, event.seed, seats, event.deck)


def evolve(state: State, event: e.Event) -> State:
    return replace(_EFFECTS[type(event)](state, event), version=event.seq)


def replay(events: Iterable[e.Event]) -> State:
    first, *rest = events
    assert isinstance(first, e.GameStarted)
    return reduce(evolve, rest, begin(first))


def _effect(function: Effect) -> Effect:
    kinds = get_type_hints(function)["event"]
    _EFFECTS.update(dict.fromkeys(get_args(kinds) or [kinds], function))
    return function


def _put(items: tuple[T, ...], place: int, item: T) -> tuple[T, ...]:
    return (*items[:place], item, *items[place + 1 :])


def _with_seat(state: State, seat: Seat, **changes: Any) -> State:
    return replace(state, seats=_put(state.seats, seat.number, seat), **changes)


def _without(cards: tuple[Card, ...], gone: tuple[Card, ...]) -> tuple[Card, ...]:
    ids = [card.id for card in gone]
    return tuple([card for card in cards if card.id not in ids])


def _receiving(seat: Seat, cards: tuple[Card, ...]) -> Seat:
    return replace(seat, set_aside=tuple(sorted(seat.set_aside + cards, key=lambda card: card.id)))


def _discarding(state: State, beans: Iterable[Bean]) -> tuple[Pile, ...]:
    counts = {pile.bean: pile.count for pile in state.discard}
    for bean in beans:
        counts[bean] = counts.get(bean, 0) + 1
    return tuple([Pile(bean, counts[bean]) for bean in in_bean_order(counts)])


def _taking(state: State, count: int) -> State:
    return replace(state, deck=state.deck[count:], cards_taken=state.cards_taken + count)


def _closing(state: State, offer: int) -> tuple[Offer, ...]:
    return tuple([other for other in state.offers if other.id != offer])


def _after_trading(state: State) -> State:
    if state.phase != "trade":
        return state
    return replace(state, seats=tuple([replace(seat, passed=False, offers_made=0) for seat in state.seats]))


@_effect
def _cards_drawn(state: State, event: e.CardsDrawn) -> State:
    seat = state.seats[event.seat]
    return _with_seat(_taking(state, event.count), replace(seat, hand=seat.hand + event.cards))


@_effect
def _phase_began(state: State, event: e.PhaseBegan) -> State:
    return replace(
        _after_trading(state),
        turn=event.turn,
        active=event.seat,
        phase=event.phase,
        deadline=event.deadline,
        deadline_set_at=event.at,
        planted=0,
        pause=state.pause and replace(state.pause, time_left=None),
    )


@_effect
def _planted(state: State, event: e.Planted) -> State:
    seat, bean = state.seats[event.seat], event.cards[0].bean
    count = seat.fields[event.field].count + 1
    fields = _put(seat.fields, event.field, Field(bean, count, state.setup.pays(bean, count)))
    if state.phase == "plant":
        return _with_seat(state, replace(seat, fields=fields, hand=seat.hand[1:]), planted=state.planted + 1)
    return _with_seat(state, replace(seat, fields=fields, set_aside=_without(seat.set_aside, event.cards)))


@_effect
def _flipped(state: State, event: e.Flipped) -> State:
    return replace(_taking(state, len(event.cards)), face_up=state.face_up + event.cards)


@_effect
def _set_aside(state: State, event: e.SetAside) -> State:
    return _with_seat(state, _receiving(state.seats[event.seat], event.cards), face_up=())


@_effect
def _offer_made(state: State, event: e.OfferMade) -> State:
    offer = Offer(event.offer, event.seat, event.to, event.cards, event.give, event.want, event.expires_at)
    offer = replace(offer, set_at=event.at, time_left=timedelta(seconds=event.expires_in or 0))
    seats = [replace(s, passed=False) if s.passed and offer.goes_to(s.number) else s for s in state.seats]
    seats[event.seat] = replace(seats[event.seat], offers_made=seats[event.seat].offers_made + 1)
    return replace(state, seats=tuple(seats), offers=(*state.offers, offer), offers_made=offer.id)


@_effect
def _offer_declined(state: State, event: e.OfferDeclined) -> State:
    offers = [
        replace(offer, declined=tuple(sorted((*offer.declined, event.seat)))) if offer.id == event.offer else offer
        for offer in state.offers
    ]
    return replace(state, offers=tuple(offers))


@_effect
def _offer_closed(state: State, event: e.OfferClosed) -> State:
    return replace(state, offers=_closing(state, event.offer))


@_effect
def _traded(state: State, event: e.Traded) -> State:
    for number, gave, got in ((event.proposer, event.cards, event.paid), (event.seat, event.paid, event.cards)):
        seat = state.seats[number]
        state = _with_seat(state, _receiving(replace(seat, hand=_without(seat.hand, gave)), got))
    face_up = _without(state.face_up, event.cards + event.paid)
    return replace(state, face_up=face_up, offers=_closing(state, event.offer))


@_effect
def _passed(state: State, event: e.Passed) -> State:
    return _with_seat(state, replace(state.seats[event.seat], passed=True))


@_effect
def _harvested(state: State, event: e.Harvested) -> State:
    seat = state.seats[event.seat]
    coins = seat.coins + (event.bean,) * event.coins
    seat = replace(seat, fields=_put(seat.fields, event.field, EMPTY_FIELD), coins=coins)
    return _with_seat(state, seat, discard=_discarding(state, [event.bean] * (event.count - event.coins)))


@_effect
def _field_bought(state: State, event: e.FieldBought) -> State:
    seat = state.seats[event.seat]
    seat = replace(seat, fields=(*seat.fields, EMPTY_FIELD), coins=seat.coins[: -event.coins])
    return _with_seat(state, seat, discard=_discarding(state, event.beans))


@_effect
def _deck_ran_out(state: State, event: e.DeckRanOut) -> State:
    return replace(state, run_outs=event.run_outs, deck=event.deck, discard=() if event.deck else state.discard)


@_effect
def _resigned(state: State, event: e.Resigned) -> State:
    return _with_seat(state, replace(state.seats[event.seat], resigned=True))


@_effect
def _seat_away(state: State, event: e.SeatAway) -> State:
    seat = state.seats[event.seat]
    return _with_seat(state, replace(seat, away=True, has_lapsed=seat.has_lapsed or event.reason == "missed"))


@_effect
def _seat_back(state: State, event: e.SeatBack) -> State:
    return _with_seat(state, replace(state.seats[event.seat], away=False))


@_effect
def _paused(state: State, event: e.Paused) -> State:
    def left(until: datetime | None) -> timedelta:
        return max(until or event.at, event.at) - event.at

    if event.seat is not None:
        seat = state.seats[event.seat]
        state = _with_seat(state, replace(seat, pauses=seat.pauses + 1))
    offers = tuple([replace(offer, expires_at=None, time_left=left(offer.expires_at)) for offer in state.offers])
    pause = Standstill(event.at, event.seat is not None, left(state.deadline))
    return replace(state, pause=pause, deadline=None, offers=offers)


@_effect
def _clock_moved(state: State, event: e.Resumed | e.ClockExtended) -> State:
    expiries = {expiry.offer: expiry.expires_at for expiry in event.expiries}
    offers = tuple([replace(offer, expires_at=expiries[offer.id], set_at=event.at) for offer in state.offers])
    return replace(state, pause=None, deadline=event.deadline, deadline_set_at=event.at, offers=offers)


@_effect
def _game_cancelled(state: State, event: e.GameCancelled) -> State:
    return replace(_after_trading(state), phase="over", deadline=None, pause=None)


@_effect
def _game_finished(state: State, event: e.GameFinished) -> State:
    return replace(state, phase="over", deadline=None, pause=None, winners=event.winners, ranks=event.ranks)

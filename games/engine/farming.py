"""The rules of planting, flipping, harvesting and the third field."""

from collections.abc import Sequence

from games.engine import actions as a
from games.engine import events as e
from games.engine.beans import in_bean_order
from games.engine.move import Illegal, Move
from games.engine.state import Card, Field, Seat, State
from games.engine.turns import end_turn, from_the_deck, phase_began


def own_card(cards: Sequence[Card], card_id: int) -> Card:
    """Anyone can tell which ids another hand holds, so this refusal must say nothing about the card."""
    for card in cards:
        if card.id == card_id:
            return card
    raise Illegal("card_not_yours", "That is not a card that you can use now.")


def is_protected(field: Field, fields: Sequence[Field]) -> bool:
    return field.count == 1 and any(other.count > 1 for other in fields)


def plant(move: Move, seat: Seat, action: a.Plant) -> None:
    card = _card_to_plant(move.state, seat, action.card)
    if _field(seat, action.field).bean not in (None, card.bean):
        raise Illegal("field_occupied", "Another bean grows in that field. Harvest it, or choose another.")
    move.does(e.Planted(seat=seat.number, cards=(card,), field=action.field))
    if move.state.phase == "plant_received" and not move.state.waiting_on:
        end_turn(move)


def _card_to_plant(state: State, seat: Seat, card_id: int) -> Card:
    if state.phase == "trade":
        raise Illegal("wrong_phase", "Nothing is planted until trading has ended.")
    if state.phase == "plant":
        require_turn(state, seat)
    card = own_card(seat.set_aside + seat.hand, card_id)
    if state.phase == "plant_received":
        if card not in seat.set_aside:
            raise Illegal("wrong_phase", "Only set-aside cards are planted now.")
    elif state.planted == 2:
        raise Illegal("planting_limit", "You have planted two cards from your hand. Flip now.")
    elif card != seat.hand[0]:
        raise Illegal("card_not_in_front", "Only the front card of your hand can be planted.")
    return card


def flip(move: Move, seat: Seat, action: a.Flip) -> None:
    require_turn(move.state, seat)
    if move.state.phase != "plant":
        raise Illegal("wrong_phase", "You have already flipped in this turn.")
    if seat.hand and not move.state.planted:
        raise Illegal("must_plant_first", "Plant the front card of your hand before you flip.")
    for cards in from_the_deck(move, 2):
        move.does(e.Flipped(seat=seat.number, cards=cards))
    move.causes(phase_began(move, "trade"))


def harvest(move: Move, seat: Seat, action: a.Harvest) -> None:
    field = _field(seat, action.field)
    if field.bean is None:
        raise Illegal("field_empty", "There is nothing to harvest in that field.")
    if action.bean not in (None, field.bean):
        raise Illegal("stale", "Another bean grows in that field now. Look at the game again.")
    if is_protected(field, seat.fields):
        raise Illegal("field_protected", "Harvest a field of two or more beans first.")
    move.does(e.Harvested(seat=seat.number, field=action.field, bean=field.bean, count=field.count, coins=field.pays))


def field_price(state: State, seat: Seat) -> int | None:
    return state.setup.field_price if len(seat.fields) < 3 else None


def buy_field(move: Move, seat: Seat, action: a.BuyField) -> None:
    price = field_price(move.state, seat)
    if price is None:
        raise Illegal("field_not_for_sale", "There is no further field for you to buy.")
    if len(seat.coins) < price:
        raise Illegal("not_enough_coins", "You do not have the coins for a third field.")
    move.does(e.FieldBought(seat=seat.number, coins=price, beans=in_bean_order(seat.coins[-price:])))


def require_turn(state: State, seat: Seat) -> None:
    if seat.number != state.active:
        raise Illegal("not_your_turn", "Only the active player can do that.")


def _field(seat: Seat, number: int) -> Field:
    if not 0 <= number < len(seat.fields):
        raise Illegal("no_such_field", "You have no such field. Fields count from 0.")
    return seat.fields[number]

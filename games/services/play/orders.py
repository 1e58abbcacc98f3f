"""Standing orders, which let a game go on while a player is not there."""

from collections.abc import Callable
from datetime import datetime
from uuid import UUID

import msgspec
from django.utils.translation import trans_real
from msgspec import Struct
from msgspec.structs import replace

from accounts.models.account import Account
from api_schema.errors import Refused
from games.autoplay import settle
from games.autoplay.order_shapes import Deputy, Orders, Why
from games.autoplay.orders.explaining import private_explanation
from games.autoplay.state import AutoplayState, worth_keeping
from games.lobby import ENDED, Kind, Lobby
from games.projections.wording import Wording
from games.selectors.tournaments.waiting import wait_used_up
from games.services.play.clocks import outages_if_overdue
from games.services.play.commit import WriteResult, write_optimistically
from games.services.play.hours import hours_in
from games.services.play.moves import require_player
from games.store.reasons import read_reasons
from games.store.records import Change, IdempotencyKey, Record


class OrderReason(Struct):
    """Why your orders did something."""

    seq: int
    """The first event of what they did. For `next_turn_refused`, the last event before the refusal."""
    why: Why
    text: str
    """A ready sentence, in your language. It may name cards of your hand."""
    place: int | None
    """Which of your `trades`, or of your `next_turn`, counted from 0."""
    refusal: str | None
    """For `next_turn_refused`, the `code` that the action was refused with."""
    gain: float | None
    """For a deputy's offer or trade, the coins that it expected you to gain."""


def may_have_deputy(lobby: Lobby) -> bool:
    """Say whether a seat of this game may have a deputy."""
    return lobby.deputies or lobby.visibility == "private"


def must_have_deputy(lobby: Lobby, kind: Kind) -> bool:
    """Say whether such a player has a deputy from the deal, and cannot dismiss it."""
    return lobby.deputies and kind == "human"


def other_seats(lobby: Lobby, account: UUID) -> dict[int, str]:
    """Return the names of a player's rivals, by seat. There are none before the deal."""
    return {p.seat: p.name for p in lobby.players if p.seat is not None and p.seat != lobby.seat_of(account)}


def autoplay_at_deal(lobby: Lobby, attended: bool = False, before: AutoplayState | None = None) -> AutoplayState:
    """Return the seated accounts' starting orders, holidays and hours. `before` has their early orders.

    `attended` means that the player is at the table. Alone with house bots, they then start without their default
    orders and holiday, which could play the whole game before they saw it.
    """
    columns = "bot", "default_orders", "away_until", "time_zone", "notices"
    accounts = Account.objects.only(*columns).in_bulk(lobby.accounts)
    if attended and len(accounts) == 1:
        [account] = accounts.values()
        account.default_orders = account.away_until = None  # This copy is never saved.
    seated = {p.seat: accounts[p.id] for p in lobby.players if p.id in accounts and p.seat is not None}
    orders = {seat: _starting_orders(lobby, account, before or AutoplayState()) for seat, account in seated.items()}
    waits_for_less = lobby.tournament is not None and lobby.holidays == "wait"
    # Empty orders are left out, because every move decodes all that is stored here.
    return AutoplayState(
        orders={seat: given for seat, given in orders.items() if given != Orders(plant="ask")},
        holidays={seat: account.away_until for seat, account in seated.items() if account.away_until},
        waits_for_holidays=lobby.holidays == "wait",
        hours={seat: hours for seat, account in seated.items() if (hours := hours_in(lobby, account))},
        waits_for_weekends=lobby.weekends == "wait",
        in_tournament=lobby.tournament is not None,
        waited={seat: wait_used_up(lobby, account.id) for seat, account in seated.items() if waits_for_less},
    )


def _starting_orders(lobby: Lobby, account: Account, autoplay: AutoplayState) -> Orders:
    """Return the orders that the account gave for this game, or else its default ones, with a deputy as allowed."""
    kind: Kind = "bot" if account.bot else "human"
    orders = autoplay.early_orders.get(account.id) or msgspec.convert(account.default_orders or {}, Orders)
    if must_have_deputy(lobby, kind):
        orders = replace(orders, deputy=orders.deputy or Deputy())
    elif not may_have_deputy(lobby):
        orders = replace(orders, deputy=None)
    return orders.completed_for(kind)


def orders_in(record: Record, account: UUID) -> Orders:
    """Return a player's orders. Before the deal, these are the orders that the seat would start with."""
    require_player(record, account)
    seat = record.lobby.seat_of(account)
    if seat is None:
        return _starting_orders(record.lobby, Account.objects.get(id=account), record.autoplay)
    return record.autoplay.orders.get(seat, Orders(plant="ask"))


def reasons_in(record: Record, account: UUID, language: str) -> list[OrderReason]:
    """Return why a player's orders acted in this game, oldest first."""
    words = Wording({}, language, trans_real.translation(language).gettext)
    seat = record.lobby.seat_of(account)
    reasons = () if seat is None else read_reasons(record).get(seat, ())
    kept = worth_keeping(reasons, [offer.id for offer in record.state.offers] if record.state else ())
    return [
        OrderReason(
            r.seq, r.why, private_explanation(r, words), r.place, r.refusal, r.grounds.gain if r.grounds else None
        )
        for r in kept
    ]


def change_orders(
    game_id: UUID,
    account: UUID,
    change: Callable[[Orders], Orders],
    idempotency: IdempotencyKey | None = None,
    dismisses_deputy: bool = False,
) -> WriteResult:
    """Replace a player's orders with what `change` makes of them, and carry the new ones out at once.

    Where a deputy is compulsory, new orders without one keep the present brief, unless `dismisses_deputy` says that the
    player asked to be rid of it. That is refused.
    """

    def replace_orders(record: Record, now: datetime) -> Change:
        lobby, state = record.lobby, record.state
        present, player = orders_in(record, account), lobby.player(account)
        assert player
        if record.status == "open" and not lobby.deputies:
            raise Refused(409, "not_playing", "Until the cards are dealt, set default_orders on your account.")
        if record.status in ENDED or (state and player.seat is not None and state.seats[player.seat].resigned):
            raise Refused(409, "not_playing", "You are no longer playing this game.")
        orders = change(present).completed_for(player.kind)
        if orders.deputy and not may_have_deputy(lobby):
            raise Refused(409, "deputy_not_allowed", "A public game has deputies for everybody or for nobody.")
        if orders.deputy and orders.deputy != present.deputy:
            orders.deputy.check(other_seats(lobby, account), "deputy.")
        if must_have_deputy(lobby, player.kind):
            if dismisses_deputy:
                raise Refused(409, "deputy_required", "Everybody has a deputy in this game. You can change its brief.")
            orders = replace(orders, deputy=orders.deputy or present.deputy)
        if state is None or player.seat is None:
            early = {id: given for id, given in record.autoplay.early_orders.items() if lobby.player(id)}
            return Change(lobby, autoplay=replace(record.autoplay, early_orders=early | {account: orders}))
        settled = settle.give_orders(state, record.autoplay, player.seat, orders, now, outages_if_overdue(record, now))
        return Change(lobby, settled, actor=account)

    return write_optimistically(game_id, replace_orders, idempotency)

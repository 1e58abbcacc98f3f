"""What the orders and the clock keep about a game. It is stored beside the snapshot, is private, and is not in the log.

Stored rows must still decode, so these structs only ever gain fields with defaults, at the end.
"""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Literal
from uuid import UUID

from msgspec import Struct

from games.autoplay.order_shapes import Orders, Why
from games.bots.valuation.partner import Shown
from games.engine.beans import Bean
from games.engine.state import Phase, State

LONGEST_WAIT = timedelta(days=14)  # for one player's holidays in one game
REASONS_KEPT = 20  # for each seat, besides those of its trades and its open offers
TRADES_KEPT = 100  # a seat makes about 30 in a game


class Timer(Struct, frozen=True, array_like=True):
    set_at: datetime  # only an outage after this time moves `ends_at`
    ends_at: datetime


class Forfeit(Struct, frozen=True, array_like=True):
    """When the clock resigns a seat that is away for missed deadlines: after this turn, once the timer has ended."""

    turn: int
    timer: Timer


class TradeHistory(Struct, frozen=True, array_like=True):
    """What one seat's trade rules and deputy have done in one turn."""

    turn: int
    considered: tuple[tuple[int, int], ...] = ()  # the id and the proposer of each offer that they may accept
    bid_for: tuple[int, ...] = ()  # the ids of face-up cards
    offers: tuple[int, ...] = ()  # the ids of the deputy's offers, which tell them from the player's own
    has_countered: bool = False
    has_bid: bool = False  # whether the deputy has had its first look at the trading
    farm: tuple[int, ...] = ()  # the seat's numbers of cards when the deputy last valued its open offers
    last_call: int = 0  # in its player's own turn, the deputy has weighed the offers up to this id


FactKind = Literal[
    "sought",
    "grown",
    "due",
    "empty_field",
    "shares_room",
    "harvest",
    "in_hand",
    "in_the_way",
    "no_field",
    "spare",
    "paid",
    "expiring",
    "counter",
]


class Fact(Struct, frozen=True, array_like=True, omit_defaults=True):
    """One thing that was true of a bean in a trade when the deputy judged it."""

    kind: FactKind
    bean: Bean = ""
    count: int = 0  # of the cards in the field or the hand that it speaks of
    crop: Bean = ""  # what the bean would have cleared from a field


class Grounds(Struct, frozen=True, array_like=True):
    """What a deputy expected of a trade, in coins, and the facts that decided it, the weightiest first."""

    gain: float
    facts: tuple[Fact, ...]


class Reason(Struct, frozen=True, array_like=True, omit_defaults=True):
    """Why a standing order acted. Only its seat's player is shown it."""

    seq: int  # of the action's first event; for a refused action, of the last event before it
    why: Why
    place: int | None = None  # in `trades` or `next_turn`
    refusal: str | None = None  # the error code of a refused action
    offer: int | None = None  # the id of the offer that the action made
    traded: bool = False  # whether `seq` is a trade, even one in which another seat accepted such an offer
    grounds: Grounds | None = None  # of a deputy's offer or trade

    @property
    def is_lasting(self) -> bool:
        """Say whether the reason is kept for the whole game."""
        return self.traded or self.why == "deputy_kept_harvest"


def worth_keeping(reasons: tuple[Reason, ...], open_offers: Collection[int] = ()) -> tuple[Reason, ...]:
    """Return a seat's reasons without the oldest ones, if it has too many."""
    if len(reasons) <= REASONS_KEPT:
        return reasons
    trades = [each for each in reasons if each.is_lasting]
    others = [each for each in reasons if not each.is_lasting]
    old = trades[:-TRADES_KEPT] + [each for each in others[:-REASONS_KEPT] if each.offer not in open_offers]
    dropped = set(map(id, old))
    return tuple([each for each in reasons if id(each) not in dropped])


class Hours(Struct, frozen=True, array_like=True, omit_defaults=True):
    """When a person can be told of a move: a copy of their account's settings."""

    zone: str
    delay: int = 60  # the seconds for which any notice of a move waits
    quiet: tuple[int, int] | None = None  # from and until
    digest: int | None = None


class Countdown(Struct, frozen=True, array_like=True, omit_defaults=True):
    """What the present deadline already allows for."""

    turn: int
    phase: Phase
    deadline: datetime | None = None  # as it was last worked out; None in a pause
    told: dict[int, datetime] = {}  # when the notice of each awaited person is let through
    added: timedelta = timedelta()  # for notices that were held back
    zones: tuple[str, ...] = ()  # whose weekends do not count
    weekend: timedelta = timedelta()  # in a pause: how much of the time that is left was there for a weekend


class Nudge(Struct, frozen=True, array_like=True):
    at: datetime
    by: int  # a seat


class AutoplayState(Struct, frozen=True, omit_defaults=True):
    """The orders and timers of one game. The dictionaries are keyed by seat, and are never changed in place."""

    orders: dict[int, Orders] = {}
    memories: dict[int, TradeHistory] = {}
    reasons: dict[int, tuple[Reason, ...]] = {}  # oldest first; of a stored game, `read_reasons` has the rest
    shown: dict[int, Shown] = {}  # what deputies remember of each seat, which is all public
    misses: dict[int, int] = {}  # deadlines missed since the player's last action
    holidays: dict[int, datetime] = {}  # when each ends
    forfeits: dict[int, Forfeit] = {}
    resumes: Timer | None = None  # ends a player's pause
    cancels: Timer | None = None  # cancels the game while all its players are away
    absences: dict[int, int] = {}  # how often the player has chosen to go away, by `away` or by a holiday
    stands_in: dict[int, int] = {}  # the turn of its own that a seat's deputy took over at a deadline
    early_orders: dict[UUID, Orders] = {}  # given before the deal, by account
    waits_for_holidays: bool = False  # the game's setting `holidays` is `wait`
    waited: dict[int, timedelta] = {}  # how long the clock has stood for a seat's holidays
    waiting_since: dict[int, datetime] = {}  # for the seats that it stands for now; `waited` counts up to this time
    in_tournament: bool = False  # other games wait for this one, so its pauses are short
    seconds_abandoned: int = 0  # how long a public game stood with all its players away, before the present pause
    past_holidays: dict[int, datetime] = {}  # when each ran out, in case the machine's clock was only ahead
    hours: dict[int, Hours] = {}  # of the people at the table, where the clock heeds them
    waits_for_weekends: bool = False  # the game's setting `weekends` is `wait`
    countdown: Countdown | None = None
    nudges: dict[int, Nudge] = {}  # the last that each seat got

    def waits_for(self, seat: int) -> bool:
        """Say whether the seat is on a holiday that the game would wait for."""
        return self.waits_for_holidays and seat in self.holidays and self.waited.get(seat, timedelta()) < LONGEST_WAIT

    @property
    def has_deputies(self) -> bool:
        return any(orders.deputy for orders in self.orders.values())

    def has_deputy(self, seat: int) -> bool:
        return seat in self.orders and self.orders[seat].deputy is not None

    def deputy_plays(self, state: State, seat: int) -> bool:
        """Say whether the seat has a deputy, and the present turn is one that the deputy plays."""
        if not self.has_deputy(seat):
            return False
        return seat != state.active or (self.is_absent(state, seat) and not self.waits_for(seat))

    def is_absent(self, state: State, seat: int) -> bool:
        """Say whether the seat's player is away, or has left this turn to their deputy by missing its deadline."""
        return state.seats[seat].away or self.stands_in.get(seat) == state.turn

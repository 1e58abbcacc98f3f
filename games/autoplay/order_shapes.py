"""The fields of standing orders, and the ready-made sets. They are stored, and are also the API's shapes."""

from collections.abc import Collection
from typing import Annotated, Literal

from msgspec import UNSET, Meta, Struct, UnsetType, field
from msgspec.structs import force_setattr, replace

from bohnanza_lib.malformed import Malformed
from bohnanza_lib.messages import message
from games.engine import actions as a
from games.engine.bean_names import bean_named, folded
from games.engine.rule_sets import MAX_WANTED
from games.lobby import Kind

Beans = Annotated[tuple[str, ...], Meta(max_length=20)]
Planting = Literal["ask", "when_free", "always"]
Passing = Literal["ask", "unless_offered", "always"]
Ending = Literal["ask", "when_settled", "when_passed"]
Stance = Literal["generous", "fair", "hard"]
# The reasons that orders give for their actions.
Why = Literal[
    "next_turn",
    "next_turn_refused",
    "open_turn",
    "plant",
    "forced_harvest",
    "trade",
    "bid",
    "pass",
    "give_away",
    "end_trading",
    "deputy_sought",
    "deputy_grown",
    "deputy_new_crop",
    "deputy_unwanted",
    "deputy_decline",
    "deputy_withdraw",
    "deputy_pass",
    "deputy_plant",
    "deputy_turn",
    "deputy_replant",
    "deputy_limit",
    "deputy_never_with",
    "deputy_kept_harvest",
]
Plan = Annotated[tuple[a.AnyAction, ...], Meta(max_length=20)]


_GROUPS = {folded(group): group for group in ("grown", "not_grown")}


def _beans(names: Beans, field_name: str) -> Beans:
    """Return the ids of the named beans and groups of beans. An unknown name is an error in `field_name`."""
    return tuple([n if n in _GROUPS.values() else _GROUPS.get(folded(n)) or bean_named(n, field_name) for n in names])


class TradeRule(Struct, frozen=True, forbid_unknown_fields=True):
    """Trades to make without asking. Its lists hold beans, or `grown` and `not_grown`: in one's own fields now."""

    get: Beans = ()
    """An offer must bring at least one card, and only these beans."""
    pay: Beans = ()
    """It may ask only for these."""
    max_pay: Annotated[int, Meta(ge=0, le=MAX_WANTED)] = 1
    """The most cards that it may ask for each card that it brings."""
    bid: bool = False
    """At another's flip, also make an offer for each face-up card in `get`. A bid tells something of the hand."""

    def __post_init__(self) -> None:
        force_setattr(self, "get", _beans(self.get, "get"))
        force_setattr(self, "pay", _beans(self.pay, "pay"))


TradeRules = Annotated[tuple[TradeRule, ...], Meta(max_length=20)]


class Deputy(Struct, frozen=True, forbid_unknown_fields=True):
    """The brief of a deputy. Its lists hold beans, or `grown` and `not_grown`: in one's own fields now."""

    seek: Beans = ()
    """These are worth more to you than their coins."""
    avoid: Beans = ()
    """It never takes these."""
    keep: Beans = ()
    """It never gives these, and harvests them only when the rules force it to."""
    stance: Stance = "fair"
    """How much of a trade's gain it wants for you."""
    never_with: Annotated[tuple[a.Number, ...], Meta(max_length=20)] = ()
    """Other seats of this game, with which it makes no trade."""

    def __post_init__(self) -> None:
        for name in ("seek", "avoid", "keep") if self.seek or self.avoid or self.keep else ():
            force_setattr(self, name, _beans(getattr(self, name), name))

    def check(self, other_seats: Collection[int], path: str = "") -> None:
        """Raise `Malformed` unless a new brief makes sense at a table with these other seats. `path` leads to it.

        Briefs that are stored must still be read, so this is not done when one is decoded.
        """
        if set(self.seek) & set(self.avoid):
            raise Malformed(f"{path}avoid", "sought_and_avoided", "A bean cannot be both sought and avoided.")
        if not set(self.never_with) <= set(other_seats):
            detail = message("Name only the other seats of a game that has been dealt.")
            raise Malformed(f"{path}never_with", "no_such_seat", detail)


class Orders(Struct, frozen=True, forbid_unknown_fields=True):
    """What a seat does without asking its player. Nobody else sees them."""

    plant: Planting | UnsetType = UNSET
    """Set-aside cards. `when_free`, the default for people: only if all fit with no harvest. `always`: with one."""
    next_turn: Plan = ()
    """`plant`, `harvest`, `buy_field`, `flip` or `offer` actions, run once at the start of one's next turn."""
    open_turn: Planting = "ask"
    """Then plant the front card, the next only onto its own bean, and flip. `when_free`: only with no harvest."""
    trades: TradeRules = ()
    pass_: Passing = field(default="ask", name="pass")
    """In others' turns, after `trades`. `unless_offered`: not while an offer to this seat by name is open."""
    give_away: Beans = ()
    """In one's own turn, once all others have passed, such face-up cards go to whoever asked first for a gift."""
    end_trading: Ending = "ask"
    """After that. `when_settled`: only if no offer to this seat is open."""
    until_turn: a.Number | None = None
    """After this turn, `trades` and `pass` lapse."""
    deputy: Deputy | None = None
    """Trades and plants for you in others' turns. It plays your own only if you are away or miss the deadline."""

    def __post_init__(self) -> None:
        if self.give_away:
            force_setattr(self, "give_away", _beans(self.give_away, "give_away"))
        for place, action in enumerate(self.next_turn):
            if not isinstance(action, a.Plant | a.Harvest | a.BuyField | a.Flip | a.MakeOffer):
                raise Malformed(
                    f"next_turn[{place}].type",
                    "action_not_allowed",
                    "A turn can be opened only with plant, harvest, buy_field, flip and offer.",
                )

    def completed_for(self, kind: Kind) -> "Orders":
        """Return the orders with `plant` set. Its default differs for people and bots."""
        return replace(self, plant="when_free" if kind == "human" else "ask") if self.plant is UNSET else self

    def hold_in(self, turn: int) -> bool:
        """Say whether `trades` and `pass` still apply in this turn."""
        return self.until_turn is None or turn <= self.until_turn


def default_orders(kind: Kind) -> Orders:
    """Return the orders of a player who has set none."""
    return Orders().completed_for(kind)


class ReadyMade(Struct, frozen=True):
    """A set of orders that an app can offer by name, and send as it is."""

    id: str
    name: str
    description: str
    orders: Orders


_FAIR_TRADES = (TradeRule(get=("grown",), pay=("not_grown",)),)

READY_MADE = (
    ReadyMade(
        "ask_me",
        message("Ask me everything"),
        message("Nothing is played for you until a deadline passes."),
        Orders(plant="ask"),
    ),
    ReadyMade(
        "helpful",
        message("Help me along"),
        message(
            "Plants and flips for you when that needs no harvest, and accepts beans that you grow for beans that you "
            "do not. When the others have passed, it gives away face-up beans that you do not grow, and ends trading "
            "unless an offer waits for you."
        ),
        Orders(
            plant="when_free",
            open_turn="when_free",
            trades=_FAIR_TRADES,
            give_away=("not_grown",),
            end_trading="when_settled",
        ),
    ),
    ReadyMade(
        "keep_it_moving",
        message("Keep it moving"),
        message(
            "Plants and flips for you, harvesting if it must, and accepts beans that you grow for beans that you do "
            "not. When the others have passed, it gives away face-up beans that you do not grow, and ends trading. "
            "You still make your own offers."
        ),
        Orders(
            plant="always",
            open_turn="always",
            trades=_FAIR_TRADES,
            give_away=("not_grown",),
            end_trading="when_passed",
        ),
    ),
    ReadyMade(
        "deputy",
        message("A deputy"),
        message(
            "You play your own turns. In the other players' turns a deputy trades and plants for you, and tells you "
            "why."
        ),
        Orders(plant="when_free", deputy=Deputy()),
    ),
)

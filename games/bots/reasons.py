"""Why a standing order acted, for its owner alone. No reason names a card, so mail may quote them."""

from typing import Literal

from msgspec import Struct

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
]

# Message ids, translated when they are shown.
EXPLANATIONS: dict[Why, str] = {
    "next_turn": "You planned this for the start of your turn.",
    "next_turn_refused": "One of your planned moves was not allowed, so the rest of the plan was dropped.",
    "open_turn": "Your orders open your turn for you.",
    "plant": "Your orders plant your set-aside cards.",
    "forced_harvest": "Your orders needed a free field to plant in.",
    "trade": "The offer fitted one of your trade rules.",
    "bid": "One of your trade rules bids for that face-up bean.",
    "pass": "Your orders pass in other players' turns.",
    "give_away": "Everyone else had passed, and your orders give that bean away.",
    "end_trading": "Everyone else had passed, so your orders ended trading.",
}
KEPT = 20  # for each seat


class Reason(Struct, frozen=True, array_like=True, omit_defaults=True):
    seq: int  # the first event of the action; of a refusal, the last event before it
    why: Why
    place: int | None = None  # in `trades` or `next_turn`
    refusal: str | None = None  # its code

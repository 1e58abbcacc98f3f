"""Collecting a player's move and the automatic moves after it into one change."""

from datetime import datetime
from typing import Any

from msgspec.structs import replace

from games.autoplay.bean_lists import listed
from games.autoplay.grounds import grounds_for
from games.autoplay.memory import TELLING, remembered
from games.autoplay.state import AutoplayState, Reason, worth_keeping
from games.bots.valuation.deals import Deal
from games.bots.valuation.market import market_for
from games.engine.actions import Action
from games.engine.decide import decide
from games.engine.events import By, Traded
from games.engine.move import Move
from games.engine.state import State
from games.engine.undo import as_automatic_seat_sees
from games.projections.hand import View, view


class Batch(Move):
    """The events of one change to a game, with the state and the autoplay state that they lead to.

    Events that are recorded on it directly count as the clock's.
    """

    __slots__ = ("autoplay", "held_until")

    def __init__(self, state: State, autoplay: AutoplayState, now: datetime) -> None:
        super().__init__(state, now, "clock")
        self.autoplay = autoplay
        self.held_until: list[datetime] = []  # for each automatic seat that is putting off a deal

    def play(self, seat: int, action: Action, by: By) -> None:
        """Add one action's events, or raise `Illegal` and change nothing."""
        before = self.state
        self.add(move := decide(before, seat, action, self.now, by))
        is_watched = self.autoplay.has_deputies and before.edition.has_trading
        for event in move.events:
            if isinstance(event, Traded):
                self._explain_to_proposer(event, before)
            if is_watched and isinstance(event, TELLING):
                self.autoplay = replace(self.autoplay, shown=remembered(self.autoplay.shown, event, before))

    def add(self, move: Move) -> None:
        """Add a move that was decided on this batch's present state."""
        self.state = move.state
        self.events += move.events

    def view(self, seat: int) -> View:
        return view(as_automatic_seat_sees(self.state, seat), seat, self.now)

    def set_for_seat(self, seat: int, **entries: Any) -> None:
        """Set a seat's entry in each named dictionary of `AutoplayState`. None removes the entry."""
        for name, entry in entries.items():
            by_seat = getattr(self.autoplay, name)
            if by_seat.get(seat) != entry:
                changed = {key: value for key, value in {**by_seat, seat: entry}.items() if value is not None}
                self.autoplay = replace(self.autoplay, **{name: changed})

    def add_reason(self, seat: int, reason: Reason) -> None:
        """Store why an order acted, and drop the seat's oldest reasons if it has too many."""
        reasons = (*self.autoplay.reasons.get(seat, ()), reason)
        self.set_for_seat(seat, reasons=worth_keeping(reasons, [offer.id for offer in self.state.offers]))

    def _explain_to_proposer(self, trade: Traded, before: State) -> None:
        """If orders made the offer that was accepted, give the trade the reason that they had for it.

        The farm may have changed since a deputy made its offer, so its grounds are found anew.
        """
        seat = trade.proposer
        for reason in self.autoplay.reasons.get(seat, ()):
            if reason.offer == trade.offer:
                why, grounds = reason.why, None
                if why.startswith("deputy_"):
                    seen, brief = view(before, seat, self.now), self.autoplay.orders[seat].deputy
                    deal = Deal(trade.seat, trade.cards, tuple([card.bean for card in trade.paid]))
                    why, grounds = grounds_for(market_for(seen), deal, listed(brief.seek, seen) if brief else ())
                self.add_reason(seat, replace(reason, seq=trade.seq, why=why, offer=None, traded=True, grounds=grounds))

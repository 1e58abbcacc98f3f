"""Describing what happened since a player's last move.

Mail gets forwarded, so events appear as a spectator sees them.
"""

from collections.abc import Iterator
from itertools import groupby

from django.utils.translation import gettext as _
from msgspec import Struct

from games.autoplay.orders.explaining import public_explanation
from games.notices.narrator import Narrator
from games.notices.recent import last_own_move, recent_events
from games.projections.log import SeenEvent, seen_by, without_undone
from games.projections.wording import Wording
from games.store.records import Record

_MINOR = (
    "game_started",
    "cards_drawn",
    "phase_began",
    "set_aside",
    "offer_made",
    "offer_declined",
    "offer_closed",
    "passed",
)
_ROUTINE = ("planted", "flipped", "discarded", "discards_flipped")


class Line(Struct, frozen=True):
    text: str
    highlighted: bool = False
    agent: str = ""  # who did it in a player's name


class Passage(Struct, frozen=True):
    heading: str
    lines: list[Line]


class Story:
    """The events of the latest turns, back to the turn of a seat's last own move."""

    def __init__(self, record: Record, seat: int, words: Wording) -> None:
        events = recent_events(record, seat)
        self.seat, self.words = seat, words
        self.since = last_own_move(events, seat)
        self.events = {event.seq: seen_by(event, None) for event in without_undone(events)}
        self.narrator = Narrator(record, seat, words, self.events.values())

    def passages(self, most: int) -> tuple[list[Passage], bool]:
        """Return a passage for each of the last turns that have news, and whether there were more such turns."""
        turns: dict[tuple[int, int], list[SeenEvent]] = {}
        turn = (0, 0)
        for seq, event in self.events.items():
            if event["type"] == "phase_began":
                turn = event["turn"], event["seat"]
            elif event["type"] == "clock_extended" and event["reason"] != "outage":
                continue  # it may come in every turn, and the mail gives the reader's own deadline
            elif seq > self.since and (event["type"] not in _MINOR or self.narrator.lost_offer(event)):
                turns.setdefault(turn, []).append(event)
        passages = [
            Passage(
                _("Turn %(turn)s: %(who)s") % {"turn": number, "who": self.words.names[active]},
                [self._line(event) for event in _joined(events)],
            )
            for (number, active), events in list(turns.items())[-most:]
        ]
        return passages, len(turns) > most or (not self.since and 1 not in self.events)

    def by_orders(self, trades_only: bool = False) -> list[Passage]:
        """Return what the seat's deputy and other standing orders did, grouped by their reason.

        A deputy bids, declines and passes in every turn, so only its trades and its farming are told. Set-aside cards
        are planted for everybody, which the story itself says.
        """
        done: dict[str, list[SeenEvent]] = {}
        for reason in self.narrator.reasons.get(self.seat, ()):
            # A refused move has no event of its own, so its reason carries the `seq` of the event before it.
            refused = reason.why == "next_turn_refused"
            event = self.events.get(reason.seq)
            if (
                not event
                or reason.why == "plant"
                or reason.seq + refused <= self.since
                or (trades_only and not reason.is_lasting)
            ):
                continue
            if event["type"] in _MINOR and reason.why.startswith("deputy_"):
                continue
            plays = done.setdefault(public_explanation(reason, self.words), [])
            is_own = reason.traded or event["seat"] == self.seat
            if is_own and not refused and (event["type"] == "offer_made" or event["type"] not in _MINOR):
                plays.append(event)
        return [
            Passage(why, [Line(self.words.sentence(event)) for event in _joined(plays)]) for why, plays in done.items()
        ]

    def _line(self, event: SeenEvent) -> Line:
        kind = event["type"]
        highlighted = event["coins"] > 0 if kind == "harvested" else kind not in _ROUTINE
        return Line(self.narrator.sentence(event), highlighted, self.narrator.agent(event))


def _joined(events: list[SeenEvent]) -> Iterator[SeenEvent]:
    """Merge a seat's consecutive plantings, or discards, into one event, so that they read as one sentence."""

    def run(event: SeenEvent) -> object:
        return (
            (event["type"], event["seat"], event["by"]) if event["type"] in ("planted", "discarded") else event["seq"]
        )

    for _key, group in groupby(events, run):
        first, *rest = group
        yield first | {"cards": [card for event in (first, *rest) for card in event["cards"]]} if rest else first

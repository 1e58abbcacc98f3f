"""Putting events into words for one reader: an offer by its terms, and an automatic move with who made it."""

from collections.abc import Collection, Sequence

from bohnanza_lib.messages import message
from games.engine.beans import Bean
from games.notices.headlines import holiday_wait
from games.projections.log import SeenEvent
from games.projections.wording import Wording
from games.store.reasons import read_reasons
from games.store.records import Record

# By the reason for which an offer closed: the sentence for the reader's own offer, and that for another's.
_CLOSED = {
    "expired": (message("Your offer (%(offer)s) expired."), message("%(who)s's offer (%(offer)s) expired.")),
    "withdrawn": (message("Your offer (%(offer)s) was withdrawn."), message("%(who)s withdrew an offer (%(offer)s).")),
    "declined": (message("Nobody took your offer (%(offer)s)."), message("Nobody took %(who)s's offer (%(offer)s).")),
    "void": (
        message("Your offer (%(offer)s) is void: one of its cards was traded."),
        message("%(who)s's offer (%(offer)s) is void: one of its cards was traded."),
    ),
    "trading_ended": (
        message("Your offer (%(offer)s) closed with the trading."),
        message("%(who)s's offer (%(offer)s) closed with the trading."),
    ),
}
_NOBODYS_MOVES = ("phase_began", "cards_drawn", "seat_away", "seat_back", "paused", "resumed")


class Narrator:
    """Tells a run of a game's events to the player in `seat`, or to a spectator if that is None.

    An offer that was made before the run began keeps the log's own sentence, with its number.
    """

    def __init__(self, record: Record, seat: int | None, words: Wording, events: Collection[SeenEvent]) -> None:
        self.seat, self.words = seat, words
        self.offers: dict[int, SeenEvent] = {}
        self.declined: set[int] = set()  # the offers that the reader has declined
        for event in events:
            if event["type"] == "offer_made":
                self.offers[event["offer"]] = event
            elif event["type"] == "offer_declined" and event["seat"] == seat:
                self.declined.add(event["offer"])
        self.house_seats = {player.seat for player in record.lobby.players if player.kind == "house"}
        self.names_all_deputies = record.lobby.deputies  # orders are private, unless the game gives everybody these
        self.reasons = read_reasons(record, after=min([event["seq"] for event in events], default=record.version) - 1)
        self.whys = {(number, r.seq): r.why for number, reasons in self.reasons.items() for r in reasons}

    def lost_offer(self, event: SeenEvent) -> bool:
        """Say whether the event closes an offer that the reader had made, or could still have taken."""
        if event["type"] != "offer_closed" or self.seat is None or not (made := self.offers.get(event["offer"])):
            return False
        if made["seat"] == self.seat:
            return event["reason"] in ("expired", "declined")
        if made["offer"] in self.declined:
            return False
        return made["to"] == self.seat or (made["to"] is None and event["reason"] in ("expired", "withdrawn"))

    def sentence(self, event: SeenEvent) -> str:
        """Return the sentence that tells the reader of an event."""
        words, kind, is_own, _ = self.words, event["type"], event["seat"] == self.seat, self.words.translate
        if kind in ("offer_closed", "offer_declined") and (made := self.offers.get(event["offer"])):
            values = {"who": words.names[event["seat"]], "offer": terms(made["give"], made["want"], words)}
            if kind == "offer_declined":
                return _("%(who)s declined an offer (%(offer)s).") % values
            own, others = _CLOSED[event["reason"]]
            return _(own if is_own else others) % values
        if kind == "seat_away" and event["reason"] == "missed":
            return _("%(who)s missed a deadline again, and is now away.") % {"who": words.names[event["seat"]]}
        if kind == "paused" and event.get("waits_for"):  # the log's own sentence gives the time in UTC
            return f"{holiday_wait(event['waits_for'], event['until'], words)}."
        return self._by_the_clock(event) or words.sentence(event)

    def agent(self, event: SeenEvent) -> str:
        """Return who acted in a player's name, such as "by your deputy", or nothing if the players did themselves."""
        if event["type"] in _NOBODYS_MOVES or event["seat"] is None or self._by_the_clock(event):
            return ""
        if event["type"] == "offer_closed" and event["reason"] != "withdrawn":
            return ""
        agents = [self._agent(event, event["seq"])]
        if event["type"] == "traded" and (made := self.offers.get(event["offer"])):
            agents.insert(0, self._agent(made, made["seq"], event["seq"]))
        return ", ".join(filter(None, dict.fromkeys(agents)))

    def _agent(self, event: SeenEvent, *seqs: int) -> str:
        """Return who made this move for its seat. Why orders did is known by a reason for one of the events `seqs`."""
        seat, _ = event["seat"], self.words.translate
        match event["by"]:
            case "clock":
                return _("by the clock")
            case "house" if seat not in self.house_seats:
                return _("by a house bot")
            case "orders":
                return self._orders(event, next(filter(None, (self.whys.get((seat, seq)) for seq in seqs)), ""))
        return ""

    def _orders(self, event: SeenEvent, why: str) -> str:
        """Name a deputy or orders, but not for what the server also does for a player who has set none."""
        is_own, who, _ = event["seat"] == self.seat, {"who": self.words.names[event["seat"]]}, self.words.translate
        if why.startswith("deputy_") and (is_own or self.names_all_deputies):
            return _("by your deputy") if is_own else _("by %(who)s's deputy") % who
        # Another seat's plantings all read alike, or they would tell whether it has a deputy.
        if why in ("", "plant") or (event["type"] == "planted" and not is_own):
            return _("automatically")
        return _("by your orders") if is_own else _("by %(who)s's orders") % who

    def _by_the_clock(self, event: SeenEvent) -> str:
        """Return a sentence for what the clock did to the reader's fields, or nothing for any other event."""
        if event["by"] != "clock" or event["seat"] != self.seat or event["type"] not in ("planted", "harvested"):
            return ""
        _, ngettext = self.words.translate, self.words.ngettext
        if event["type"] == "planted":
            cards = self.words.beans([card.bean for card in event["cards"]])
            return _("The clock planted %(cards)s for you.") % {"cards": cards}
        values = {"crop": self.words.beans([event["bean"]] * event["count"]), "coins": event["coins"]}
        if not event["coins"]:
            return _("The clock harvested your %(crop)s for nothing.") % values
        paid = ngettext(
            "The clock harvested your %(crop)s for a coin.",
            "The clock harvested your %(crop)s for %(coins)s coins.",
            event["coins"],
        )
        return paid % values


def terms(give: Sequence[Bean], want: Sequence[Bean], words: Wording) -> str:
    """Describe an offer from its proposer's side."""
    values, _ = {"give": words.beans(give), "want": words.beans(want)}, words.translate
    if give and want:
        return _("%(give)s for %(want)s") % values
    return (_("a gift of %(give)s") if give else _("asking for %(want)s")) % values

"""A sentence for each event. It is made from the event as its viewer sees it, so it can tell no secret."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC
from functools import lru_cache
from gettext import NullTranslations

from msgspec import Struct

from bohnanza_lib.messages import message as _
from games.engine.beans import VARIETIES, Bean
from games.projections.log import SeenEvent

# By the event's type, and its variant if that has a sentence of its own. Sentences with a plural are in `_template`.
_SENTENCES = {
    "game_started": _("The cards were dealt."),
    "phase_began plant": _("Turn %(turn)s: %(who)s plants."),
    "phase_began trade": _("Trading with %(who)s is open."),
    "phase_began plant_received": _("Trading is over. Everyone plants what they set aside."),
    "phase_began leftovers": _("Turn %(turn)s: %(who)s plants or discards the leftovers."),
    "phase_began choose": _("%(who)s chooses among the face-up cards."),
    "planted": _("%(who)s planted %(cards)s."),
    "flipped": _("%(who)s turned up %(cards)s."),
    "discards_flipped": _("From the discard pile, %(cards)s joined the face-up cards."),
    "discarded": _("%(who)s discarded %(cards)s."),
    "set_aside": _("%(who)s kept %(cards)s."),
    "offer_made": _("%(who)s offered %(to)s %(give)s for %(want)s."),
    "offer_made gift": _("%(who)s offered %(to)s a gift of %(give)s."),
    "offer_made wish": _("%(who)s asked %(to)s for a gift of %(want)s."),
    "offer_declined": _("%(who)s declined offer %(offer)s."),
    "offer_closed withdrawn": _("%(who)s withdrew offer %(offer)s."),
    "offer_closed void": _("Offer %(offer)s by %(who)s is void: one of its cards was traded."),
    "offer_closed expired": _("Offer %(offer)s by %(who)s expired."),
    "offer_closed declined": _("Nobody took offer %(offer)s by %(who)s."),
    "offer_closed trading_ended": _("Offer %(offer)s by %(who)s closed with the trading."),
    "traded": _("%(proposer)s traded %(cards)s to %(who)s for %(paid)s."),
    "traded gift": _("%(proposer)s gave %(who)s %(cards)s."),
    "traded wish": _("%(who)s gave %(proposer)s %(paid)s."),
    "harvested": _("%(who)s harvested %(crop)s for nothing."),
    "undone planted": _("%(who)s took back the planting of %(beans)s."),
    "undone harvested": _("%(who)s took back the harvest of %(beans)s."),
    "undone field_bought": _("%(who)s took back the purchase of a third field."),
    "undone discarded": _("%(who)s took back the discard of %(beans)s."),
    "deck_ran_out": _("The deck ran out, and the discards were shuffled."),
    "deck_ran_out 0": _("The deck ran out, and no new one follows."),
    "passed": _("%(who)s passed."),
    "resigned": _("%(who)s resigned. A house bot plays on for them."),
    "seat_away": _("%(who)s is away."),
    "seat_back": _("%(who)s is back."),
    "paused": _("%(who)s paused the game."),
    "paused None": _("The game is paused, since everyone is away."),
    "paused holiday": _("The game waits for %(waits_for)s to come back from a holiday, until %(until)s at the latest."),
    "resumed": _("The game goes on."),
    "clock_extended": _("The server was down, so the clocks were put back."),
    "clock_extended notice": _("The clock waits for a player's quiet hours or daily mail."),
    "clock_extended weekend": _("The clock does not run during a player's weekend."),
    "clock_extended corrected": _("The server's clock was corrected. Nobody has lost any time."),
    "game_finished": _("The game is over. The win goes to %(winners)s."),
    "game_finished ()": _("The game is over, with no winner."),
    "game_cancelled": _("The game was cancelled."),
}
# What the active player is told, by the table's `last_turn`.
LAST_TURN = {
    "possible": _("This may be your last turn."),
    "certain": _("This is your last turn."),
    "final": _("This is your last turn, and the game ends with it."),
}
# The field whose value may call for a sentence of its own.
_VARIES_BY = {
    "phase_began": "phase",
    "offer_closed": "reason",
    "deck_ran_out": "deck_size",
    "paused": "seat",
    "undone": "move",
    "game_finished": "winners",
}


class Wording(Struct, frozen=True):
    """Puts one game's events and beans into words, in one language."""

    names: Mapping[int, str]  # by seat
    language: str
    translate: Callable[[str], str]
    ngettext: Callable[[str, str, int], str] = NullTranslations().ngettext

    def sentence(self, event: SeenEvent) -> str:
        """Return the sentence that tells of an event."""
        return self._template(event) % _Blanks(self, event)

    def _template(self, event: SeenEvent) -> str:
        """Return the event's sentence in this language, with its placeholders still unfilled."""
        ngettext, count = self.ngettext, event.get("coins", event.get("count")) or 0
        match kind := event["type"]:
            case "cards_drawn":
                return ngettext("%(who)s drew a card.", "%(who)s drew %(count)s cards.", count)
            case "harvested" if count:
                return ngettext(
                    "%(who)s harvested %(crop)s for a coin.", "%(who)s harvested %(crop)s for %(coins)s coins.", count
                )
            case "field_bought":
                return ngettext(
                    "%(who)s bought a third field for a coin.",
                    "%(who)s bought a third field for %(coins)s coins.",
                    count,
                )
        return self.translate(_SENTENCES.get(f"{kind} {_variant(event)}") or _SENTENCES[kind])

    def bean(self, bean: Bean) -> str:
        return VARIETIES[bean].name_in(self.language)

    def beans(self, beans: Iterable[Bean]) -> str:
        """Return beans as a counted list, such as "2 chili, 1 red"."""
        return _counted(tuple(beans), self.language, self.translate)


@lru_cache(maxsize=2048)
def _counted(beans: tuple[Bean, ...], language: str, translate: Callable[[str], str]) -> str:
    pile = translate(_("%(count)s %(bean)s"))
    return ", ".join([pile % {"count": n, "bean": VARIETIES[b].name_in(language)} for b, n in Counter(beans).items()])


def _variant(event: SeenEvent) -> object:
    """Return the value by which an event may get a sentence of its own in `_SENTENCES`."""
    if event["type"] in ("offer_made", "traded"):
        gives, takes = (event["give"], event["want"]) if "give" in event else (event["cards"], event["paid"])
        return "gift" if not takes else "wish" if not gives else ""
    if event.get("waits_for"):
        return "holiday"
    if event["type"] == "clock_extended":
        return "corrected" if event["reason"] == "outage" and event["seconds"] <= 0 else event["reason"]
    return event.get(_VARIES_BY.get(event["type"], ""))


class _Blanks(Struct, frozen=True):
    """The values for a sentence's placeholders. Each is worked out only if the sentence has it."""

    words: Wording
    event: SeenEvent

    def __getitem__(self, blank: str) -> object:
        words, event = self.words, self.event
        match blank:
            case "who" | "proposer":
                return words.names[event["seat" if blank == "who" else blank]]
            case "to" if event["to"] is None:
                return words.translate(_("everybody"))
            case "to":  # Korean adds a title to a name, but none to "everybody"
                return words.translate(_("%(addressee)s")) % {"addressee": words.names[event["to"]]}
            case "winners" | "waits_for":
                return ", ".join([words.names[seat] for seat in event[blank]])
            case "until":
                return f"{event['until'].astimezone(UTC):%Y-%m-%d %H:%M} UTC"
            case "cards" | "paid":
                return words.beans([card.bean for card in event[blank]])
            case "give" | "want" | "beans":
                return words.beans(event[blank])
            case "crop":
                return words.beans([event["bean"]] * event["count"])
        return event[blank]

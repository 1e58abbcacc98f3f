"""The table, as mail shows it."""

from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from msgspec import Struct

from games.engine.beans import Bean
from games.projections.table import Table, TableSeat
from games.projections.wording import Wording

COLOURS = {
    "coffee": "#7a5234",
    "wax": "#d9b23a",
    "blue": "#3f6fb5",
    "chili": "#e0582c",
    "stink": "#96793f",
    "green": "#5a9e3c",
    "soy": "#c9b271",
    "black_eyed": "#3b3733",
    "red": "#a5263a",
    "garden": "#8a55a5",
    "cocoa": "#4d2c1c",
}


class Chip(Struct, frozen=True):
    text: str
    colour: str | None = None  # None for an empty field


class Row(Struct, frozen=True):
    name: str
    is_reader: bool
    note: str
    coins: str
    fields: list[Chip]
    set_aside: str


def chip(bean: Bean, count: int, words: Wording) -> Chip:
    return Chip(words.beans([bean] * count), COLOURS[bean])


def rows(table: Table, ranks: tuple[int, ...], reader: int, words: Wording) -> list[Row]:
    """By seat, or at the end by rank."""
    seats = sorted(table.seats, key=lambda seat: ranks[seat.seat]) if ranks else table.seats
    return [
        Row(
            name=f"{ranks[seat.seat]}. {words.names[seat.seat]}" if ranks else words.names[seat.seat],
            is_reader=seat.seat == reader,
            note=_note(table, seat),
            coins=ngettext("%(coins)s coin", "%(coins)s coins", seat.coins) % {"coins": seat.coins},
            fields=[] if ranks else _fields(seat, words),
            set_aside=words.beans([card.bean for card in seat.set_aside]),
        )
        for seat in seats
    ]


def progress(table: Table, passes: int) -> str:
    blanks = {"turn": table.turn, "cards": table.deck_size, "pass": min(table.run_outs + 1, passes), "passes": passes}
    return _("Turn %(turn)s · %(cards)s in the deck · deck %(pass)s of %(passes)s") % blanks


def _fields(seat: TableSeat, words: Wording) -> list[Chip]:
    return [chip(field.bean, field.count, words) if field.bean else Chip(_("empty field")) for field in seat.fields]


def _note(table: Table, seat: TableSeat) -> str:
    if seat.resigned:
        return _("resigned")
    if table.phase == "over":
        return ""
    if seat.away:
        return _("away")
    if seat.seat == table.active:
        return _("has the turn")
    return _("has passed") if seat.passed else ""

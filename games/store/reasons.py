"""Storing the reasons for what standing orders did.

They would be most of a game's row, and a move needs only those of open offers. So the others are stored with the last
event of their change, and are read only by those who show them.
"""

from collections.abc import Iterable
from uuid import UUID

import msgspec
from msgspec.structs import replace

from bohnanza_lib.sql import all_rows
from games.autoplay.state import AutoplayState, Reason, worth_keeping
from games.engine.state import State
from games.models.game import PackedLog
from games.store.damage import Reading
from games.store.records import Record

BySeat = dict[int, tuple[Reason, ...]]

_STORED = "SELECT reasons FROM games_event WHERE game_id = %s AND seq > %s AND seq <= %s AND reasons IS NOT NULL"
_decode = msgspec.json.Decoder(BySeat).decode


def split_off_reasons(state: State, autoplay: AutoplayState) -> tuple[AutoplayState, str | None]:
    """Return the autoplay state with only the reasons of open offers, and the others as JSON, if there are any.

    A seat that has had a reason keeps its entry, so that a page need not read the log to know that.
    """
    if not any(autoplay.reasons.values()):
        return autoplay, None
    still_open, by_seat = [offer.id for offer in state.offers], autoplay.reasons.items()
    needed = {seat: tuple([each for each in some if each.offer in still_open]) for seat, some in by_seat}
    others = {seat: rest for seat, some in by_seat if (rest := [each for each in some if each.offer not in still_open])}
    return replace(autoplay, reasons=needed), msgspec.json.encode(others).decode() if others else None


def read_reasons(record: Record, after: int = 0) -> BySeat:
    """Return each seat's reasons, oldest first: those for the events above `after`, and maybe some earlier ones."""
    if not (record.autoplay.reasons and record.state):
        return {}
    stored = [text for (text,) in all_rows(_STORED, [record.id, after, record.version])]
    if not stored and record.state.is_over:
        stored = list(filter(None, PackedLog.objects.filter(game=record.id).values_list("reasons", flat=True)))
    return _merged(record.id, stored, record.autoplay.reasons)


def reasons_to_pack(game_id: UUID, version: int) -> str | None:
    """Return the reasons in the rows of a game's events that are worth keeping, as JSON."""
    merged = _merged(game_id, [text for (text,) in all_rows(_STORED, [game_id, 0, version])], {})
    return (
        msgspec.json.encode({seat: worth_keeping(some) for seat, some in merged.items()}).decode() if merged else None
    )


def _merged(game_id: UUID, stored: Iterable[str], known: BySeat) -> BySeat:
    merged = {seat: list(some) for seat, some in known.items()}
    with Reading(game_id, "log"):
        for text in stored:
            for seat, some in _decode(text).items():
                merged.setdefault(seat, []).extend(some)
    # A refused action has the number of the event before it.
    return {seat: tuple(sorted(some, key=lambda r: (r.seq, bool(r.refusal)))) for seat, some in merged.items()}

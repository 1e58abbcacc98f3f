"""Packing a game that is over: its events become one compressed row, and its idempotency keys go onto pages."""

import bz2
from collections.abc import Iterator
from datetime import datetime
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models.account import Account
from games.engine.events import GameCancelled, GameFinished
from games.models.game import Game, PackedLog, Receipt, StoredEvent
from games.store.damage import DamagedGame, Reading
from games.store.load import decode_log, unpacked_bodies
from games.store.packed_keys import add_keys
from games.store.reasons import reasons_to_pack

PACK_AFTER_DAYS = 7


def pack_games(ended_by: datetime) -> Iterator[bool]:
    """Pack the games that had ended by that time, the oldest first. Yields for each whether it could be read."""
    due = Game.objects.filter(packable_since__lte=ended_by).order_by("packable_since")
    while game_id := due.values_list("id", flat=True).first():
        try:
            if _pack(game_id):
                yield True
        except DamagedGame:  # its rows stay for the host to repair, and it goes to the back of the line
            due.filter(id=game_id).update(packable_since=max(timezone.now(), ended_by + datetime.resolution))
            yield False


@transaction.atomic
def _pack(game_id: UUID) -> bool:
    """Pack one game in one transaction. Returns False if another process has just done so."""
    receipts = Receipt.objects.filter(game=game_id)
    # Accounts are locked before games, as everywhere. The lock keeps other packers and erasing off their pages.
    owners = Account.objects.filter(id__in=receipts.values("account")).order_by("id").select_for_update(no_key=True)
    erased_at = dict(owners.values_list("id", "erased_at"))
    if not Game.objects.filter(id=game_id, packable_since__isnull=False).update(packable_since=None):
        return False
    bodies = unpacked_bodies(game_id)
    with Reading(game_id, "log"):
        if not isinstance(decode_log(",".join(bodies))[-1], GameFinished | GameCancelled):
            raise ValueError("The log does not reach the end of the game.")
    # JSON may have line breaks between its tokens, but never a NUL. On these logs bzip2 beats both zlib and LZMA.
    packed, reasons = bz2.compress("\0".join(bodies).encode()), reasons_to_pack(game_id, len(bodies))
    log = PackedLog.objects.create(game_id=game_id, bodies=packed, reasons=reasons)
    StoredEvent.objects.filter(game=game_id).delete()
    for account, erased in erased_at.items():
        if not erased:
            add_keys(account, log, receipts.filter(account=account))
    receipts.filter(account__in=erased_at).delete()
    return True

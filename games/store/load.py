"""Loading games and their events."""

import bz2
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any
from uuid import UUID

import msgspec

from bohnanza_lib.sql import all_rows, as_list, as_time, as_uuid, in_list, one_row
from games.autoplay.state import AutoplayState
from games.engine.events import AnyEvent, Event
from games.engine.evolve import replay
from games.engine.state import State
from games.lobby import Lobby
from games.models.game import PackedLog
from games.store.damage import DamagedGame, Reading
from games.store.packed_keys import PAGE_FOR_KEY, key_hash, receipt_on
from games.store.records import IdempotencyKey, Receipt, Record

SNAPSHOT_FORMAT = 1  # raise it whenever `State` changes: older snapshots are then rebuilt as they are read
_NO_END = 2**31 - 1

COLUMNS = (
    "id",
    "lobby",
    "snapshot",
    "snapshot_format",
    "proxies",
    "revision",
    "created_at",
    "updated_at",
    "saved_at",
    "due_at",
)

# One statement, so that the game and the key are seen at the same moment.
LOAD = f"""
    SELECT r.digest, r.game_id, r.after_seq, r.last_seq, (SELECT entries {PAGE_FOR_KEY}),
           {", ".join(f"g.{column}" for column in COLUMNS)}
    FROM (SELECT 1) AS one
    LEFT JOIN games_game g ON g.id = %s
    LEFT JOIN games_receipt r ON r.account_id = %s AND r.key = %s
"""
_LOAD_ALL = f"SELECT {', '.join(COLUMNS)} FROM games_game WHERE {in_list('id', 'uuid')}"
_BODIES = "SELECT body FROM games_event WHERE game_id = %s AND seq > %s AND seq <= %s ORDER BY seq"

decode_event = msgspec.json.Decoder(AnyEvent).decode
decode_lobby = msgspec.json.Decoder(Lobby).decode
decode_state = msgspec.msgpack.Decoder(State).decode
_decode_autoplay = msgspec.json.Decoder(AutoplayState).decode


def load(game_id: UUID | None, idempotency: IdempotencyKey | None = None) -> tuple[Record | None, Receipt | None]:
    """Return the game, and the receipt of an earlier request with the same key. Either may be None."""
    account, key = (idempotency.account, idempotency.key) if idempotency else (None, None)
    row = one_row(LOAD, [account, key and key_hash(key), game_id, account, key])
    assert row
    receipt = Receipt(row[0], as_uuid(row[1]), row[2], row[3]) if row[0] else None
    if idempotency and row[4] and not receipt:
        receipt = receipt_on(row[4], idempotency)
    return as_record(row[5:]) if row[5] else None, receipt


def load_all(game_ids: Iterable[UUID]) -> dict[UUID, Record]:
    """Return the games by their ids, without any that are damaged."""
    rows = all_rows(_LOAD_ALL, [as_list(game_ids)])
    return {record.id: record for row in rows if (record := readable_record(row))}


def as_record(row: Sequence[Any]) -> Record:
    """Decode a row with the `COLUMNS` of a game. Raises `DamagedGame` if it can be neither read nor rebuilt."""
    id, lobby_json, snapshot, snapshot_format, autoplay_json, revision, created_at, updated_at, saved_at, due_at = row
    game_id = as_uuid(id)
    with Reading(game_id, "lobby"):
        lobby = decode_lobby(lobby_json)
        if lobby.id != game_id:
            raise ValueError("The lobby is that of another game.")
    with Reading(game_id, "proxies"):
        autoplay = _decode_autoplay(autoplay_json)
    is_dealt = any(player.seat is not None for player in lobby.players)
    state = _read_state(game_id, snapshot, snapshot_format) if is_dealt else None
    times = as_time(created_at), as_time(updated_at), as_time(saved_at), due_at and as_time(due_at)
    return Record(lobby, state, autoplay, revision, *times)


def readable_record(row: Sequence[Any]) -> Record | None:
    """Decode a row as `as_record` does, but return None for a damaged game, which a list leaves out."""
    try:
        return as_record(row)
    except DamagedGame:
        return None


def _read_state(game_id: UUID, snapshot: bytes, snapshot_format: int) -> State:
    """Decode the snapshot. If it is outdated or unreadable, replay the events instead."""
    if snapshot_format == SNAPSHOT_FORMAT:
        with suppress(DamagedGame), Reading(game_id, "snapshot"):
            return decode_state(snapshot)
    with Reading(game_id, "log"):
        return replay(read_events(game_id))


def read_events(game_id: UUID, after: int = 0, upto: int = _NO_END) -> list[Event]:
    """Return the events numbered above `after`, up to `upto`. Raises `DamagedGame` at a gap or an unreadable one."""
    if after >= upto:
        return []
    bodies = read_bodies(game_id, after, upto)
    with Reading(game_id, "log"):
        return decode_log(bodies, after)


def read_bodies(game_id: UUID, after: int = 0, upto: int = _NO_END) -> list[str]:
    """Return the stored JSON of those events, from their rows or else from the packed log.

    The rows are read first, because they go in the same transaction in which the packed log comes.
    """
    if rows := all_rows(_BODIES, [game_id, after, upto]):
        return [body for (body,) in rows]
    packed = PackedLog.objects.filter(game=game_id).values_list("bodies", flat=True).first()
    with Reading(game_id, "log"):
        return [] if packed is None else bz2.decompress(packed).decode().split("\0")[after:upto]


def decode_log(bodies: Sequence[str], after: int = 0) -> list[Event]:
    events: list[Event] = [decode_event(body) for body in bodies]
    if any(event.seq != seq for seq, event in enumerate(events, after + 1)):
        raise ValueError("The log has a gap.")
    return events

"""Loading games and their events."""

import bz2
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any
from uuid import UUID

import msgspec

from bohnanza_lib.sql import CALLER, POSTGRESQL, Query, Row, all_rows, as_list, as_time, as_uuid, in_list
from games.autoplay.state import AutoplayState
from games.engine.events import AnyEvent, Event
from games.engine.evolve import replay
from games.engine.state import State
from games.lobby import Lobby
from games.models.game import PackedLog
from games.store.damage import DamagedGame, Reading
from games.store.packed_keys import PAGE_FOR_KEY, key_hash, receipt_on
from games.store.records import IdempotencyKey, Overview, Receipt, Record

SNAPSHOT_FORMAT = 1  # raise it whenever `State` changes: older snapshots are then rebuilt as they are read
_NO_END = 2**31 - 1

OVERVIEW_COLUMNS = ("id", "lobby", "snapshot", "snapshot_format", "created_at", "updated_at")
COLUMNS = (*OVERVIEW_COLUMNS, "proxies", "revision", "saved_at", "due_at")

# One statement, so that the game and the key are seen at the same moment.
_LOAD = f"""
    SELECT r.digest, r.game_id, r.after_seq, r.last_seq, (SELECT entries {PAGE_FOR_KEY.format(CALLER)}) AS entries,
           {", ".join(f"g.{column}" for column in COLUMNS)}
    FROM (SELECT 1) AS one
    LEFT JOIN games_game g ON g.id = %s
    LEFT JOIN games_receipt r ON r.account_id = {CALLER} AND r.key = %s
"""
_LOAD_ALL = f"SELECT {', '.join(COLUMNS)} FROM games_game WHERE {in_list('id', 'uuid')}"
_BODIES = "SELECT body FROM games_event WHERE game_id = %s AND seq > %s AND seq <= %s ORDER BY seq"
_JOINED_BODIES = f"SELECT {'string_agg' if POSTGRESQL else 'group_concat'}(body, ',') FROM ({_BODIES}) bodies"
_OVERVIEW = f"SELECT {', '.join(OVERVIEW_COLUMNS)} FROM games_game WHERE id = %s"
_OVERVIEW_AND_EVENTS = f"SELECT {', '.join(OVERVIEW_COLUMNS)}, ({_JOINED_BODIES}) AS log FROM games_game WHERE id = %s"

decode_events = msgspec.json.Decoder(list[AnyEvent]).decode
decode_lobby = msgspec.json.Decoder(Lobby).decode
decode_state = msgspec.msgpack.Decoder(State).decode
_decode_autoplay = msgspec.json.Decoder(AutoplayState).decode


def load_query(game_id: UUID | None, key: str | None) -> Query:
    return Query(_LOAD, [key and key_hash(key), game_id, key])


def load(
    game_id: UUID | None, idempotency: IdempotencyKey | None = None, row: Row | None = None
) -> tuple[Record | None, Receipt | None]:
    """Return the game, and the receipt of an earlier request with the same key. Either may be None.

    `row` is that of `load_query`, if it has been read already.
    """
    account, key = (idempotency.account, idempotency.key) if idempotency else (None, None)
    row = row or load_query(game_id, key).row_for(account)
    assert row
    receipt = Receipt(row[0], as_uuid(row[1]), row[2], row[3]) if row[0] else None
    if idempotency and row[4] and not receipt:
        receipt = receipt_on(row[4], idempotency)
    return as_record(row[5:]) if row[5] else None, receipt


def overview_query(game_id: UUID, events: tuple[int, int] | None = None) -> Query:
    """Return the query for a game's `OVERVIEW_COLUMNS`. With `events`, (after, upto), a last column has their rows."""
    return Query(_OVERVIEW_AND_EVENTS, [game_id, *events, game_id]) if events else Query(_OVERVIEW, [game_id])


def load_all(game_ids: Iterable[UUID]) -> dict[UUID, Record]:
    """Return the games by their ids, without any that are damaged."""
    rows = all_rows(_LOAD_ALL, [as_list(game_ids)])
    return {record.id: record for row in rows if (record := readable_record(row))}


def as_overview(row: Row) -> Overview:
    """Decode a row that begins with `OVERVIEW_COLUMNS`. Raises `DamagedGame` if it can be neither read nor rebuilt."""
    return Overview(*_overview_fields(row))


def as_record(row: Row) -> Record:
    """Decode a row with the `COLUMNS` of a game, as `as_overview` does."""
    overview, (autoplay_json, revision, saved_at, due_at) = _overview_fields(row), row[len(OVERVIEW_COLUMNS) :]
    with Reading(as_uuid(row[0]), "proxies"):
        autoplay = _decode_autoplay(autoplay_json)
    return Record(*overview, autoplay, revision, as_time(saved_at), due_at and as_time(due_at))


def _overview_fields(row: Row) -> tuple[Lobby, State | None, datetime, datetime]:
    id, lobby_json, snapshot, snapshot_format, created_at, updated_at, *_ = row
    game_id = as_uuid(id)
    with Reading(game_id, "lobby"):
        lobby = decode_lobby(lobby_json)
        if lobby.id != game_id:
            raise ValueError("The lobby is that of another game.")
    is_dealt = any(player.seat is not None for player in lobby.players)
    state = _read_state(game_id, snapshot, snapshot_format) if is_dealt else None
    return lobby, state, as_time(created_at), as_time(updated_at)


def readable_record(row: Row) -> Record | None:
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


def read_events(game_id: UUID, after: int = 0, upto: int = _NO_END, joined: str | None = None) -> list[Event]:
    """Return the events numbered above `after`, up to `upto`. Raises `DamagedGame` at a gap or an unreadable one.

    `joined` is the last column of `overview_query`, if that has read them already. The rows are read before the packed
    log, because they go in the same transaction in which that comes.
    """
    if after >= upto:
        return []
    joined = joined or all_rows(_JOINED_BODIES, [game_id, after, upto])[0][0]
    with Reading(game_id, "log"):
        joined = ",".join(_packed_bodies(game_id)[after:upto]) if joined is None else joined
        return decode_log(joined, after)[: upto - after]


def unpacked_bodies(game_id: UUID) -> list[str]:
    """Return the stored JSON in the rows of a game's events."""
    return [body for (body,) in all_rows(_BODIES, [game_id, 0, _NO_END])]


def _packed_bodies(game_id: UUID) -> list[str]:
    packed = PackedLog.objects.filter(game=game_id).values_list("bodies", flat=True).first()
    return [] if packed is None else bz2.decompress(packed).decode().split("\0")


def decode_log(joined: str, after: int = 0) -> list[Event]:
    """Return the events whose JSON is joined by commas."""
    events: list[Any] = decode_events(f"[{joined}]")
    if [event.seq for event in events] != list(range(after + 1, after + 1 + len(events))):
        raise ValueError("The log has a gap.")
    return events

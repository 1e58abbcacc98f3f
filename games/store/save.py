"""Saving a change: the game's row, its new events, the receipt and the notices are written together or not at all."""

from collections.abc import Sequence
from functools import cache

import msgspec
from django.db import transaction
from django.db.models import Q
from msgspec.structs import replace

from accounts.delivery.outbox import notice_insert
from bohnanza_lib.sql import POSTGRESQL, one_row
from games.autoplay.fairness import awaited_players
from games.autoplay.settle import is_left_to_house_bots
from games.engine.events import Event
from games.lobby import ENDED, Lobby
from games.models.game import NOBODY, Game, Member
from games.models.ladder import Result
from games.store.feed_cursor import NEXT_STAMP
from games.store.load import SNAPSHOT_FORMAT
from games.store.reasons import split_off_reasons
from games.store.records import IdempotencyKey, NoticeTrigger, Record

_json, _msgpack = msgspec.json.Encoder(uuid_format="hex").encode, msgspec.msgpack.Encoder().encode

# `items` turns a JSON array into rows, with the columns `value` and `n`, which counts from 1.
if POSTGRESQL:
    _ITEMS = "json_array_elements_text(%s::json) WITH ORDINALITY AS items(value, n)"
else:
    _ITEMS = "(SELECT value, key + 1 AS n FROM json_each(%s)) AS items"

SWAP = f"""
    UPDATE games_game SET
        revision = revision + 1, status = %s, awaited = %s, lobby = %s, proxies = %s, snapshot = %s,
        snapshot_format = %s, updated_at = %s, saved_at = %s, due_at = %s,
        stamp = CASE WHEN %s THEN {NEXT_STAMP} ELSE stamp END
    WHERE id = %s AND revision = %s RETURNING 1
"""
APPEND = f"""
    INSERT INTO games_event (game_id, seq, body, reasons)
    SELECT %s, %s + n, value, CASE WHEN n = %s THEN %s END FROM {_ITEMS}
"""
REMEMBER = """
    INSERT INTO games_receipt (account_id, key, digest, game_id, after_seq, last_seq) SELECT %s, %s, %s, %s, %s, %s
"""

Statement = tuple[str, Sequence[object]]


class WriteConflict(Exception):
    """Another write to the game came first."""


def insert(record: Record) -> None:
    """Insert the row of a game that nobody is in yet. Call `save` in the same transaction."""
    Game.objects.create(
        id=record.id,
        revision=record.revision,
        stamp=0,
        invite_code=record.lobby.invite_code,
        snapshot_format=SNAPSHOT_FORMAT,
        created_at=record.created_at,
        updated_at=record.updated_at,
        saved_at=record.saved_at,
        **_listed_by(record.lobby),
    )


def save(
    before: Record,
    after: Record,
    events: Sequence[Event],
    idempotency: IdempotencyKey | None,
    notices: Sequence[NoticeTrigger],
) -> Record:
    """Store `after`, and return it as it would be loaded.

    Raises `WriteConflict`, and stores nothing, if the row has changed since `before` was read.
    """
    reasons = None
    if events and after.state:
        autoplay, reasons = split_off_reasons(after.state, after.autoplay)
        after = replace(after, autoplay=autoplay)
    writes = [_update_game(before, after)]
    if events:
        writes.append((APPEND, [after.id, before.version, len(events), reasons, _json(events).decode()]))
    if idempotency:
        receipt = [idempotency.account, idempotency.key, idempotency.digest, after.id, before.version, after.version]
        writes.append((REMEMBER, receipt))
    writes += [
        notice_insert(item.kind, after.id, item.accounts, after.saved_at, after.version, delay=item.delay)
        for item in notices
    ]
    if before.lobby is after.lobby and before.status == after.status == "playing":
        _write(writes)
    else:
        with transaction.atomic():
            _write(writes)
            _index_members(after)
            if _listed_by(after.lobby) != _listed_by(before.lobby):
                Game.objects.filter(id=after.id).update(**_listed_by(after.lobby))
            if after.state and after.state.is_over:  # a result, for the players' records and the ratings
                result = Result(pk=after.id, ended_at=after.updated_at, pending=after.state.public)
                Result.objects.bulk_create([result], ignore_conflicts=True)
                if before.status != after.status:
                    Game.objects.filter(id=after.id).update(packable_since=after.updated_at)
    return after


def awaited_column(record: Record) -> str:
    """Return a game's `Game.awaited`. In a pause, those who are away count as waited for too."""
    if (state := record.state) is None:
        return ""
    seats = state.waiting_on if state.paused else awaited_players(state, record.autoplay)
    awaited = " ".join([player.id.hex for player in record.lobby.players if player.seat in seats])
    if state.paused:
        return f"paused {awaited}"
    return NOBODY if is_left_to_house_bots(state) and not record.lobby.tournament else awaited


def _listed_by(lobby: Lobby) -> dict[str, object]:
    """Return the columns that copy a game's settings, so that lists can filter by them."""
    return {"public": lobby.visibility == "public", "pace": lobby.pace}


def _update_game(before: Record, after: Record) -> Statement:
    snapshot = _msgpack(after.state) if after.state else None
    awaited = awaited_column(after)
    row = after.status, awaited, _json(after.lobby).decode(), _json(after.autoplay).decode(), snapshot, SNAPSHOT_FORMAT
    times = after.updated_at, after.saved_at, after.due_at
    return SWAP, [*row, *times, after.updated_at != before.updated_at, after.id, before.revision]


def _write(writes: list[Statement]) -> None:
    """Run the update of the game's row and, if it found its revision, the inserts that follow it."""
    if POSTGRESQL:
        statement = as_one_statement(tuple([sql for sql, _ in writes]))
        if not one_row(statement, [param for _, params in writes for param in params]):
            raise WriteConflict
        return
    with transaction.atomic():
        if not one_row(*writes[0]):
            raise WriteConflict
        for write in writes[1:]:
            one_row(*write)


@cache
def as_one_statement(statements: tuple[str, ...]) -> str:
    """Join an update and its inserts into one statement, in which the inserts run only if the update matched.

    This makes a move on PostgreSQL one round trip, with no BEGIN and no COMMIT.
    """
    swap, *inserts = statements
    parts = [f"insert_{i} AS ({sql} WHERE EXISTS (SELECT FROM swapped))" for i, sql in enumerate(inserts)]
    return f"WITH {', '.join([f'swapped AS ({swap})', *parts])} SELECT 1 FROM swapped"


def _index_members(record: Record) -> None:
    """Bring the game's `Member` rows into line with its lobby."""
    roles = dict.fromkeys(record.lobby.invited, "invited") | dict.fromkeys(record.lobby.accounts, "joined")
    stamp = Game.objects.values_list("stamp", flat=True).get(id=record.id)
    ended = {"ended_at": record.updated_at, "stamp": stamp}
    marks = {"invited": ended, "joined": ended | {"ended_as": record.status}} if record.status in ENDED else {}
    Member.objects.bulk_create(
        [Member(game_id=record.id, account_id=id, role=role, **marks.get(role, {})) for id, role in roles.items()],
        update_conflicts=True,
        unique_fields=["game", "account"],
        update_fields=["role", "ended_at", "stamp", "ended_as"],
    )
    Member.objects.filter(~Q(account__in=roles), ~Q(role="gone"), game=record.id).update(role="gone", **ended)

"""The one way in which a game changes, whoever asks: a person, a bot, an order or a clock."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from datetime import UTC, datetime, timedelta
from uuid import UUID

from django.db import IntegrityError, transaction
from msgspec import Struct
from msgspec.structs import replace

from api_schema.errors import Refused, not_found
from bohnanza_lib.sql import Row
from games.autoplay.state import AutoplayState
from games.engine.events import Event
from games.engine.move import Illegal
from games.lobby import LOBBY_LIFETIME, Lobby
from games.models.game import Game
from games.notices.triggers import next_reminder, notices_for
from games.services.idempotency import require_same_request, run_once
from games.store import pubsub
from games.store.load import load, read_events
from games.store.records import Change, IdempotencyKey, Receipt, Record
from games.store.save import WriteConflict, insert, save

MAX_WRITES = 20_000  # far more than any game needs; past it, a request that is free to repeat stores nothing more
CLOCK_TOLERANCE = timedelta(seconds=10)  # a longer step of the machine's clock, either way, counts as a jump

MakeChange = Callable[[Record, datetime], Change]  # gets the game and the time, and may raise `Refused`


class WriteResult(Struct, frozen=True):
    """The game after a write, and the events that the write added."""

    record: Record
    events: Sequence[Event]
    replayed: bool = False  # the request repeated an idempotency key, so nothing was written


def write(game_id: UUID, make_change: MakeChange, idempotency: IdempotencyKey | None = None) -> WriteResult:
    """Change a game under its row lock, in a transaction in which `make_change` may write other rows too."""

    def locked() -> WriteResult:
        Game.objects.select_for_update(no_key=True).filter(id=game_id).values("id").first()
        return _load_and_commit(game_id, make_change, idempotency)

    return run_once(idempotency, locked, _replay)


def write_optimistically(
    game_id: UUID, make_change: MakeChange, idempotency: IdempotencyKey | None = None, row: Row | None = None
) -> WriteResult:
    """Change a game without locking it. If another write comes first, try again under the lock.

    `make_change` may therefore run twice, and must leave any write of its own to `Change.on_save`. `row` is that of
    `load_query`, if it has been read already.
    """
    try:
        return _load_and_commit(game_id, make_change, idempotency, row)
    except (WriteConflict, IntegrityError):
        return write(game_id, make_change, idempotency)


def create(lobby: Lobby, make_change: MakeChange, idempotency: IdempotencyKey | None = None) -> WriteResult:
    """Insert a new game. `make_change` gets it with nobody in it, and seats the first players."""

    def inserted() -> WriteResult:
        now = datetime.now(UTC)
        record = Record(lobby, None, now, now, AutoplayState(), 0, now, None)
        insert(record)
        return _commit(record, make_change, idempotency)

    return run_once(idempotency, inserted, _replay)


def _load_and_commit(
    game_id: UUID, make_change: MakeChange, idempotency: IdempotencyKey | None, row: Row | None = None
) -> WriteResult:
    record, receipt = load(game_id, idempotency, row)
    if idempotency and receipt:
        require_same_request(idempotency, receipt.digest)
        return _replay(receipt)
    if record is None:
        raise not_found()
    return _commit(record, make_change, idempotency)


def _commit(before: Record, make_change: MakeChange, idempotency: IdempotencyKey | None) -> WriteResult:
    """Work out the change, save it, and wake those who wait for the game."""
    now = datetime.now(UTC)
    if now <= before.saved_at <= now + CLOCK_TOLERANCE:  # servers' clocks differ a little, but writes stay in order
        now = before.saved_at + timedelta.resolution
    try:
        change = make_change(before, now.replace(microsecond=0))
    except Illegal as illegal:
        raise Refused(409, illegal.code, illegal.detail) from None
    after = _apply(before, change, now)
    if after.updated_at == before.updated_at and before.revision >= MAX_WRITES:
        idempotency = None  # the request changed nothing, so it is as safe to repeat without a receipt
    notices = notices_for(before, after, change.events, change.actor)
    with transaction.atomic() if change.on_save else nullcontext():
        after = save(before, after, change.events, idempotency, notices)
        if change.on_save:
            change.on_save()
    if after.updated_at != before.updated_at:
        lobbies = [after.lobby] if after.lobby is before.lobby else [before.lobby, after.lobby]
        topics = [after.id, *(account for lobby in lobbies for account in (*lobby.accounts, *lobby.invited))]
        transaction.on_commit(lambda: pubsub.publish(topics))
    return WriteResult(after, change.events)


def _apply(before: Record, change: Change, now: datetime) -> Record:
    """Return the record after the change, with the time at which the sweeper next has work in it."""
    after = replace(before, lobby=change.lobby, revision=before.revision + 1, saved_at=now)
    if change.events or change.touches_feed or (change.lobby != before.lobby and not change.keeps_date):
        after = replace(after, updated_at=now)
    if change.autoplay:
        after = replace(after, autoplay=change.autoplay)
    if change.settled:
        after = replace(after, state=change.settled.state, autoplay=change.settled.autoplay)
        due = [time for time in (change.settled.due_at, next_reminder(after)) if time]
        return replace(after, due_at=min(due, default=None))
    if after.state is None:
        closes_at = change.closes_at or after.created_at + LOBBY_LIFETIME
        return replace(after, due_at=closes_at if after.status == "open" else None)
    return after


def _replay(receipt: Receipt) -> WriteResult:
    record, _ = load(receipt.game)
    assert record
    return WriteResult(record, read_events(receipt.game, receipt.after_seq, receipt.last_seq), replayed=True)

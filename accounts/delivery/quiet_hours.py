"""Merging a channel's notices, and holding them back for quiet hours or a daily digest."""

from datetime import datetime
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from msgspec import Struct
from msgspec.structs import replace

from accounts.delivery.outbox import takes_mail
from accounts.delivery.preferences import preferences
from accounts.models.outbox import Channel, Notice
from bohnanza_lib.sql import all_rows, as_list, as_time, as_uuid, in_list
from bohnanza_lib.times import next_occurrence

# These run for every message, and through the ORM they would take a tenth of its time.
_QUEUED = f"""
    SELECT channel_id, kind, game_id, tournament_id, id, nonce, created_at, due_at, push_wait_ends
    FROM accounts_notice WHERE {in_list("channel_id", "uuid")} ORDER BY id
"""
_DELETE = f"DELETE FROM accounts_notice WHERE {in_list('id', 'bigint')}"


class Merged(Struct, frozen=True):
    """All of a channel's notices of one kind about one game or tournament."""

    kind: str
    game_id: UUID | None
    tournament_id: UUID | None
    ids: tuple[int, ...]  # of the rows, oldest first
    nonce: str  # of the latest row
    created_at: datetime  # of the earliest, or new notices would postpone an overdue digest
    due_at: datetime  # of the latest, so that someone who is playing right now gets no mail about each move
    push_wait_ends: datetime | None  # the earliest


def queued_notices(channels: list[Channel]) -> dict[UUID, list[Merged]]:
    """Return each channel's notices by its id: one for each kind and game, oldest first."""
    rows: dict[tuple[Any, ...], list[tuple[Any, ...]]] = {}
    for row in all_rows(_QUEUED, [as_list(channel.id for channel in channels)]):
        rows.setdefault(row[:4], []).append(row[4:])
    queued: dict[UUID, list[Merged]] = {channel.id: [] for channel in channels}
    for (channel, kind, game, tournament), same in sorted(rows.items(), key=lambda item: item[1][-1][0]):
        ids, nonces, created, due, waits = zip(*same, strict=True)
        about = game and as_uuid(game), tournament and as_uuid(tournament)
        times = as_time(created[0]), as_time(due[-1])
        wait_ends = min(map(as_time, filter(None, waits)), default=None)
        queued[as_uuid(channel)].append(Merged(kind, *about, ids, nonces[-1], *times, wait_ends))
    return queued


def sendable_notices(channel: Channel, notices: list[Merged], now: datetime) -> list[Merged]:
    """Return the channel's notices if they may be sent now.

    During quiet hours or before a digest, postpone them and return none. If the channel is off, delete them.
    """
    account = channel.account
    if not (channel.enabled and account.is_active and (channel.kind != "mail" or takes_mail(account))):
        channel.notices.all().delete()
        return []
    if notices and (until := _held_until(channel, min(notice.created_at for notice in notices), now)) > now:
        keep_latest(notices)
        channel.notices.filter(due_at__lt=until).update(due_at=until)
        return []
    return notices


def is_digest(channel: Channel) -> bool:
    return channel.kind == "mail" and preferences(channel.account).digest_hour is not None


def discard(notices: list[Merged]) -> None:
    if notices:
        all_rows(_DELETE, [as_list(id for notice in notices for id in notice.ids)])


def keep_latest(notices: list[Merged]) -> None:
    """Reduce each notice that has to wait to its latest row, so that an outbox that stands still does not grow."""
    repeated = [notice for notice in notices if len(notice.ids) > 1]
    for notice in repeated:
        Notice.objects.filter(id=notice.ids[-1]).update(created_at=notice.created_at)
    discard([replace(notice, ids=notice.ids[:-1]) for notice in repeated])


def _held_until(channel: Channel, oldest: datetime, now: datetime) -> datetime:
    """Return the time before which nothing may be sent on the channel."""
    wanted, zone = preferences(channel.account), ZoneInfo(channel.account.time_zone)
    if channel.kind == "mail" and wanted.digest_hour is not None:
        return next_occurrence(wanted.digest_hour, max(oldest, channel.sent_at or oldest), zone)
    return wanted.end_of_quiet(now, zone)

"""Who is told of a change. This runs inside every move, so it makes no query."""

from collections.abc import Sequence
from datetime import datetime

from games.engine.events import Event
from games.store.records import News, Record


def news_of(before: Record, after: Record, events: Sequence[Event]) -> list[News]:
    """`before.saved_at` and `after.saved_at` span the time since the last write, so a reminder falls in one span."""
    if before.status != after.status:
        kind = "game_started" if after.status == "playing" else f"game_{after.status}"
        return [News(kind, after.lobby.accounts)]
    return []


def next_reminder(record: Record) -> datetime | None:
    """When, after `record.saved_at`, there will be news even if nothing happens."""
    return None

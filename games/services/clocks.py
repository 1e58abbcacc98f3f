"""What happens to a game when its time comes."""

from collections.abc import Sequence
from datetime import datetime
from uuid import UUID

from games.bots import settle
from games.engine.clock import Outage
from games.services.writing import write_quickly
from games.store.records import Change, Record


def outages(due_at: datetime | None, now: datetime) -> Sequence[Outage]:
    return ()


def run_clock(game_id: UUID) -> None:
    def decide(record: Record, now: datetime) -> Change:
        if record.state is None:
            return Change(record.lobby)
        return Change(record.lobby, settle.tick(record.state, record.proxies, now, outages(record.due_at, now)))

    write_quickly(game_id, decide)

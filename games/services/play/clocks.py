"""Applying a game's deadlines, and giving back the time that an outage or a jump of the machine's clock would cost.

The sweeper records a heartbeat every second. A long step ahead between two heartbeats is an outage, whether the service
was down or the clock jumped. A long step back means that the clock was set back. After either, every running game is
visited once, and `games.engine.clock` corrects its timers.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
from uuid import UUID

from django.db import IntegrityError, transaction
from django.db.models import F
from msgspec.structs import replace

from accounts.models.account import Account
from bohnanza_lib import times
from bohnanza_lib.sql import all_rows, as_time
from games.autoplay import settle
from games.engine.clock import Outage, time_lost
from games.engine.state import LONG_AGO
from games.lobby import LOBBY_LIFETIME
from games.models.game import Game, Member
from games.models.heartbeat import Gap, Heartbeat
from games.models.ladder import Ticket
from games.services.play.commit import CLOCK_TOLERANCE, WriteResult, write_optimistically
from games.services.play.deserters import deserters, unseat
from games.store.records import Change, Record

# A game that was handed to a worker comes due again after this, so that a killed worker makes no deadline 5 s late.
LEASE = timedelta(seconds=2.5)
OUTAGE_LIFE = timedelta(days=60)  # twice the longest deadline or pause

# These two run for every deadline. Every running game is extended soon after an outage, so older ones do not matter.
_OUTAGES = "SELECT h.at, g.began, g.ended FROM games_heartbeat h LEFT JOIN games_gap g ON true ORDER BY 2 DESC LIMIT 50"
_BEAT = "UPDATE games_heartbeat SET at = %s WHERE at BETWEEN %s AND %s RETURNING 1"


def run_clock(game_id: UUID) -> WriteResult:
    """Apply whatever has come due in a game. An open game is cancelled if it has not filled in time."""

    def apply_due(record: Record, now: datetime) -> Change:
        if record.state:
            settled = settle.tick(record.state, record.autoplay, now, read_outages(now))
            gone = deserters(record.lobby, settled.events)
            return Change(record.lobby, settled, on_save=partial(unseat, gone) if gone else None)
        created_at = times.to_the_second(record.created_at)
        closes_at = created_at + LOBBY_LIFETIME + time_lost(read_outages(now), created_at, now)
        return Change(replace(record.lobby, cancelled=True) if now >= closes_at else record.lobby, closes_at=closes_at)

    return write_optimistically(game_id, apply_due)


def outages_if_overdue(record: Record, now: datetime) -> Sequence[Outage]:
    """Return the outages for a request, which may come before the sweeper. Only an overdue game costs a query."""
    return read_outages(now) if record.due_at and record.due_at <= now + CLOCK_TOLERANCE else ()


def read_outages(now: datetime) -> Sequence[Outage]:
    """Return the latest outages, including one that is still going on."""
    if not (rows := all_rows(_OUTAGES, [])):
        return ()
    last_heartbeat, gaps = as_time(rows[0][0]), {as_time(began): as_time(ended) for _, began, ended in rows if began}
    if now - last_heartbeat > CLOCK_TOLERANCE:
        gaps.setdefault(last_heartbeat, now)
    return [Outage(*gap) for gap in gaps.items()]


def forget_outages() -> None:
    """Delete the outages after which the service has run for longer than any timer lasts."""
    now = times.now()
    cutoff = now - OUTAGE_LIFE - time_lost(read_outages(now), LONG_AGO, now)
    Gap.objects.filter(ended__lt=cutoff).delete()


def record_heartbeat() -> None:
    """Note that the clocks are running, and deal with an outage or a jump since the last heartbeat."""
    now = times.now()
    if all_rows(_BEAT, [now, now - CLOCK_TOLERANCE, now]):
        return
    last = Heartbeat.objects.get_or_create(id=1, defaults={"at": now})[0].at
    now = times.now()  # after the query, or a slow one would look like a jump back
    if not last <= now <= last + CLOCK_TOLERANCE:
        with transaction.atomic():
            if Heartbeat.objects.filter(at=last).update(at=now):  # of several sweepers, only one does this
                _handle_jump(last, now)


def _handle_jump(last: datetime, now: datetime) -> None:
    if abs(now - last) > CLOCK_TOLERANCE:
        Heartbeat.objects.update(extended_to=UUID(int=0))  # `games_to_extend` starts over
    if now > last:
        Gap.objects.create(began=last, ended=now)
        return
    # An outage that ends in the future would extend every deadline again and again.
    Gap.objects.filter(began__gte=now).delete()
    Gap.objects.filter(ended__gt=now).update(ended=now)
    if last - now > CLOCK_TOLERANCE:
        Account.objects.filter(erasing_due_at__gt=now).update(erasing_due_at=now + timedelta(minutes=1))
        Member.objects.filter(due_at__gt=now).update(due_at=now)
        shifted = {column: F(column) - (last - now) for column in ("created_at", "expires_at", "house_bots_at")}
        Ticket.objects.filter(status="waiting", created_at__gt=now + CLOCK_TOLERANCE).update(**shifted)
        _restore_tickets(now)


def _restore_tickets(now: datetime) -> None:
    """Put back the tickets that expired only because the clock was ahead, unless their owner has taken a new one."""
    for ticket in Ticket.objects.filter(status="expired", expires_at__gt=now).values_list("id", flat=True):
        with suppress(IntegrityError), transaction.atomic():
            Ticket.objects.filter(id=ticket).update(status="waiting")


def games_to_extend(batch: int = 20) -> Iterator[list[UUID]]:
    """Yield the running games that have not been visited since the last jump, claiming each batch first.

    A batch that is lost costs nobody time, because a game is also extended when it comes due.
    """
    while after := Heartbeat.objects.values_list("extended_to", flat=True).first():
        running = Game.objects.filter(id__gt=after, status="playing").order_by("id")
        ids = list(running.values_list("id", flat=True)[:batch])
        if Heartbeat.objects.filter(extended_to=after).update(extended_to=ids[-1] if ids else None):
            yield ids

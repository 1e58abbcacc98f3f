"""The channels that one thread has leased, and what is saved about each when its delivery ends."""

import logging
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime, timedelta

from django.db.models import QuerySet
from django.utils import timezone

from accounts.delivery.errors import DeliveryFailed, MailRefused, ServiceUnavailable, retry_delay
from accounts.delivery.leases import LEASE_SECONDS, kept_leased
from accounts.delivery.outbox import pause
from accounts.models.outbox import Channel
from bohnanza_lib.sql import all_rows, as_list, as_uuid, in_list

# The ORM cannot say which rows an UPDATE changed.
_LEASE = f"""
    UPDATE accounts_channel SET free_at = %s, paused_at = %s
    WHERE {in_list("id", "uuid")} AND free_at <= %s RETURNING id
"""

log = logging.getLogger(__name__)


class Batch:
    """Channels of one kind, which other workers keep off until they are released."""

    def __init__(self, listed: list[Channel], listed_at: datetime) -> None:
        """Lease those of the channels that no other worker has had since they were listed."""
        now, listed_ids = timezone.now(), as_list(channel.id for channel in listed)
        self.leased_until = now + timedelta(seconds=LEASE_SECONDS)
        leased = all_rows(_LEASE, [self.leased_until, now, listed_ids, listed_at])
        ids = {as_uuid(row[0]) for row in leased}
        self.channels = [channel for channel in listed if channel.id in ids]  # those that are still leased
        self.is_service_down = self.is_unfinished = False

    def kept_leased(self) -> AbstractContextManager[None]:
        return kept_leased(_rows(self.channels), "free_at", self.leased_until, "paused_at")

    @contextmanager
    def attempt(self, channel: Channel) -> Iterator[None]:
        """Have an error in the block fail this channel alone."""
        try:
            yield
        except Exception as error:
            self.fail(channel, error)

    def fail(self, channel: Channel, error: Exception) -> None:
        """Log a failed delivery, and pause its channel until the next attempt."""
        if isinstance(error, DeliveryFailed):
            log.warning("A %s notice was not sent, and will be tried again: %s", channel.kind, error.reason)
        else:
            log.error("A %s notice failed, and will be tried again", channel.kind, exc_info=error)
        self.channels = [other for other in self.channels if other is not channel]
        self.is_service_down |= isinstance(error, ServiceUnavailable)
        now, failures = timezone.now(), channel.failures + 1
        delay = retry_delay(failures, error)
        refused_since = (channel.failing_since or now) if isinstance(error, MailRefused) else None
        pause(_rows([channel]), delay, failures=failures, failing_since=refused_since)
        if type(error) is DeliveryFailed:  # only this device failed, so do not count its notices as late
            channel.notices.filter(due_at__lt=now + delay).update(due_at=now + delay)

    def put_back(self, channels: list[Channel]) -> None:
        """Release channels whose turn did not come, so that they keep their place in the line."""
        self.is_unfinished = True
        self.release(channels, min(channel.free_at for channel in channels))

    def release(self, channels: list[Channel], free_at: datetime) -> None:
        _rows(channels).update(free_at=free_at, paused_at=timezone.now())
        released = set(channels)
        self.channels = [other for other in self.channels if other not in released]


def record_success(channels: list[Channel]) -> None:
    for channel in channels:
        channel.failures, channel.failing_since = 0, None
    _rows(channels).update(sent_at=timezone.now(), failures=0, failing_since=None)


def forget_failures(channel: Channel) -> None:
    """Let the channel's next message start afresh, since the one that failed is no longer to be sent."""
    if channel.failures:
        _rows([channel]).update(failures=0, failing_since=None)


def record_failure(channel: Channel) -> None:
    channel.failures, channel.failing_since = channel.failures + 1, channel.failing_since or timezone.now()
    _rows([channel]).update(failures=channel.failures, failing_since=channel.failing_since)


def _rows(channels: list[Channel]) -> QuerySet[Channel]:
    return Channel.objects.filter(id__in=[channel.id for channel in channels])

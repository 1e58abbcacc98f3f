"""The channels that one thread has leased, and what is saved about each when its delivery ends."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.utils import timezone

from accounts.delivery.errors import DeliveryFailed, ServiceUnavailable, retry_delay
from accounts.delivery.outbox import pause
from accounts.models.outbox import Channel
from bohnanza_lib.sql import POSTGRESQL, all_rows, as_list, as_uuid, in_list

LEASE_SECONDS = 45  # longer than any batch. If a worker dies, its channels are free again after this time

# These run for every batch, and the ORM would take longer than the database. None waits for the disk, since a crash
# that undoes one at worst delays or repeats a delivery.
_RETURNING = "RETURNING id, set_config('synchronous_commit', 'off', true)" if POSTGRESQL else "RETURNING id"
_LISTED = in_list("id", "uuid")
_LEASE = f"UPDATE accounts_channel SET free_at = %s, paused_at = %s WHERE {_LISTED} AND free_at <= %s {_RETURNING}"
_RELEASE = f"UPDATE accounts_channel SET free_at = %s, paused_at = %s WHERE {_LISTED} {_RETURNING}"
_SUCCEED = f"UPDATE accounts_channel SET sent_at = %s, failures = 0, failing_since = NULL WHERE {_LISTED} {_RETURNING}"

log = logging.getLogger(__name__)


class Batch:
    """Channels of one kind, which other workers keep off until they are released."""

    def __init__(self, listed: list[Channel], listed_at: datetime) -> None:
        """Lease those of the channels that no other worker has had since they were listed."""
        now = timezone.now()
        leased = all_rows(_LEASE, [now + timedelta(seconds=LEASE_SECONDS), now, _ids(listed), listed_at])
        ids = {as_uuid(row[0]) for row in leased}
        self.channels = [channel for channel in listed if channel.id in ids]  # those that are still leased
        self.is_service_down = False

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
        record_failure(channel)
        delay = retry_delay(channel.failures, error)
        again = timezone.now() + delay
        pause(Channel.objects.filter(id=channel.id), delay)
        if type(error) is DeliveryFailed:  # only this recipient failed, so do not count its notices as late
            channel.notices.filter(due_at__lt=again).update(due_at=again)

    def put_back(self, channels: list[Channel]) -> None:
        """Release channels whose turn did not come, so that they keep their place in the line."""
        self.release(channels, min(channel.free_at for channel in channels))

    def release(self, channels: list[Channel], free_at: datetime) -> None:
        if channels:
            all_rows(_RELEASE, [free_at, timezone.now(), _ids(channels)])
            released = set(channels)
            self.channels = [other for other in self.channels if other not in released]


def record_success(channels: list[Channel]) -> None:
    for channel in channels:
        channel.failures, channel.failing_since = 0, None
    if channels:
        all_rows(_SUCCEED, [timezone.now(), _ids(channels)])


def record_failure(channel: Channel) -> None:
    channel.failures, channel.failing_since = channel.failures + 1, channel.failing_since or timezone.now()
    Channel.objects.filter(id=channel.id).update(failures=channel.failures, failing_since=channel.failing_since)


def _ids(channels: Iterable[Channel]) -> str:
    return as_list(channel.id for channel in channels)

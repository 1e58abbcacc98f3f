"""Sharing a worker's threads among the channels, so that a host that hangs holds up only its own deliveries.

The outbox is a table and not a task queue, because a notice must be saved in the same transaction as its move. A Celery
message only tells a thread to look for work, so losing one loses no notice.
"""

import threading
from collections import Counter, defaultdict
from collections.abc import Callable
from datetime import timedelta
from math import ceil

from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from accounts.delivery.batch import Batch
from accounts.models.outbox import Channel, Notice, unexpired

THREADS = {"mail": 3, "push": 4, "webhook": 8}  # their sum is below the number of the queue's worker threads
# The channels of one host form a group, and so do all those whose last delivery failed. A group may use this many
# threads, so that receivers that hang cannot take them all.
_THREADS_PER_GROUP = 3
# The queries for a batch cost as much as several messages, so a further thread helps only with more channels than this.
_BATCH = {"mail": 30, "push": 10, "webhook": 1}
_FAILING = ""  # the name of the group of failing channels
# One query lists the next channels, since it costs more than a whole mail. The list holds their accounts' settings, so
# it is used only for a short time.
_LIST_LENGTH, _LIST_LIFE = 240, timedelta(seconds=1)

Deliver = Callable[[Batch], timedelta | None]  # sends what is due, and may return a pause before the next time


def due_channels() -> QuerySet[Channel]:
    """Return the channels that have a notice due and are neither leased, paused nor expired."""
    now = timezone.now()
    due = Notice.objects.filter(due_at__lte=now).values("channel")
    return Channel.objects.filter(unexpired(), free_at__lte=now, id__in=due)


def threads_wanted() -> Counter[str]:
    """Return for each kind of channel how many threads its due notices would keep busy."""
    wanted = Counter[str]()
    for kind, _, failures, count in due_channels().values_list("kind", "lane", "failures").annotate(Count("id")):
        wanted[kind] += count if failures else ceil(count / _BATCH[kind])
    return wanted


class Dispatcher:
    """Hands the channels of one kind to this process's threads."""

    def __init__(self, kind: str, deliver: Deliver) -> None:
        self.kind, self.deliver = kind, deliver
        self.threads = threading.Semaphore(THREADS[kind])
        self.lock, self.busy = threading.Lock(), Counter[str]()
        self.listed: list[list[Channel]] = []  # the next batches; the one that has waited longest is last
        self.listed_at = timezone.now()
        self.has_listed_all = False  # the rest is then left to the next sweep, so that it goes as one batch
        self.is_service_down = False  # as the last batch found it

    def forget_list(self) -> None:
        """Have the next delivery look at the outbox afresh."""
        with self.lock:
            self.listed, self.has_listed_all = [], False

    def deliver_next(self) -> bool:
        """Lease one batch and send what is due in it. Return whether the caller should try another."""
        with self.lock:
            if not (channels := self._next_channels()):
                return False
            groups, listed_at = _groups(channels[0]), self.listed_at
            self.busy += groups
        try:
            batch = Batch(channels, listed_at)
            if batch.channels:
                self._deliver(batch)
            self.is_service_down = batch.is_service_down
            self.has_listed_all &= not batch.is_unfinished
            return not batch.is_service_down
        finally:
            with self.lock:
                self.busy -= groups

    def _deliver(self, batch: Batch) -> None:
        try:
            with batch.kept_leased():
                delay = self.deliver(batch) or timedelta()
            batch.release(batch.channels, timezone.now() + delay)
        except Exception as error:
            for channel in batch.channels:
                batch.fail(channel, error)

    def _next_channels(self) -> list[Channel]:
        """Return the batch that has waited longest, passing over groups that already use all their threads."""
        full = [group for group, threads in self.busy.items() if threads >= _THREADS_PER_GROUP]
        while self.listed and abs(timezone.now() - self.listed_at) < _LIST_LIFE:
            channels = self.listed.pop()
            if _groups(channels[0]).keys().isdisjoint(full):
                return channels
        if self.has_listed_all and not self.listed:
            return []
        free = due_channels().filter(kind=self.kind).select_related("account").order_by("free_at")
        if full:
            free = free.exclude(lane__in=full).filter(Q(failures=0) if _FAILING in full else Q())
        channels = list(free[:_LIST_LENGTH])
        self.listed, self.listed_at = self._in_batches(channels), timezone.now()
        self.has_listed_all = _BATCH[self.kind] > 1 and len(channels) < _LIST_LENGTH
        return self.listed.pop() if self.listed else []

    def _in_batches(self, channels: list[Channel]) -> list[list[Channel]]:
        """Put together the channels of mail, which all goes to one relay, and the devices of each push service.

        One that is failing goes alone, since it may hang. So do all while the relay is down, or mails would be written
        in vain.
        """
        batches, by_lane = [[channel] for channel in channels if channel.failures], defaultdict(list)
        for channel in channels:
            if not channel.failures:
                by_lane[channel.lane].append(channel)
        for together in by_lane.values():
            size = 1 if self.is_service_down else _BATCH[self.kind]
            batches += [together[start : start + size] for start in range(0, len(together), size)]
        return sorted(batches, key=lambda batch: batch[0].free_at)[::-1]


def _groups(channel: Channel) -> Counter[str]:
    return Counter([channel.lane, _FAILING] if channel.failures else [channel.lane])

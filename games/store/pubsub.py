"""Tells every server process which games have changed, so that it can wake the long polls that wait for them.

A topic is the id of a game or a tournament, or of an account in it. If a message is lost, the client learns of the
change with its next request.
"""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from queue import SimpleQueue
from uuid import UUID

from django.db import connection

from bohnanza_lib.sql import POSTGRESQL, all_rows, one_row
from games.models.game import Game, Member
from games.models.tournaments import Participant
from games.store.feed_cursor import ERA_AND_NOW, committed

_TOPICS_PER_NOTIFY = 200  # its payload is limited to 8,000 bytes

log = logging.getLogger(__name__)


def publish(topics: Iterable[UUID]) -> None:
    """Announce that the topics have changed. Call it after the commit; a thread sends them, so it never waits."""
    if POSTGRESQL:
        _publish_queue().put(topics)


@cache
def _publish_queue() -> SimpleQueue[Iterable[UUID]]:
    """Return the queue of topics to send, and start its thread on the first call."""
    queue: SimpleQueue[Iterable[UUID]] = SimpleQueue()
    threading.Thread(target=_send_forever, args=[queue], name="pubsub", daemon=True).start()
    return queue


def _send_forever(queue: SimpleQueue[Iterable[UUID]]) -> None:
    topics: set[UUID] = set()
    while True:
        while not topics or not queue.empty():
            topics.update(queue.get())
        batch = list(topics)[:_TOPICS_PER_NOTIFY]
        try:
            one_row("SELECT pg_notify('bohnanza', %s)", [" ".join(map(str, batch))])
        except Exception:
            connection.close()
            time.sleep(0.5)
        else:
            topics.difference_update(batch)
            # Pause for 10 to 50 ms, longer the more has changed, so that under load many moves share one NOTIFY.
            time.sleep(min(max(len(batch), 10), 50) / 1000)


def listen(wake: Callable[[list[str] | None], object]) -> None:
    """Call `wake` with each batch of changed topics, for ever. It gets None when some may have been missed."""
    while True:
        try:
            for topics in _notified() if POSTGRESQL else _polled():
                wake(topics)
        except Exception as error:
            log.warning("Cannot listen for changes: %s", str(error).partition("\n")[0])
            connection.close()
            time.sleep(1)


def _notified() -> Iterator[list[str] | None]:
    connection.cursor().execute("LISTEN bohnanza")
    yield None
    for notification in connection.connection.notifies():
        yield notification.payload.split()


def _polled() -> Iterator[list[str] | None]:
    """Yield the changed topics by polling, because SQLite has no NOTIFY."""
    _, seen = committed(*all_rows(ERA_AND_NOW, [])[0])
    yield None
    while True:
        time.sleep(0.05)
        if (now := committed(*all_rows(ERA_AND_NOW, [])[0])[1]) != seen:
            changed = Game.objects.filter(stamp__gte=seen.horizon)
            members = Member.objects.filter(game__in=changed).values_list("game", "account")
            participants = Participant.objects.filter(stamp__gte=seen.horizon).values_list("tournament", "account")
            yield [str(topic) for row in (*members, *participants) for topic in row]
            seen = now

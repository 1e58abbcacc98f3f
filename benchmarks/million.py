"""The two parts that all processes share, each alone at the rate of a million games: `python -m benchmarks.million`.

docs/hosts/million.md has the method.
"""

import multiprocessing
import os
import selectors
import tempfile
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import cycle
from queue import SimpleQueue
from random import Random
from typing import Any
from uuid import UUID

import django
import psutil
import psycopg
from django.core.management import call_command
from django.db import connection
from django.utils import timezone

from benchmarks.capacity import model
from benchmarks.rig.servers import durable_postgres
from tests.harness.server import environment

SECONDS, OUTBOX_SECONDS = 10, 20
SIZES = {250_000: (5, 12), 1_000_000: (20, 48)}  # games: workers, and processes of the API
MAIL_SECONDS = 0.006  # of a worker's core, for each mail
_FORK = multiprocessing.get_context("fork")


def arrivals(rate: float, step: float, seconds: float = SECONDS) -> Iterator[int]:
    """Yield, after each step of time, how many things have happened since the last at this steady rate."""
    began, done = time.monotonic(), 0
    while (elapsed := time.monotonic() - began) < seconds:
        yield (count := int(elapsed * rate) - done)
        done += count
        time.sleep(step)


def in_a_thread(work: Callable[..., object], *arguments: object) -> None:
    threading.Thread(target=work, args=arguments, daemon=True).start()


def seconds_of(postgres: Any) -> float:
    first = psutil.Process(postgres.pid)
    return sum(first.cpu_times()[:4]) + sum(sum(child.cpu_times()[:2]) for child in first.children())


class Notify:
    """The server's own senders, and as many listeners. One is real, and the others only empty their sockets."""

    def __init__(self, postgres: Any) -> None:
        from games.store import pubsub

        self.postgres, self.published, self.delays = postgres, dict[str, float](), list[float]()
        self.heard = 0
        in_a_thread(pubsub.listen, self._hear)

    def _hear(self, topics: list[str] | None) -> None:
        self.heard += 1
        self.delays += [time.monotonic() - at for topic in topics or () if (at := self.published.pop(topic, None))]

    def run(self, load: model.Load, processes: int) -> str:
        from games.store import pubsub

        queues: list[Any] = [SimpleQueue() for _ in range(processes)]
        with ExitStack() as stack, selectors.DefaultSelector() as listeners:
            for queue in queues:
                in_a_thread(pubsub._send_forever, queue)
            for _ in range(processes - 1):
                listener = psycopg.connect(self.postgres.url(), autocommit=True)
                stack.callback(listener.close)
                listener.execute("LISTEN bohnanza")
                listeners.register(listener.fileno(), selectors.EVENT_READ)
            dice, used, self.heard, self.delays = Random(0), seconds_of(self.postgres), 0, []
            for moves in arrivals(load.rate(model.MOVES), 0.002):
                for _ in range(moves):
                    topics = [UUID(int=dice.getrandbits(128)) for _ in range(1 + model.SEATS)]
                    self.published[str(topics[0])] = time.monotonic()
                    dice.choice(queues).put(topics)
                for key, _ in listeners.select(0):
                    os.read(key.fd, 2**20)
            cores = (seconds_of(self.postgres) - used) / SECONDS
        slowest = 1000 * sorted(self.delays)[int(len(self.delays) * 0.99)]
        rates = f"{len(self.delays) / SECONDS:.0f} moves a second in {self.heard / SECONDS:.0f} notifications"
        return f"{processes} processes: {rates}, p99 {slowest:.0f} ms, {cores:.2f} cores of PostgreSQL"


class Outbox:
    """The server's own listing and leasing of channels. A mail is not written, and only keeps its worker waiting."""

    def __init__(self, postgres: Any) -> None:
        from accounts.models.account import Account
        from accounts.models.outbox import Channel

        accounts = Account.objects.bulk_create(Account(username=f"a{n}", folded_name=f"a{n}") for n in range(20_000))
        self.channels = cycle(Channel.objects.bulk_create(Channel(account=each, kind="mail") for each in accounts))
        self.postgres = postgres
        connection.cursor().execute("ANALYZE accounts_account, accounts_channel")

    def run(self, load: model.Load, workers: int) -> str:
        from accounts.delivery.dispatcher import THREADS, threads_wanted
        from accounts.models.outbox import Notice

        connection.close()  # or the workers would share it
        tasks = _FORK.SimpleQueue()
        processes = [_FORK.Process(target=_work, args=[tasks]) for _ in range(workers)]
        for process in processes:
            process.start()
        used, own, queued = seconds_of(self.postgres), -sum(os.times()[2:4]), 0
        for mails in arrivals(load.rate(model.MAILS), 1, OUTBOX_SECONDS):
            waiting, queued, now = Notice.objects.count(), queued + mails, timezone.now()
            Notice.objects.bulk_create(
                Notice(channel=next(self.channels), kind="your_move", created_at=now, due_at=now) for _ in range(mails)
            )
            for _ in range(min(threads_wanted()["mail"], THREADS["mail"])):
                tasks.put(None)
        cores = (seconds_of(self.postgres) - used) / OUTBOX_SECONDS
        for process in processes:
            process.kill()
            process.join()
        own += sum(os.times()[2:4])
        Notice.objects.all().delete()
        rates = f"{load.rate(model.MAILS):.0f} mails a second, and {waiting} of {queued} were left waiting"
        return f"{workers} workers: {rates}, {cores:.2f} cores of PostgreSQL and {own / OUTBOX_SECONDS:.2f} of workers"


def _work(tasks: Any) -> None:
    """Be a worker, which starts a thread for each task that it gets."""
    from accounts.delivery.dispatcher import Dispatcher
    from accounts.delivery.quiet_hours import discard, queued_notices
    from games.tasks.notices import _take_turns

    def send(batch: Any) -> None:
        for notices in queued_notices(batch.channels).values():
            with core:
                time.sleep(MAIL_SECONDS)
            discard(notices)

    def task() -> None:
        if dispatcher.threads.acquire(blocking=False):
            dispatcher.forget_list()
            _take_turns([dispatcher.deliver_next])
            dispatcher.threads.release()

    core, dispatcher, threads = threading.Lock(), Dispatcher("mail", send), ThreadPoolExecutor(4)
    while True:
        tasks.get()
        threads.submit(task)


def main() -> None:
    with durable_postgres() as postgres, tempfile.TemporaryDirectory() as folder:
        os.environ.update(environment(folder, DATABASE_URL=postgres.url()), DJANGO_SETTINGS_MODULE="bohnanza.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        for which, kind in enumerate([Outbox, Notify]):  # the outbox is first, since it forks
            print(kind.__name__)
            part: Any = kind(postgres)
            for games, counts in SIZES.items():
                print(f"{games:>11,} games,", part.run(model.Load(games, SECONDS, 10), counts[which]), flush=True)


if __name__ == "__main__":
    main()

"""What goes wrong. Each fault lasts for its `with` block, and then brings back only what it took away."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from random import Random
from threading import Event
from typing import Any, Literal, NamedTuple

import psutil
from redis import Redis

from benchmarks.chaos.rig import Rig


class Fault(NamedTuple):
    name: str
    moves: Literal["go on", "are refused"]
    during: Callable[[Rig, Random], AbstractContextManager[object]]


class Outage(NamedTuple):
    """When a fault was wholly in force."""

    fault: Fault
    began: float
    ended: float


@contextmanager
def _between(take_away: Callable[[], object], bring_back: Callable[[], object]) -> Iterator[None]:
    take_away()
    try:
        yield
    finally:
        bring_back()


@contextmanager
def _killed(*processes: Any) -> Iterator[None]:
    with ExitStack() as stack:
        for process in processes:
            stack.enter_context(_between(process.kill, process.start))
        yield


@contextmanager
def _frozen_postgresql(rig: Rig, dice: Random) -> Iterator[None]:
    postmaster = psutil.Process(int((rig.postgres.folder / "postmaster.pid").read_text().split()[0]))
    with _between(postmaster.suspend, postmaster.resume), ExitStack() as stack:
        for child in postmaster.children():
            with suppress(psutil.NoSuchProcess):
                stack.enter_context(_between(child.suspend, child.resume))
        yield


def _flushed_redis(rig: Rig, dice: Random) -> AbstractContextManager[None]:
    def flush() -> None:
        with Redis.from_url(rig.redis.url) as redis:
            redis.flushall()

    return _between(flush, flush)


@contextmanager
def _frozen_mail_server(rig: Rig, dice: Random) -> Iterator[None]:
    """The kernel still accepts connections, and nobody greets them."""
    thaw = Event()
    with _between(lambda: rig.smtp.controller.loop.call_soon_threadsafe(thaw.wait), thaw.set):
        yield


FAULTS = [
    Fault("a server is killed", "go on", lambda rig, dice: _killed(dice.choice(rig.servers))),
    Fault("a worker is killed", "go on", lambda rig, dice: _killed(dice.choice(rig.workers))),
    Fault("both workers and beat are killed", "go on", lambda rig, _: _killed(*rig.workers, rig.beat)),
    Fault("PostgreSQL crashes", "are refused", lambda rig, _: _between(rig.postgres.stop, rig.postgres.start)),
    Fault(
        "PostgreSQL is restarted",
        "are refused",
        lambda rig, _: _between(lambda: rig.postgres.stop("fast"), rig.postgres.start),
    ),
    Fault("PostgreSQL freezes", "are refused", _frozen_postgresql),
    Fault("Redis is flushed", "go on", _flushed_redis),
    Fault("Redis freezes", "go on", lambda rig, _: _between(rig.redis.freeze, rig.redis.thaw)),
    Fault("Redis is killed", "go on", lambda rig, _: _between(rig.redis.stop, rig.redis.start)),
    Fault("the mail server freezes", "go on", _frozen_mail_server),
    Fault("the mail server stops", "go on", lambda rig, _: _between(rig.smtp.stop, rig.smtp.start)),
]

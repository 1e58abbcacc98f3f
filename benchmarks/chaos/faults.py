"""The faults. Each lasts for its `with` block, and then brings back only what it took away."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from random import Random
from threading import Event
from typing import Any, Literal, NamedTuple

import psutil
import psycopg
from redis import Redis

from benchmarks.chaos import compaction
from benchmarks.chaos.rig import PATIENCE_SECONDS, Rig
from tests.harness.programs import eventually
from tests.harness.tables import a_table, seat

_JUMP_SECONDS = 3 * 86_400  # longer than every deadline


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
def _killed_compaction(rig: Rig, dice: Random) -> Iterator[None]:
    with compaction.held_halfway(rig) as process:
        process.kill()
    yield


@contextmanager
def _crashed_postgresql(rig: Rig, dice: Random) -> Iterator[None]:
    with compaction.held_halfway(rig), _between(rig.postgres.stop, rig.postgres.start):
        yield


@contextmanager
def _frozen_postgresql(rig: Rig, dice: Random) -> Iterator[None]:
    postmaster = psutil.Process(rig.postgres.pid)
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
    """Block the mail server's loop. The kernel still accepts connections, but nobody answers them."""
    thaw = Event()
    with _between(lambda: rig.smtp.controller.loop.call_soon_threadsafe(thaw.wait), thaw.set):
        yield


def _wrong_clock(rig: Rig, seconds: int) -> AbstractContextManager[None]:
    def move(offset: int) -> None:
        rig.move_clock(offset)
        recent = "games_heartbeat WHERE abs(extract(epoch FROM at - now()) - %s) < 5"
        eventually(
            lambda: rig.has_a_row(recent, offset), PATIENCE_SECONDS, every=0.2
        )  # the sweeps go on, at the new time

    return _between(lambda: move(seconds), lambda: move(0))


@contextmanager
def _damaged_rows(rig: Rig, dice: Random) -> Iterator[None]:
    """Cut short the snapshot of a game that is being played, and the lobby of another that is due for the sweeper."""
    sound, players = a_table(rig.servers[0].api, visibility="public")
    broken = seat(players, visibility="public")
    with psycopg.connect(rig.database_url, autocommit=True) as database:
        ((lobby,),) = database.execute("SELECT lobby FROM games_game WHERE id = %s", [broken])
        database.execute("UPDATE games_game SET lobby = left(lobby, 40), due_at = now() WHERE id = %s", [broken])
        with database.transaction():
            latest = (
                "SELECT id, snapshot FROM games_game WHERE status = 'playing' AND NOT public ORDER BY saved_at DESC"
            )
            ((played, snapshot),) = database.execute(f"{latest} LIMIT 1 FOR UPDATE")
            database.execute("UPDATE games_game SET snapshot = %s WHERE id = %s", [snapshot[:40], played])
        yield
        assert players[0].look(broken).refusal == (409, "game_damaged")
        assert [game["id"] for game in players[0].get("/me/changes")["games"]] == [sound]
        assert players[0].get("/games", limit=1)["results"]
        database.execute("UPDATE games_game SET lobby = %s WHERE id = %s", [lobby, broken])
        unless_rewritten = "UPDATE games_game SET snapshot = %s WHERE id = %s AND snapshot = %s"
        database.execute(unless_rewritten, [snapshot, played, snapshot[:40]])


FAULTS = [
    Fault("a server is killed", "go on", lambda rig, dice: _killed(dice.choice(rig.servers))),
    Fault("a worker is killed", "go on", lambda rig, dice: _killed(dice.choice(rig.workers))),
    Fault("both workers and beat are killed", "go on", lambda rig, _: _killed(*rig.workers, rig.beat)),
    Fault("a compaction is killed halfway", "go on", _killed_compaction),
    Fault("PostgreSQL crashes in a compaction", "are refused", _crashed_postgresql),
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
    Fault("two games' rows are damaged", "go on", _damaged_rows),
    Fault("the clock is three days ahead", "go on", lambda rig, _: _wrong_clock(rig, _JUMP_SECONDS)),
    Fault("the clock is three days behind", "go on", lambda rig, _: _wrong_clock(rig, -_JUMP_SECONDS)),
]

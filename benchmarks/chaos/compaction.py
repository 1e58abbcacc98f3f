"""Runs of `bohnanza compact`, which can be held in the middle of a game so that a fault strikes exactly there."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

import psycopg

from benchmarks.chaos.rig import PATIENCE_SECONDS, Rig
from tests.harness.programs import eventually
from tests.harness.server import Process


def start(rig: Rig) -> Process:
    return Process("compact", "--days", 0, env=rig.env)


@contextmanager
def held_halfway(rig: Rig) -> Iterator[Process]:
    """Yield a compaction that has packed a game's events and deleted their rows, and waits to write its keys."""
    eventually(lambda: rig.has_a_row("games_game WHERE packable_since < now()"), PATIENCE_SECONDS, every=0.1)
    with closing(psycopg.connect(rig.database_url)) as database:
        database.execute("LOCK games_keypage IN SHARE MODE")  # moves only read this table
        with start(rig) as compaction:
            waiting = "pg_locks WHERE relation = 'games_keypage'::regclass AND NOT granted"
            eventually(lambda: rig.has_a_row(waiting), PATIENCE_SECONDS, every=0.1)
            yield compaction

"""A database full of games, and the runs of the load against it."""

import asyncio
import gc
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg
import uvloop

from benchmarks.capacity import model, seed
from benchmarks.capacity.plan import Plan, Planner, feed_cursors
from benchmarks.capacity.report import Measured
from benchmarks.capacity.sinks import Sinks
from benchmarks.capacity.templates import play_templates
from benchmarks.capacity.traffic import Sender
from benchmarks.capacity.watch import Watch
from benchmarks.rig.copies import connect_to_copy
from benchmarks.rig.servers import serving
from tests.harness.programs import eventually
from tests.harness.server import Process, Server
from tests.harness.services import Postgres
from tests.harness.web_push import Browser

# PostgreSQL's defaults are for a far smaller database.
_TUNING = {"shared_buffers": "2GB", "max_wal_size": "4GB"}
_DOWN_SECONDS = 15


@contextmanager
def filled_site(load: model.Load, runs: int = 1, **variables: str) -> Iterator["Site"]:
    """Start PostgreSQL and Redis, and fill a database for so many runs. `variables` are further settings."""
    with TemporaryDirectory() as folder, Postgres(fsync=True, **_TUNING) as postgres:
        sinks = Sinks(Path(folder))
        variables |= sinks.variables | {
            "BOHNANZA_NOTICE_DELAY": str(model.NOTICE_DELAY_SECONDS),
            "BOHNANZA_RATE_LIMITS": "on",
            "BOHNANZA_SECRET_KEY": secrets.token_hex(32),
        }
        with serving(postgres, "--no-background", **variables) as first:
            yield Site(postgres, first.env, sinks, load, _fill(first, sinks, load, runs))


def _fill(server: Any, sinks: Sinks, load: model.Load, runs: int) -> Planner:
    """Play the templates on the server, stop it, and copy them."""
    began = time.monotonic()
    players = [server.api.sign_up(email=f"seat{seat}@example.com") for seat in range(model.SEATS)]
    with connect_to_copy(server.env["DATABASE_URL"]) as database:
        templates = play_templates(server, database, players)
        cursors = feed_cursors(players[0], server.env["BOHNANZA_SECRET_KEY"])
        if load.phones:
            assert players[0].post("/me/devices", Browser(sinks.push_url).subscription).status == 201
        server.stop()
        planner = Planner(load, runs, templates, cursors)
        seed.copy_accounts(database, players[0], load.games)
        seed.copy_games(database, players, planner.games)
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
        os.sync()
        [(size,)] = database.execute("SELECT pg_database_size(current_database())")
    print(f"{load.games:,} games: {size / 1e9:.1f} GB, made in {time.monotonic() - began:.0f} s", flush=True)
    return planner


class Site:
    def __init__(self, postgres: Any, env: dict[str, str], sinks: Sinks, load: model.Load, planner: Planner) -> None:
        self.postgres, self.env, self.sinks, self.load, self.planner = postgres, env, sinks, load, planner

    def run(self, *, failover: bool = False) -> Measured:
        """Start the server, and send it the next plan's load. `failover` starts two servers and two workers."""
        with psycopg.connect(self.env["DATABASE_URL"], autocommit=True) as database, ExitStack() as stack:
            # Without the last heartbeat, the time since the last run is no outage.
            database.execute("TRUNCATE accounts_notice, accounts_letter, games_heartbeat")
            database.execute("UPDATE accounts_channel SET free_at = now() WHERE free_at > now()")
            start = stack.enter_context
            if failover:
                servers = [start(Server("--workers", 1, "--no-background", env=self.env)) for _ in range(2)]
                workers = [start(Process("worker", "--beat", env=self.env)) for _ in range(2)]
            else:
                servers, workers = [start(Server("--workers", 2, env=self.env))], []
            eventually(lambda: database.execute("SELECT FROM games_heartbeat").rowcount, 120)
            measured = self._measure(database, self.planner.plans.pop(0), servers, workers)
            if log := [line for each in servers + workers for line in each.log.splitlines() if " is at " not in line]:
                print(f"The server logged {len(log)} lines, of which the last are:", *log[-5:], sep="\n")
            return measured

    def _measure(self, database: Any, plan: Plan, servers: list[Any], workers: list[Any]) -> Measured:
        watch = Watch(servers + workers, self.postgres, database, plan.deadlines)
        gc.freeze()  # a collection of the plan's objects would hold up requests
        began = ceil(time.time() + 2 + len(plan.deadlines) / 2000)  # this leaves time for the next two steps
        seed.set_deadlines(database, self.planner.games, plan.deadlines, began)
        seed.queue_waiting_mail(database, plan.waiting_mail, began)
        assert time.time() < began, "The machine is too busy to start on time."
        seconds = model.WARM_UP_SECONDS + self.load.seconds + model.GRACE_SECONDS

        async def run() -> None:
            sending = Sender([server.port for server in servers], began).send(plan.calls)
            faults = [_kill_and_restart([servers[0], workers[0]], began + seconds / 2)] if workers else []
            async with self.sinks.listening():
                await asyncio.gather(sending, asyncio.to_thread(watch.run, began, seconds), *faults)
                for program in servers + workers:  # before the sinks go, or the log would fill with failed mail
                    program.kill()

        uvloop.run(run())
        mails, pushes = ([at - began for at in times] for times in (self.sinks.mails, self.sinks.pushes))
        return Measured(self.load, plan, watch, mails, pushes, database.execute("SELECT FROM games_gap").rowcount)


async def _kill_and_restart(programs: list[Any], at: float) -> None:
    await asyncio.sleep(at - time.time())
    await asyncio.gather(*(asyncio.to_thread(program.kill) for program in programs))
    await asyncio.sleep(_DOWN_SECONDS)
    await asyncio.gather(*(asyncio.to_thread(program.start) for program in programs))

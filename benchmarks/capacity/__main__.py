"""Put a server with many games by mail under the busiest hour's load: `python -m benchmarks.capacity`."""

import argparse
import asyncio
import gc
import os
import secrets
import sys
import time
from math import ceil
from typing import Any

import psycopg
import uvloop

from benchmarks.capacity import model, seed
from benchmarks.capacity.plan import Plan, feed_cursors
from benchmarks.capacity.report import report
from benchmarks.capacity.templates import play_templates
from benchmarks.capacity.traffic import MailSink, Sender
from benchmarks.capacity.watch import Watch
from benchmarks.rig.copies import connect_to_copy
from benchmarks.rig.servers import serving
from tests.harness.programs import eventually, free_port
from tests.harness.server import Server
from tests.harness.services import Postgres

# PostgreSQL's defaults are for a far smaller database.
_TUNING = {"shared_buffers": "2GB", "max_wal_size": "4GB"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=sizes, default=[200_000], help="one size, or several with commas between")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--peak", type=float, default=10, help="the busiest hour is so many times the mean")
    options = parser.parse_args()
    if min(options.games) < 1000 or options.minutes < 0.1 or options.peak < 1:
        parser.error("A run needs at least 1,000 games, 0.1 minutes and a peak of 1.")
    held = [holds(model.Load(games, round(options.minutes * 60), options.peak)) for games in options.games]
    sys.exit(0 if all(held) else 1)


def sizes(text: str) -> list[int]:
    return [int(size) for size in text.split(",")]


def holds(load: model.Load) -> bool:
    """Fill a new database, run the load against it and print the report. Return whether the server held it."""
    smtp_port = free_port()
    variables = {
        "EMAIL_URL": f"smtp://127.0.0.1:{smtp_port}",
        "BOHNANZA_NOTICE_DELAY": str(model.NOTICE_DELAY_SECONDS),
        "BOHNANZA_RATE_LIMITS": "on",
        "BOHNANZA_SECRET_KEY": secrets.token_hex(32),
    }
    # The first server has no background work, which would take the time of the copying for an outage.
    with Postgres(fsync=True, **_TUNING) as postgres, serving(postgres, "--no-background", **variables) as first:
        plan = _fill(first, load)
        with Server("--workers", 2, env=first.env) as server:
            is_held = _measure(server, postgres, smtp_port, load, plan)
            if log := server.log.splitlines()[1:]:
                print(f"The server logged {len(log)} lines, of which the last are:", *log[-5:], sep="\n")
    print(f"{load.games:,} games are {'held' if is_held else 'NOT held'}.\n", flush=True)
    return is_held


def _fill(server: Any, load: model.Load) -> Plan:
    """Play the templates on the server, stop it, and copy them."""
    began = time.monotonic()
    players = [server.api.sign_up(email=f"seat{seat}@example.com") for seat in range(model.SEATS)]
    with connect_to_copy(server.env["DATABASE_URL"]) as database:
        templates = play_templates(server, database, players)
        cursors = feed_cursors(players[0], server.env["BOHNANZA_SECRET_KEY"])
        server.stop()
        plan = Plan(load, templates, cursors)
        database.execute("TRUNCATE accounts_notice, accounts_letter")
        seed.copy_accounts(database, players[0], load.games)
        seed.copy_games(database, players, plan.games)
        database.execute("VACUUM ANALYZE")
        database.execute("CHECKPOINT")
        os.sync()
        [(size,)] = database.execute("SELECT pg_database_size(current_database())")
    print(f"{load.games:,} games: {size / 1e9:.1f} GB, made in {time.monotonic() - began:.0f} s", flush=True)
    return plan


def _measure(server: Any, postgres: Any, smtp_port: int, load: model.Load, plan: Plan) -> bool:
    with psycopg.connect(server.env["DATABASE_URL"], autocommit=True) as database:
        eventually(lambda: database.execute("SELECT FROM games_heartbeat").rowcount, 120)
        watch = Watch(server, postgres, database, plan.deadlines)
        gc.freeze()  # a collection of the plan's objects would hold up requests
        began = ceil(time.time() + 2 + len(plan.deadlines) / 2000)  # this leaves time to set the deadlines
        seed.set_deadlines(database, plan.games, [began + at for at in plan.deadlines])
        assert time.time() < began, "The machine is too busy to start on time."
        sink, seconds = MailSink(began), model.WARM_UP_SECONDS + load.seconds + model.GRACE_SECONDS

        async def run() -> None:
            sink_server = await asyncio.start_server(sink.serve, "127.0.0.1", smtp_port, limit=2**20)
            await asyncio.gather(
                Sender(server.port, began).send(plan.calls), asyncio.to_thread(watch.run, began, seconds)
            )
            server.kill()  # before the sink goes, or the log would fill with failed mail
            sink_server.close()

        uvloop.run(run())
        outages = database.execute("SELECT FROM games_gap").rowcount
    return report(load, plan, watch, sink.arrivals, outages)


if __name__ == "__main__":
    main()

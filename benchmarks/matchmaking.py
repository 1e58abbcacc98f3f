"""What a long queue costs: `python -m benchmarks.matchmaking [sqlite]`.

One line of the queue is filled with tickets that cannot sit together. It times a join and a sweep, and then sees how
late the deadlines of other games are on a real server while one client joins and leaves as fast as it can.
"""

import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from statistics import mean, median
from time import perf_counter, sleep
from typing import Any
from uuid import uuid4

import django
import time_machine
from django.core.management import call_command
from django.db import connection

from benchmarks.ladder import cost
from tests.harness.server import Server, environment
from tests.harness.services import Postgres
from tests.harness.tables import a_table

SIZES = (100, 10_000)
CROWDS = ("bots of one owner", "bots that refuse bots", "accounts on holiday")
DEADLINES = 12


def fill(crowd: str, size: int) -> None:
    """Replace the tickets with those of a crowd."""
    from accounts.models.account import Account
    from games.models.ladder import Ticket

    now, owner = datetime.now(UTC), Account.objects.get(username="owner")
    traits: dict[str, Any] = {CROWDS[0]: {"owner": owner}, CROWDS[2]: {"away_until": now + timedelta(days=9)}}
    names = [uuid4().hex for _ in range(size)]
    bots = [Account(username=name, folded_name=name, bot=True, **traits.get(crowd, {})) for name in names]
    wishes = {"seats": 4, "pace": "daily", "bots_allowed": crowd != CROWDS[1]}
    Ticket.objects.all().delete()
    Ticket.objects.bulk_create(
        Ticket(account=bot, created_at=now - timedelta(seconds=age), expires_at=now + timedelta(days=9), **wishes)
        for age, bot in enumerate(Account.objects.bulk_create(bots, 1000))
    )
    connection.cursor().execute("ANALYZE")


def time_joins() -> None:
    from accounts.models.account import Account
    from games.services.ladder.matchmaking import sweep_queue
    from games.services.ladder.queue import NewTicket, join_queue, leave_queue

    joiner = Account.objects.create(username="joiner", folded_name="joiner", bot=True).id

    def join_and_leave() -> None:
        ticket, _ = join_queue(joiner, NewTicket())
        assert ticket.status == "waiting"
        leave_queue(joiner, ticket.id)

    def seconds_of_a_sweep(clock: Any) -> float:
        clock.shift(1)
        start = perf_counter()
        sweep_queue()
        return perf_counter() - start

    for crowd in CROWDS:
        costs, sweeps = [], []
        for size in SIZES:
            fill(crowd, size)
            costs.append(cost(join_and_leave, joiner))
            with time_machine.travel(datetime.now(UTC)) as clock:  # a long line is read whole only in some seconds
                sweeps.append(1000 * mean(seconds_of_a_sweep(clock) for _ in range(20)))
        few, many = costs
        print(f"{crowd}: a join costs {few:.1f} reads of an account, then {many:.1f}, ratio {many / few:.2f};", end=" ")
        print(f"a sweep takes {sweeps[0]:.0f} ms, then {sweeps[1]:.0f} ms", flush=True)


def lateness(api: Any) -> float:
    """Deal a game with a short clock, and return how many seconds after its first deadline the clock had moved."""
    game, (player, *_) = a_table(api, clock={"move_seconds": 2})
    dealt = player.look(game)
    while player.look(game)["version"] == dealt["version"]:
        sleep(0.05)
    return (datetime.now(UTC) - datetime.fromisoformat(dealt["table"]["deadline"])).total_seconds()


def time_deadlines(server: Any) -> None:
    joiner = server.api.sign_up(bot=True)
    for size in SIZES:
        fill(CROWDS[0], size)
        with ThreadPoolExecutor(1) as pool:
            measured = pool.submit(lambda: [lateness(server.api) for _ in range(DEADLINES)])
            while not measured.done():
                joiner.delete(f"/queue/{joiner.post('/queue', {})['id']}")
        late = measured.result()
        print(f"{size} waiting: a deadline is applied after {median(late):.2f} s, at most {max(late):.2f} s")


def main() -> None:
    with ExitStack() as stack:
        database = {} if "sqlite" in sys.argv else {"DATABASE_URL": stack.enter_context(Postgres()).url()}
        env = environment(stack.enter_context(tempfile.TemporaryDirectory()), BOHNANZA_RATE_LIMITS="off", **database)
        os.environ.update(env, DJANGO_SETTINGS_MODULE="bohnanza.settings")
        django.setup()
        call_command("migrate", verbosity=0)
        from accounts.models.account import Account

        Account.objects.create(username="owner", folded_name="owner")
        time_joins()
        time_deadlines(stack.enter_context(Server(env=env)))


if __name__ == "__main__":
    main()

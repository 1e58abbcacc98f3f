"""Two servers, two workers and beat, on one PostgreSQL, one Redis and one mail server. All are started here."""

import os
from contextlib import ExitStack
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import psycopg
import redis

from tests.harness.outbox import Receiver
from tests.harness.server import Process, Server, environment
from tests.harness.services import Postgres, Redis, Smtp

PATIENCE_SECONDS = 300  # for whatever must happen, however busy the machine is


class Rig:
    def __init__(self, stack: ExitStack) -> None:
        start = stack.enter_context
        self.postgres, self.redis, self.smtp = start(Postgres(fsync=True)), start(Redis()), start(Smtp())
        self.webhooks = start(Receiver())
        self.database_url = self.postgres.new_database()
        folder = Path(start(TemporaryDirectory(prefix="bohnanza-")))
        self.clock_file = folder / "clock"
        self.move_clock(0)
        self.env = environment(
            folder / "data",
            CHAOS_CLOCK_FILE=self.clock_file,
            DATABASE_URL=self.database_url,
            REDIS_URL=self.redis.url,
            EMAIL_URL=self.smtp.url,
            BOHNANZA_PUBLIC_URL="http://127.0.0.1",
            BOHNANZA_RATE_LIMITS="off",
            BOHNANZA_VERIFY_EMAIL="off",
            BOHNANZA_PRIVATE_WEBHOOKS="on",
            BOHNANZA_NOTICE_DELAY=2,
        )
        self.env["PYTHONPATH"] += f"{os.pathsep}{Path(__file__).parent / 'movable_clock'}"
        self.servers = [start(Server("--workers", 1, "--no-background", env=self.env)) for _ in range(2)]
        self.workers = [start(Process("worker", env=self.env)) for _ in range(2)]
        self.beat = start(Process("beat", env=self.env))

    @property
    def processes(self) -> list[Any]:
        return [*self.servers, *self.workers, self.beat]

    def move_clock(self, seconds: int) -> None:
        """Make the clock of the rig's Python processes wrong by so many seconds. The machine's own is not touched."""
        new = self.clock_file.with_suffix(".new")
        new.write_text(str(seconds))
        new.replace(self.clock_file)

    def column(self, query: str, *parameters: object) -> list[Any]:
        with psycopg.connect(self.database_url) as database:
            return [value for (value,) in database.execute(query, parameters)]

    def has_a_row(self, table_and_condition: str, *parameters: object) -> bool:
        return bool(self.column(f"SELECT 1 FROM {table_and_condition} LIMIT 1", *parameters))

    def all_queues_are_read(self) -> bool:
        """Return whether each worker is waiting on both of its queues, the clocks and the deliveries."""
        with redis.Redis.from_url(self.redis.url) as broker:
            clients: Any = broker.client_list()
        return sum(client["cmd"] == "brpop" for client in clients) >= 2 * len(self.workers)

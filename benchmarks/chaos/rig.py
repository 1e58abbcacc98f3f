"""Two servers, two workers and beat, on one PostgreSQL, one Redis and one mail server. All are started here."""

import json
import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from tempfile import TemporaryDirectory
from typing import Any

from tests.harness.server import Process, Server, environment
from tests.harness.services import Postgres, Redis, Smtp


class Webhooks(ThreadingHTTPServer):
    """`received` holds the path and the body of each delivery."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Receiver)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.received: list[tuple[str, Any]] = []
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def handle_error(self, *_: object) -> None:
        """A worker was killed in the middle of a delivery."""


class _Receiver(BaseHTTPRequestHandler):
    server: Webhooks

    def do_POST(self) -> None:
        self.server.received.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.send_response(204)
        self.end_headers()

    def log_message(self, *_: Any) -> None:
        pass


class Rig:
    def __init__(self, stack: ExitStack) -> None:
        start = stack.enter_context
        self.postgres, self.redis, self.smtp = start(Postgres(fsync=True)), start(Redis()), start(Smtp())
        self.webhooks = start(Webhooks())
        stack.callback(self.webhooks.shutdown)
        self.database_url = self.postgres.new_database()
        self.env = environment(
            start(TemporaryDirectory(prefix="bohnanza-")),
            DATABASE_URL=self.database_url,
            REDIS_URL=self.redis.url,
            EMAIL_URL=self.smtp.url,
            BOHNANZA_PUBLIC_URL="http://127.0.0.1",
            BOHNANZA_RATE_LIMITS="off",
            BOHNANZA_VERIFY_EMAIL="off",
            BOHNANZA_PRIVATE_WEBHOOKS="on",
            BOHNANZA_NOTICE_DELAY=2,
        )
        self.servers = [start(Server("--workers", 1, "--no-background", env=self.env)) for _ in range(2)]
        self.workers = [start(Process("worker", env=self.env)) for _ in range(2)]
        self.beat = start(Process("beat", env=self.env))

    @property
    def processes(self) -> list[Any]:
        return [*self.servers, *self.workers, self.beat]

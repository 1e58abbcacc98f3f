"""One thread in each process asks PostgreSQL every second whether it is there, so that no request has to.

A frozen server still acknowledges TCP, so no timeout of the socket ends a query that waits for it.
"""

import logging
import os
import select
import socket
import threading
import time
from contextlib import closing, suppress
from typing import Any
from weakref import WeakSet

import psycopg
from django.db import connection

_PATIENCE_SECONDS = 1.5

log = logging.getLogger(__name__)


class Watch:
    def __init__(self) -> None:
        self.frozen = False  # connecting would only time out
        self.lost_at = 0.0  # connections from before this are taken for dead
        self._connections: WeakSet[psycopg.Connection[Any]] = WeakSet()
        self._lock = threading.Lock()

    def start(self) -> None:
        if connection.vendor == "postgresql":
            arguments = [connection.get_connection_params()]
            threading.Thread(target=self._run, args=arguments, name="database watch", daemon=True).start()

    def add(self, opened: psycopg.Connection[Any]) -> None:
        with self._lock:
            self._connections.add(opened)

    def _run(self, parameters: dict[str, Any]) -> None:
        while True:
            try:
                with closing(psycopg.connect(**parameters)) as probe:
                    self.frozen = False
                    self._follow(probe)
            except psycopg.errors.ConnectionTimeout:
                self._cut_off()
            except (psycopg.Error, OSError):
                self.frozen = False
                time.sleep(0.5)

    def _follow(self, probe: psycopg.Connection[Any]) -> None:
        try:
            while _answers(probe):
                time.sleep(1)
        except psycopg.Error:
            self.lost_at = time.monotonic()

    def _cut_off(self) -> None:
        if not self.frozen:
            log.warning("The database does not answer, so requests are refused until it does")
        self.frozen, self.lost_at = True, time.monotonic()
        with self._lock:
            for each in self._connections:
                with suppress(psycopg.Error, OSError), socket.socket(fileno=os.dup(each.fileno())) as line:
                    line.shutdown(socket.SHUT_RDWR)


def _answers(probe: psycopg.Connection[Any]) -> bool:
    """psycopg's own `execute` has no timeout."""
    line, poll = probe.pgconn, select.poll()
    poll.register(line.socket, select.POLLIN)
    line.send_query(b"")
    while True:
        if not line.is_busy():
            if line.get_result() is None:
                return True
        elif poll.poll(_PATIENCE_SECONDS * 1000):
            line.consume_input()
        else:
            return False


watch = Watch()

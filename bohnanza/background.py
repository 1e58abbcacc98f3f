"""Celery's workers and beat, as threads of one process. With no Redis, they share a broker in its memory."""

import signal
import threading
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait

from celery.beat import Service

from bohnanza.celery import app

THREADS = {"clocks": 3, "deliveries": 12}


def run(*, workers: bool, beat: bool) -> None:
    """Until SIGTERM, or until one of them stops."""
    app.loader.import_default_modules()
    stopped: Future[None] = Future()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: None if stopped.done() else stopped.set_result(None))
    parts = [_worker(queue, threads) for queue, threads in THREADS.items() if workers]
    if beat:
        parts.append(Service(app, max_interval=1).start)
    wait([stopped, *map(_in_a_thread, parts)], return_when=FIRST_COMPLETED)
    if not stopped.done():
        raise SystemExit("The background work stopped.")


def _worker(queue: str, threads: int) -> Callable[[], None]:
    worker = app.WorkController(
        hostname=f"{queue}@bohnanza",
        queues=[queue],
        pool_cls="threads",
        concurrency=threads,
        use_eventloop=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    return worker.start


def _in_a_thread(part: Callable[[], None]) -> Future[None]:
    ended: Future[None] = Future()

    def run_part() -> None:
        try:
            part()
        finally:
            ended.set_result(None)

    threading.Thread(target=run_part, daemon=True).start()
    return ended

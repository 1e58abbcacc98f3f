"""Runs Celery's workers and beat as threads of one process. Without Redis, they share a broker in its memory."""

import gc
import logging
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import suppress
from ssl import SSLCertVerificationError
from typing import Any, NoReturn

from celery import beat, signals
from celery.worker import state
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import close_old_connections
from redis import AuthenticationError, RedisError

from bohnanza.celery import app, configured
from bohnanza.monitoring.logs import REQUEST_ID
from bohnanza.postgresql.watchdog import watchdog
from bohnanza.server.parent_watch import SUPERVISOR

THREADS = {"clocks": 3, "deliveries": 17}
GRACE_SECONDS = 8  # how long running tasks get at shutdown; unfinished work comes due again later
_MAX_QUEUED = 100

log = logging.getLogger(__name__)


def run(*, workers: bool, with_beat: bool) -> NoReturn:
    """Run the workers, beat or both, until SIGTERM or until one of them stops."""
    stopped: Future[None] = Future()
    for number in (signal.SIGTERM, signal.SIGINT):
        signal.signal(number, lambda *_: None if stopped.done() else stopped.set_result(None))
    if settings.PULSE_FILE and not os.access(settings.PULSE_FILE.parent, os.W_OK):
        raise ImproperlyConfigured(f"BOHNANZA_PULSE_FILE: cannot write in {settings.PULSE_FILE.parent}.")
    _check_broker()
    app.loader.import_default_modules()
    beat_service = beat.Service(app, scheduler_cls=Scheduler)
    parts = [_worker(queue, threads) for queue, threads in THREADS.items() if workers]
    if SUPERVISOR in os.environ and settings.DATABASE_URL:
        os.nice(5)  # it shares its cores with requests, which go first; on SQLite they would wait for its write lock
    if workers:
        watchdog.start()
    gc.freeze()  # or each full collection would go through all that is loaded
    running = [_in_a_thread(part) for part in parts + [beat_service.start] * with_beat]
    wait([stopped, *running], return_when=FIRST_COMPLETED)
    if not stopped.done():
        log.error("The background work stopped")
    beat_service.stop()
    # Setting this exit code tells Celery's workers to take no more tasks, and to finish those that they have begun.
    state.should_stop = 0  # type: ignore[assignment]
    wait(running, GRACE_SECONDS)
    # A normal exit would wait for threads that are stuck on the network. EX_TEMPFAIL asks `serve` for a restart.
    os._exit(0 if stopped.done() else os.EX_TEMPFAIL)


def _check_broker() -> None:
    """Connect once, and raise if that can never work. A Redis that is merely down is waited for later."""
    try:
        with app.connection_for_write() as broker:
            broker.transport.close_connection(broker.transport.establish_connection())
    except (KeyError, TypeError, ValueError):
        raise ImproperlyConfigured("REDIS_URL has a database or an option that is not understood.") from None
    except RedisError as error:
        is_tls_error = isinstance(error.__context__, SSLCertVerificationError | FileNotFoundError)
        if is_tls_error or isinstance(error, AuthenticationError) or "DB index" in str(error):
            advice = " For a private CA, add ?ssl_ca_certs=FILE." if is_tls_error else ""
            raise ImproperlyConfigured(f"REDIS_URL: {error}{advice}") from None


def _worker(queue: str, threads: int) -> Callable[[], None]:
    worker = configured().WorkController(  # each needs its own app, which holds the list of queues to read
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
        except Exception:
            log.exception("A part of the background work failed")
        finally:
            ended.set_result(None)

    threading.Thread(target=run_part, daemon=True).start()
    return ended


class Scheduler(beat.Scheduler):
    """Times the periodic tasks on the monotonic clock. Celery's own stalls when the machine's clock is set back."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self.next_runs: dict[str, float] = {}
        super().__init__(*args, **kwargs)

    def tick(self, *args: Any, **kwargs: Any) -> float:
        """Send the tasks that are due, and return the seconds to sleep. Every task is due at the start."""
        for name, entry in self.schedule.items():
            if time.monotonic() >= self.next_runs.get(name, 0):
                self.next_runs[name] = time.monotonic() + entry.schedule.seconds  # type: ignore[union-attr]
                self.apply_entry(entry, self.producer)
        return min(self.next_runs.values()) - time.monotonic()

    def apply_entry(self, entry: Any, producer: Any = None) -> None:
        """Send a periodic task, unless its queue is full. With no worker running, it would grow without end."""
        try:
            if producer.channel.queue_declare(entry.options["queue"]).message_count < _MAX_QUEUED:
                self.apply_async(entry, producer=producer, advance=False)
        except Exception as error:
            log.warning("Cannot reach the broker: %s", error)
        else:
            _touch_pulse_file()


@signals.task_prerun.connect
def _before_a_task(task_id: str, **_: Any) -> None:
    REQUEST_ID.set(task_id)


@signals.task_postrun.connect
def _after_a_task(**_: Any) -> None:
    close_old_connections()  # closes only broken ones, since connections have no maximum age
    _touch_pulse_file()


def _touch_pulse_file() -> None:
    """Touch the pulse file, whose age tells a health check that this process is working."""
    if settings.PULSE_FILE:
        with suppress(OSError):
            settings.PULSE_FILE.touch()

"""Declaring background work, and claiming the rows that it is to be done on."""

import logging
import threading
import time
from collections.abc import Callable
from datetime import timedelta
from itertools import compress
from typing import Any, Literal

from celery import current_app, shared_task
from django.db import connection, transaction
from django.db.models import QuerySet
from django.utils import timezone

Queue = Literal["clocks", "deliveries"]  # apart, so that a slow mail server never holds a clock

_TASK_SECONDS = 5
_LONGEST_REST = 0.2
_one_thread: dict[object, threading.Lock] = {}  # for each kind of work, which leaves the other threads to the mail
_waiting_for_rows: list[tuple[Any, Queue, str]] = []  # each task with its queue and its condition in SQL

log = logging.getLogger(__name__)


def every(seconds: float, queue: Queue = "clocks") -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Return a decorator that has Celery's beat run a function every so many seconds.

    Runs may overlap. One that starts late is dropped, and the next does its work.
    """

    def schedule(function: Callable[[], None]) -> Callable[[], None]:
        name = f"{function.__module__}.{function.__name__}"
        shared_task(name=name)(function)
        options = {"queue": queue, "expires": max(seconds, 5)}
        current_app.conf.beat_schedule[name] = {"task": name, "schedule": seconds, "options": options}
        return function

    return schedule


def whenever(*rows: str, queue: Queue = "deliveries") -> Callable[[Callable[[], None]], Callable[[], None]]:
    """Return a decorator that has a function run in each second in which there are any of these rows.

    Each is SQL that can follow FROM, in which `%(now)s` is the time. One query looks for the rows of all such
    functions, because sending a task that finds nothing to do takes several milliseconds.
    """

    def schedule(function: Callable[[], None]) -> Callable[[], None]:
        task = shared_task(name=f"{function.__module__}.{function.__name__}")(function)
        _waiting_for_rows.append((task, queue, " OR ".join(f"EXISTS (SELECT 1 FROM {each})" for each in rows)))
        return function

    return schedule


def send_tasks_with_rows() -> None:
    """Send the tasks of `whenever` that have rows to work on."""
    with connection.cursor() as cursor:
        now = connection.ops.adapt_datetimefield_value(timezone.now())
        cursor.execute(f"SELECT {', '.join(condition for *_, condition in _waiting_for_rows)}", {"now": now})
        found = cursor.fetchone()
    for task, queue, _ in compress(_waiting_for_rows, found):
        task.apply_async(queue=queue, expires=5)


def lease(rows: QuerySet[Any], *, seconds: float, limit: int, column: str = "due_at") -> list[Any]:
    """Claim the rows that are due by moving their due time `seconds` ahead, and return their ids.

    If the work on a row is lost or fails, the row comes due again.
    """
    now = timezone.now()
    due = rows.filter(**{f"{column}__lte": now})
    if not due.exists():  # on SQLite, a transaction would take the one write lock
        return []
    with transaction.atomic():
        free = due.order_by(column).select_for_update(skip_locked=True, no_key=True, of=["self"])
        ids = list(free.values_list("pk", flat=True)[:limit])
        due.filter(pk__in=ids).update(**{column: now + timedelta(seconds=seconds)})
    return ids


def work_through(rows: QuerySet[Any], work: Callable[[Any], object], *, lease_seconds: float) -> None:
    """Call `work` with the id of each due row for a few seconds, unless another thread of this process is doing so.

    It rests as long as it has worked, which leaves the processor and SQLite's one write lock free for requests. A row
    that fails does not stop the others, and comes due again when its lease ends.
    """
    if not (lock := _one_thread.setdefault(work, threading.Lock())).acquire(blocking=False):
        return
    try:
        until = time.monotonic() + _TASK_SECONDS
        while (began := time.monotonic()) < until and (due := lease(rows, seconds=lease_seconds, limit=1)):
            try:
                work(due[0])
            except Exception:
                log.exception("%s of %s failed, and will be tried again", work.__name__, due[0])
            time.sleep(min(time.monotonic() - began, _LONGEST_REST))
    finally:
        lock.release()

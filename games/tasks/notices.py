"""The background tasks that send what is in the outbox."""

import time
from collections.abc import Callable
from datetime import timedelta

from celery import shared_task
from django.utils import timezone

from accounts.delivery.batch import Batch
from accounts.delivery.clock_jumps import reset_future_times
from accounts.delivery.dispatcher import THREADS, Dispatcher, threads_wanted
from accounts.delivery.mail import one_connection
from accounts.delivery.transactional_mail import send_next_letter
from accounts.models.outbox import Letter
from bohnanza_lib.periodic import every
from games.notices.sending import deliver_to_people

_TASK_SECONDS = 5
_REST_SECONDS = 0.5  # looking for a letter after every notice would take as long as sending the notice


def _deliver_to_webhook(batch: Batch) -> timedelta | None:
    # These imports load an HTTP client, which a server without webhooks never needs.
    from accounts.delivery.webhooks import deliver_to_webhook
    from games.notices.webhook_bodies import body_of

    [hook] = batch.channels
    return deliver_to_webhook(hook, body_of)


def _deliver_to_devices(batch: Batch) -> None:
    from accounts.delivery.http import kept_connections

    with kept_connections():
        deliver_to_people(batch)


_DISPATCHERS = {
    "mail": Dispatcher("mail", deliver_to_people),
    "push": Dispatcher("push", _deliver_to_devices),
    "webhook": Dispatcher("webhook", _deliver_to_webhook),
}


@every(1, queue="deliveries")
def sweep_outbox() -> None:
    """Start as many `deliver` tasks of each kind as there is work and threads for."""
    wanted = threads_wanted()
    wanted["mail"] += Letter.objects.filter(due_at__lte=timezone.now())[: THREADS["mail"]].count()
    for kind, threads in THREADS.items():
        for _ in range(min(wanted[kind], threads)):
            deliver.apply_async((kind,), queue="deliveries", expires=5)


@shared_task
def deliver(kind: str) -> None:
    """Send due messages of one kind for a few seconds. Letters share the threads for mail."""
    dispatcher = _DISPATCHERS[kind]
    if dispatcher.threads.acquire(blocking=False):
        try:
            dispatcher.forget_list()
            with one_connection():
                _take_turns([send_next_letter] * (kind == "mail") + [dispatcher.deliver_next])
        finally:
            dispatcher.threads.release()


def _take_turns(steps: list[Callable[[], bool]]) -> None:
    """Run the steps in turn until none finds work, or the task's time is up. One that finds none rests a little."""
    stop_at, rests_until = time.monotonic() + _TASK_SECONDS, dict.fromkeys(steps, 0.0)
    while (now := time.monotonic()) < stop_at and (ready := [step for step in steps if rests_until[step] <= now]):
        worked = [step for step in ready if step()]
        rests_until |= {step: time.monotonic() + _REST_SECONDS for step in ready if step not in worked}


@every(5, queue="deliveries")
def recover_from_clock_jump() -> None:
    reset_future_times()

"""The one periodic task that starts those of `@whenever`."""

from bohnanza_lib.periodic import every, send_tasks_with_rows


@every(1, queue="deliveries")
def start_due_work() -> None:
    send_tasks_with_rows()

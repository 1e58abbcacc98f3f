"""The ladder's background work. None of it runs on the clocks' queue, so it never holds up a deadline."""

from bohnanza_lib.periodic import every, whenever
from games.services.ladder.matchmaking import sweep_queue
from games.services.ladder.queue import delete_old_tickets
from games.services.ladder.ratings import rate_next
from games.services.ladder.records import count_next


@whenever("games_ticket WHERE status = 'waiting'")
def fill_tables() -> None:
    sweep_queue()


@whenever("games_result WHERE pending", "games_result WHERE NOT counted")
def rate_games() -> None:
    rate_next()
    count_next()


@every(60, queue="deliveries")
def tidy_queue() -> None:
    delete_old_tickets()

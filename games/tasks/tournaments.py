"""The background work of tournaments. Pairing takes seconds, so none of it is on the clocks' queue."""

from bohnanza_lib.periodic import every, whenever, work_through
from games.models.tournaments import Tournament
from games.services.tournaments.progress import LEASE, advance, mark_due, score_damaged_games


@whenever(
    "games_tournament WHERE due_at IS NOT NULL",
    "games_tournament WHERE status = 'open' AND starts_at <= %(now)s",
    """games_tournamenttable t JOIN games_game g ON g.id = t.game_id
    WHERE t.scores IS NULL AND g.status IN ('finished', 'cancelled')""",
)
def run_tournaments() -> None:
    """Take steps in the tournaments that are due, by turns. One that fails does not stop the others."""
    mark_due()
    work_through(Tournament.objects.all(), advance, lease_seconds=LEASE.seconds)


@every(60, queue="deliveries")
def look_for_damaged_games() -> None:
    score_damaged_games()

"""The sweeper, which applies deadlines. They are rows in the database, so nothing is lost with Redis."""

import logging
from time import monotonic
from uuid import UUID

from celery import shared_task

from bohnanza_lib.periodic import every, lease, whenever, work_through
from games.models.game import NOBODY, Game
from games.services.play.clocks import LEASE, games_to_extend, record_heartbeat, run_clock
from games.store.damage import DamagedGame

_GAMES_PER_SWEEP = 200
_GAMES_PER_TASK = 25

log = logging.getLogger(__name__)


@every(1)
def sweep() -> None:
    """Claim the games that are due, and hand them to the workers."""
    record_heartbeat()
    with_people = Game.objects.exclude(awaited=NOBODY)
    due = [str(game_id) for game_id in lease(with_people, seconds=LEASE.total_seconds(), limit=_GAMES_PER_SWEEP)]
    for start in range(0, len(due), _GAMES_PER_TASK):
        run_clocks.delay(due[start : start + _GAMES_PER_TASK])


@whenever("games_heartbeat WHERE extended_to IS NOT NULL", queue="clocks")
def extend_clocks() -> None:
    """Give running games back the time lost in an outage.

    It stops after half a second, so that however many games there are, those that are due are not kept waiting.
    """
    until = monotonic() + 0.5
    for game_ids in games_to_extend():
        run_clocks([str(game_id) for game_id in game_ids])
        if monotonic() > until:
            return


@whenever(f"games_game WHERE due_at <= %(now)s AND awaited = '{NOBODY}'")
def finish_house_games() -> None:
    """Play on in the games in which no person is left. That is off the clocks' queue, so it holds up no deadline."""
    work_through(Game.objects.filter(awaited=NOBODY), run_clock, lease_seconds=60)


@shared_task
def run_clocks(game_ids: list[str]) -> None:
    """Apply what is due in each game. One that fails does not stop the others."""
    record_heartbeat()  # a worker that is too busy to get to the next sweep is no outage
    for game_id in game_ids:
        try:
            run_clock(UUID(game_id))
        except DamagedGame:
            continue  # it has been logged, and comes due again when its lease ends
        except Exception:
            log.exception("The clock of game %s failed, and will be tried again", game_id)

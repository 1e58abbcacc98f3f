"""The sweeper. Deadlines are rows, so Redis holds nothing that cannot be lost."""

import logging
from uuid import UUID

from celery import shared_task

from accounts.tasks.beat import every, lease
from games.models.game import Game
from games.services.clocks import run_clock

_GAMES_A_TASK = 25

log = logging.getLogger(__name__)


@every(1)
def sweep() -> None:
    due = [str(game_id) for game_id in lease(Game.objects.all(), seconds=10, limit=200)]
    for start in range(0, len(due), _GAMES_A_TASK):
        run_clocks.delay(due[start : start + _GAMES_A_TASK])


@shared_task(queue="clocks")
def run_clocks(game_ids: list[str]) -> None:
    for game_id in game_ids:
        try:
            run_clock(UUID(game_id))
        except Exception:
            log.exception("The clock of game %s failed, and will be tried again", game_id)

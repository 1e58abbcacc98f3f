"""How a game whose stored data cannot be read is reported, so that it fails alone."""

import logging
from functools import cache
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import Error
from msgspec import Struct

from api_schema.errors import Refused

if TYPE_CHECKING:
    from prometheus_client import Counter

log = logging.getLogger(__name__)


class DamagedGame(Refused):
    """A part of a game cannot be read. It has been logged and counted, so a loop over games can just go on."""

    def __init__(self, game_id: UUID, part: str) -> None:
        super().__init__(409, "game_damaged", "This game's stored data is damaged. Ask the host to repair it.")
        self.game_id, self.part = game_id, part


class Reading(Struct):
    """Turns any failure to decode or replay a part of a game into `DamagedGame`. Database errors pass through.

    It is a class because a list enters it 150 times, and `contextmanager` would take a tenth of the list's time.
    """

    game_id: UUID
    part: str

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, Exception) and not isinstance(error, Error | DamagedGame):
            log.error("Game %s is damaged: its %s cannot be read. Run: bohnanza verify", self.game_id, self.part)
            damaged_reads().inc()
            raise DamagedGame(self.game_id, self.part) from error


@cache
def damaged_reads() -> "Counter":
    """Return the metric that counts reads of damaged games."""
    from prometheus_client import Counter  # imported late, because the server first chooses its folder for metrics

    return Counter("bohnanza_damaged_game_reads", "How often a part of a stored game was unreadable.", registry=None)

"""The built-in players."""

from collections.abc import Callable

from games.bots import steady
from games.engine.actions import Action
from games.projections.hand import View

Strategy = Callable[[View], Action]

HOUSE_BOTS: dict[str, Strategy] = {"steady": steady.choose}
STAND_IN = "steady"  # plays out a resigned seat

"""The load that games by mail make in the busiest hour, and what the server must achieve under it."""

from typing import NamedTuple

SEATS = 4
MOVES, LOOKS, DEADLINES, MAILS = 20, 80, 1, 8  # what one game needs in a day
LOOK_MIX = {"game": 40, "events": 25, "feed": 25, "list": 10}
# This share of the moves hands the game to another player, who gets a mail. A missed deadline makes two mails, so 0.3
# would give `MAILS`. The rest makes up for notices that share a mail.
HANDING_ON = 0.32

MOVE_P99_SECONDS = 0.1
LATE_SECONDS = 5

WARM_UP_SECONDS = 10  # of full load, before anything is measured
NOTICE_DELAY_SECONDS = 5  # with the default of 60, the warm-up would have to be that long
GRACE_SECONDS = 10  # after the last request, for answers and deadlines that are still to come


class Load(NamedTuple):
    games: int
    seconds: float  # after the warm-up
    peak: float  # the busiest hour is so many times the mean

    def rate(self, each_day: int) -> float:
        """Return how often a second something happens that one game needs so many times a day."""
        return self.games * each_day * self.peak / 86400

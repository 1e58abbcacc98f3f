"""The load that games by mail make in the busiest hour, and what the server must achieve under it."""

from typing import NamedTuple

SEATS = 4
MOVES, LOOKS, DEADLINES, MAILS = 20, 80, 1, 8  # what one game needs in a day
LOOK_MIX = {"game": 40, "events": 25, "feed": 25, "list": 10}
# This share of the moves hands the game to another player, who gets a mail. A missed deadline makes two mails, so 0.3
# would give `MAILS`. The rest makes up for notices that share a mail.
HANDING_ON = 0.32
# One account in so many also has a phone. It answers no push, so each is followed by its mail, this much later.
PHONE_EVERY, MAIL_BEHIND_PUSH_SECONDS = 3, 600

MOVE_P99_SECONDS = 0.1
LATE_SECONDS = 5

WARM_UP_SECONDS = 10  # of full load, before anything is measured
NOTICE_DELAY_SECONDS = 5  # with the default of 60, the warm-up would have to be that long
GRACE_SECONDS = 10  # after the last request, for answers and deadlines that are still to come


class Load(NamedTuple):
    games: int
    seconds: float  # after the warm-up
    peak: float  # the busiest hour is so many times the mean
    phones: bool = True

    def has_phone(self, account: int) -> bool:
        return self.phones and account % PHONE_EVERY == 0

    def rate(self, each_day: float) -> float:
        """Return how often a second something happens that one game needs so many times a day."""
        return self.games * each_day * self.peak / 86400

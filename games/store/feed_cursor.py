"""How the feed knows which writes a client has seen, even when they commit out of order.

Every write that players can see gives its game, or its tournament's participants, a number called a stamp. On
PostgreSQL the stamp is the id of the transaction. A client has seen every stamp below its horizon, except those whose
transactions were still running. SQLite has one writer at a time, so there the stamps just count up.

A cursor never goes past the last stamp that is stored. After a crash, PostgreSQL reuses the ids of transactions that
left nothing on its disk, and a write with such an id would wrongly count as seen.
"""

from hashlib import blake2b

from msgspec import Struct

from bohnanza_lib.sql import POSTGRESQL
from games.models.game import Game, Member
from games.models.tournaments import Participant

_LAST_OF = "(SELECT COALESCE(MAX(stamp), 0) FROM {})"
_AFTER_THE_LAST = f"(MAX({_LAST_OF.format('games_game')}, {_LAST_OF.format('games_participant')}) + 1)"
_NOW = "pg_current_snapshot()::text" if POSTGRESQL else _AFTER_THE_LAST
ERA_AND_NOW = f"SELECT {_NOW} AS now, applied{', xmin' * POSTGRESQL} FROM django_migrations ORDER BY id LIMIT 1"
NEXT_STAMP = "pg_current_xact_id()::text::bigint" if POSTGRESQL else _AFTER_THE_LAST


class Seen(Struct, frozen=True, array_like=True):
    """A set of stamps: all below `horizon`, except the `holes`."""

    horizon: int
    holes: tuple[int, ...] = ()

    def __contains__(self, stamp: int) -> bool:
        return stamp < self.horizon and stamp not in self.holes

    @property
    def first_unseen(self) -> int:
        return min(self.holes, default=self.horizon)

    def advanced(self, towards: "Seen", upto: int) -> "Seen":
        """Return this set, plus the stamps of `towards` up to and including `upto`."""
        upto = min(upto, towards.horizon - 1)
        holes = [hole for hole in towards.holes if hole <= upto] + [hole for hole in self.holes if hole > upto]
        return Seen(max(self.horizon, upto + 1), tuple(holes))


def committed(now: str | int, *first_migration: object) -> tuple[str, Seen]:
    """Return the database's era, and the stamps that any later query will see, from the columns of `ERA_AND_NOW`.

    An era is the time between two restores, and stamps can be compared only within one. It is a hash of the first
    migration's row, which `restore` writes anew and to which `pg_restore` gives a new `xmin`.
    """
    era = blake2b(" ".join(map(str, first_migration)).encode(), digest_size=6).hexdigest()
    if isinstance(now, int):
        return era, Seen(now)
    _, horizon, running = now.split(":")
    return era, Seen(int(horizon), tuple([int(stamp) for stamp in running.split(",") if stamp]))


def reset() -> None:
    """Set every stamp to 0 after a restore, so that the new era's cursors count all restored rows as seen."""
    Game.objects.update(stamp=0)
    Member.objects.filter(stamp__isnull=False).update(stamp=0)
    Participant.objects.update(stamp=0)

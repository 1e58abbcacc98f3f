"""Lists of games. Each costs the same few queries however many games it holds, or the account has finished."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from typing import get_args
from uuid import UUID

from django.db.models import QuerySet
from msgspec import Struct
from msgspec.structs import replace

from bohnanza_lib.sql import Row, all_rows, as_list, as_time, as_uuid, in_list
from games.lobby import ENDED, ListedPace, Status
from games.models.game import Member
from games.projections.summary import Summary, summary
from games.selectors.access import as_seen_by
from games.store.damage import DamagedGame
from games.store.load import OVERVIEW_COLUMNS, as_overview
from games.store.records import Overview

Position = tuple[datetime, UUID]
Source = tuple[str, list[object]]  # a query for the positions of some games, and its parameters

_AFTER_ALL: Position = datetime.max.replace(tzinfo=UTC), UUID(int=0)

# The ORM would take longer to build these queries than the whole request takes now. The indexes are by status, so a
# list has a source for each status, takes the latest of each, and reads only the games that are the latest of those.
_PUBLIC = "SELECT updated_at AS at, id FROM games_game WHERE public AND status = %s"
_OPEN_TO = """
    SELECT updated_at AS at, id FROM games_game g WHERE public AND status = 'open' AND pace LIKE %s
    AND NOT EXISTS (SELECT 1 FROM games_member WHERE game_id = g.id AND account_id = %s AND role = 'joined')
"""
_UNDER_WAY = """
    SELECT g.updated_at AS at, g.id FROM games_member m JOIN games_game g ON g.id = m.game_id
    WHERE m.account_id = %s AND m.stamp IS NULL AND g.status LIKE %s AND g.awaited LIKE %s
"""
_ENDED = "SELECT ended_at AS at, game_id AS id FROM games_member WHERE account_id = %s AND ended_as = %s"
_FINISHED_IN_PUBLIC = """
    SELECT m.ended_at AS at, m.game_id AS id
    FROM games_member m JOIN games_game g ON g.id = m.game_id JOIN accounts_account a ON a.id = m.account_id
    WHERE m.account_id = %s AND m.ended_as = 'finished' AND g.public AND a.erased_at IS NULL
"""
_LATEST_OF = """
    SELECT * FROM (SELECT * FROM ({source}) s WHERE (at, id) < (%s, %s) ORDER BY at DESC, id DESC LIMIT %s) latest
"""
_ENTRY = ", ".join(["m.unread", "g.awaited", *(f"g.{column}" for column in OVERVIEW_COLUMNS)])
_OF_MEMBERS = f"SELECT {_ENTRY} FROM games_member m JOIN games_game g ON g.id = m.game_id WHERE"
_PAGE = f"""
    SELECT page.at, page.id, {_ENTRY}
    FROM ({{latest}} ORDER BY at DESC, id DESC LIMIT %s) page JOIN games_game g ON g.id = page.id
    LEFT JOIN games_member m ON m.game_id = page.id AND m.account_id = %s AND m.role = 'joined'
    ORDER BY page.at DESC, page.id DESC
"""


class ListEntry(Struct, frozen=True):
    overview: Overview
    unread: int = 0
    awaited: str = ""  # as `Game.awaited`

    @property
    def position(self) -> Position:
        return self.overview.updated_at, self.overview.id

    def summary(self, viewer: UUID | None) -> Summary:
        game, is_awaited = self.overview, viewer is not None and viewer.hex in self.awaited
        return summary(game.lobby, game.state, viewer, game.updated_at, self.unread, is_awaited)


def entries_under_way(account: UUID) -> list[ListEntry]:
    """Return an account's games that are open or playing, invitations included."""
    return _entries(all_rows(f"{_OF_MEMBERS} m.account_id = %s AND m.stamp IS NULL", [account]))


def entries_by_id(members: list[int], account: UUID) -> list[ListEntry]:
    """Return the games of the account's memberships with these ids, which include those that it has left."""
    found = _entries(all_rows(f"{_OF_MEMBERS} {in_list('m.id', 'bigint')}", [as_list(members)]))
    return [replace(entry, overview=as_seen_by(entry.overview, account)) for entry in found]


def _entries(rows: Iterable[Row]) -> list[ListEntry]:
    """Decode rows of `_ENTRY`, leaving out damaged games."""
    entries = []
    for unread, awaited, *columns in rows:
        with suppress(DamagedGame):
            entries.append(ListEntry(as_overview(columns), unread or 0, awaited))
    return entries


def under_way(account: UUID) -> QuerySet[Member]:
    """Return an account's memberships of games that are open or playing, invitations included."""
    return Member.objects.filter(account=account, stamp=None)


def games_for(
    viewer: UUID | None, *, status: Status | None, mine: bool, waiting: bool, before: Position | None, count: int
) -> list[ListEntry]:
    """Return the public games and the viewer's own, the last changed first."""
    sources: list[Source] = []
    statuses = [status] if status else get_args(Status)
    if not mine and not waiting:
        sources += [(_PUBLIC, [each]) for each in statuses]
    if viewer and status not in ENDED:
        sources.append((_UNDER_WAY, [viewer, status or "%", f"%{viewer.hex}%" if waiting else "%"]))
    if viewer and not waiting:
        sources += [(_ENDED, [viewer, each]) for each in statuses if each in ENDED]
    return _latest(sources, viewer, before, count)


def games_of(player: UUID, viewer: UUID | None, before: Position | None, count: int) -> list[ListEntry]:
    """Return an account's finished public games, the last changed first. An erased account has none."""
    return _latest([(_FINISHED_IN_PUBLIC, [player])], viewer, before, count)


def open_tables(viewer: UUID | None, pace: ListedPace | None, before: Position | None, count: int) -> list[ListEntry]:
    """Return the open public games that the viewer is not in, the last changed first."""
    return _latest([(_OPEN_TO, [pace or "%", viewer])], viewer, before, count)


def _latest(sources: list[Source], viewer: UUID | None, before: Position | None, count: int) -> list[ListEntry]:
    """Return the last changed games of all the sources together, with one query."""
    if not sources:
        return []
    latest = " UNION ".join(_LATEST_OF.format(source=sql) for sql, _ in sources)
    params = [param for _, own in sources for param in (*own, *(before or _AFTER_ALL), count)]
    rows = all_rows(_PAGE.format(latest=latest), [*params, count, viewer])
    games = _entries(row[2:] for row in rows)
    if len(games) < len(rows) == count:  # replace the damaged games, since a short page would end the list
        games += _latest(sources, viewer, (as_time(rows[-1][0]), as_uuid(rows[-1][1])), count - len(games))
    return games

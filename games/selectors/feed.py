"""What has changed since a cursor in an account's games and tournaments. It may repeat a change, but skips none."""

from datetime import timedelta
from uuid import UUID

import msgspec
from django.core import signing

from api_schema.errors import Refused
from bohnanza_lib.malformed import Malformed
from bohnanza_lib.sql import CALLER, Query, Row, all_rows
from games.models.tournaments import Tournament
from games.projections.summary import Summary
from games.selectors.lists import ListEntry, entries_by_id, entries_under_way
from games.selectors.tournaments.shown import TournamentSummary, own_tournaments, summaries
from games.store.feed_cursor import ERA_AND_NOW, Seen, committed

PAGE = 500
CURSOR_LIFE = timedelta(days=90)

_IS_AWAITED = "g.awaited LIKE '%%' || replace(CAST(m.account_id AS text), '-', '') || '%%'"
# Apps poll the feed all day, and the ORM would take several times as long. Most polls need only the first query.
FEED_STATUS = Query(f"""
    SELECT * FROM (
        SELECT COUNT(*) FILTER (WHERE m.role = 'invited' OR ({_IS_AWAITED} AND g.awaited NOT LIKE 'paused%%')) AS badge,
               MAX(g.stamp) AS under_way, (SELECT MAX(stamp) FROM games_member WHERE account_id = {CALLER}) AS ended,
               (SELECT MAX(stamp) FROM games_participant WHERE account_id = {CALLER}) AS tournaments
        FROM games_member m JOIN games_game g ON g.id = m.game_id WHERE m.account_id = {CALLER} AND m.stamp IS NULL
    ) own, ({ERA_AND_NOW}) server
""")
_GAME_STAMPS = """
    SELECT g.stamp, m.id FROM games_member m JOIN games_game g ON g.id = m.game_id
    WHERE m.account_id = %s AND m.stamp IS NULL AND g.stamp >= %s
    UNION ALL SELECT stamp, id FROM games_member WHERE account_id = %s AND stamp >= %s
"""
_TOURNAMENT_STAMPS = "SELECT stamp, tournament_id FROM games_participant WHERE account_id = %s AND stamp >= %s"


class Changes(msgspec.Struct):
    games: list[Summary]
    """Those that changed. One that you have left comes a last time, with you not among its players.
    If it is private, only its `id` and `creator` are then true."""
    cursor: str
    """Send this as `after` next time."""
    more: bool
    """More has changed than one answer holds: ask again at once."""
    badge: int
    """How many games wait for you: for a move, or for the answer to an invitation. A paused game does not."""
    tournaments: list[TournamentSummary] = []
    """Those that changed. One that you can no longer see comes a last time, with `joined` false."""


class FeedStatus(msgspec.Struct):
    badge: int
    latest_stamp: int
    latest_of_tournaments: int
    era: str
    now: Seen


def feed_status(account: UUID, row: Row | None = None) -> FeedStatus:
    """Return how many games wait for the account, its highest stamps, and what was committed at that moment.

    `row` is that of `FEED_STATUS`, if it has been read already.
    """
    row = row or FEED_STATUS.row_for(account)
    assert row
    stamps = [stamp or 0 for stamp in row[1:4]]
    return FeedStatus(row[0], max(stamps), stamps[2], *committed(*row[4:]))


def changes(account: UUID, cursor: str | None, status_row: Row | None = None) -> Changes:
    """Return the games and tournaments that changed since the cursor. With no cursor, return all that are under way."""
    found, more = feed_status(account, status_row), False  # before any game is read
    era, now = found.era, found.now
    if cursor is None:
        games, seen = entries_under_way(account), Seen(0).advanced(now, found.latest_stamp)
        tournaments = own_tournaments(account)
    else:
        games, tournaments, seen = [], [], _read_cursor(cursor, account, era, now)
        if found.latest_stamp >= seen.first_unseen:
            games, tournaments, seen, more = _changed(account, seen, found)
    listed = [game.summary(account) for game in sorted(games, key=lambda game: game.position)]
    cursor = signing.dumps(msgspec.to_builtins((era, seen)), salt=f"feed:{account}")
    return Changes(listed, cursor, more, found.badge, tournaments)


def _changed(
    account: UUID, seen: Seen, found: FeedStatus
) -> tuple[list[ListEntry], list[TournamentSummary], Seen, bool]:
    """Return a page of changed games and tournaments, what the client has then seen, and whether there are more.

    Games stamped since `found` are included, because their new stamp may hide an earlier change. They will come again.
    """
    since = [account, seen.first_unseen]
    games = all_rows(_GAME_STAMPS, since * 2)
    tournaments = all_rows(_TOURNAMENT_STAMPS, since) if found.latest_of_tournaments >= seen.first_unseen else []
    fresh = sorted(stamp for stamp, _ in (*games, *tournaments) if stamp not in seen)
    if not fresh:
        return [], [], seen, False
    page, last = set(fresh[:PAGE]), fresh[:PAGE][-1]
    members, tournament_ids = ([id for stamp, id in rows if stamp in page] for rows in (games, tournaments))
    changed = summaries(Tournament.objects.filter(id__in=tournament_ids), account) if tournament_ids else []
    return entries_by_id(members, account), changed, seen.advanced(found.now, last), last < fresh[-1]


def _read_cursor(cursor: str, account: UUID, this_era: str, now: Seen) -> Seen:
    expired = Refused(410, "cursor_expired", "This cursor is too old. Ask without one, and replace your list.")
    try:
        signed = signing.loads(cursor, salt=f"feed:{account}", max_age=CURSOR_LIFE)
    except signing.SignatureExpired:
        raise expired from None
    except signing.BadSignature:
        raise Malformed("after", "bad_cursor", "This cursor is not from your feed. Ask without one.") from None
    its_era, seen = msgspec.convert(signed, tuple[str, Seen])
    if its_era != this_era or seen.horizon > now.horizon:  # from before a restore
        raise expired
    return seen

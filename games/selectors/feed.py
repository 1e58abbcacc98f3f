"""Which of an account's games have changed since a cursor. It may repeat a game, but never skips a change."""

from datetime import timedelta
from uuid import UUID

import msgspec
from django.core import signing
from django.db.models import Max

from api_schema.malformed import Malformed
from api_schema.problems import Refused
from games.models.game import Member
from games.projections.summary import Summary
from games.selectors.lists import badge, listed, under_way
from games.store.stamps import Seen, committed, era

PAGE = 500
CURSOR_LIFE = timedelta(days=90)


class Changes(msgspec.Struct):
    games: list[Summary]
    """Those that changed. One that you have left comes a last time, with you not among its players."""
    cursor: str
    """Send this as `after` next time."""
    more: bool
    """More has changed than one answer holds: ask again at once."""
    badge: int
    """How many games wait for you: for a move, or for the answer to an invitation."""


def changes(account: UUID, cursor: str | None) -> Changes:
    this_era, now = era(), committed()  # before any game is read
    if cursor is None:
        members, more = under_way(account), False
        now = Seen(0).advanced(now, min(_latest_stamp(account), now.horizon - 1))
    else:
        ids, now, more = _changed(account, _read(cursor, account, this_era, now), now)
        members = Member.objects.filter(id__in=ids)
    games = sorted(listed(members), key=lambda game: game.position)
    cursor = signing.dumps(msgspec.to_builtins((this_era, now)), salt=f"feed:{account}")
    return Changes([game.summary(account) for game in games], cursor, more, badge(account))


def _changed(account: UUID, seen: Seen, now: Seen) -> tuple[list[int], Seen, bool]:
    live = under_way(account).filter(game__stamp__gte=seen.first_unseen).values_list("game__stamp", "id")
    ended = Member.objects.filter(account=account, stamp__gte=seen.first_unseen).values_list("stamp", "id")
    fresh = sorted((stamp, id) for stamp, id in live.union(ended, all=True) if stamp not in seen and stamp in now)
    if not fresh:
        return [], seen, False
    last = fresh[:PAGE][-1][0]
    return [id for stamp, id in fresh if stamp <= last], seen.advanced(now, last), last < fresh[-1][0]


def _latest_stamp(account: UUID) -> int:
    live = under_way(account).aggregate(latest=Max("game__stamp"))
    ended = Member.objects.filter(account=account).aggregate(latest=Max("stamp"))
    return max(live["latest"] or 0, ended["latest"] or 0)


def _read(cursor: str, account: UUID, this_era: str, now: Seen) -> Seen:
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

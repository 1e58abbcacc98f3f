"""Lists of games. Each costs the same few queries however many games it holds, or the account has finished."""

from datetime import datetime
from typing import get_args
from uuid import UUID

from django.db.models import Q, QuerySet
from msgspec import Struct

from games.models.game import Game, Member
from games.projections.lobby import Status
from games.projections.summary import Summary, summary
from games.store.reading import COLUMNS, as_record
from games.store.records import Record

Position = tuple[datetime, UUID]


class Listed(Struct, frozen=True):
    record: Record
    unread: int = 0

    @property
    def position(self) -> Position:
        return self.record.updated_at, self.record.id

    def summary(self, viewer: UUID | None) -> Summary:
        return summary(self.record.lobby, self.record.state, viewer, self.record.updated_at, self.unread)


def listed(members: QuerySet[Member]) -> list[Listed]:
    rows = members.values_list("unread", *(f"game__{column}" for column in COLUMNS))
    return [Listed(as_record(row[1:]), row[0]) for row in rows]


def under_way(account: UUID) -> QuerySet[Member]:
    """An account's games that are open or playing, with those that it is invited to."""
    return Member.objects.filter(account=account, stamp=None)


def _awaited(account: UUID) -> QuerySet[Member]:
    return under_way(account).filter(game__awaited__contains=account.hex)


def badge(account: UUID) -> int:
    """How many games wait for the account: for a move, or for the answer to an invitation."""
    return (_awaited(account) | under_way(account).filter(role="invited")).count()


def games_for(
    viewer: UUID | None, *, status: Status | None, mine: bool, waiting: bool, before: Position | None, count: int
) -> list[Listed]:
    """The public games and the viewer's own, last changed first."""
    found = [] if mine or waiting else _public(status, before, count)
    if viewer and waiting:
        found += _own(_awaited(viewer), "game__updated_at", status, before, count)
    elif viewer:
        if status in (None, "open", "playing"):
            found += _own(under_way(viewer), "game__updated_at", status, before, count)
        if status in (None, "finished", "cancelled"):
            ended = Member.objects.filter(account=viewer, role="joined", ended_at__isnull=False)
            found += _own(ended, "ended_at", status, before, count)
    once_each = {game.record.id: game for game in found}.values()
    return sorted(once_each, key=lambda game: game.position, reverse=True)[:count]


def _public(status: Status | None, before: Position | None, count: int) -> list[Listed]:
    """The index is by status, so the latest of each are found first, and only the best of those are read."""
    public = Game.objects.filter(_earlier("updated_at", "id", before), public=True).order_by("-updated_at", "-id")
    latest = Q()
    for each in [status] if status else get_args(Status):
        latest |= Q(id__in=public.filter(status=each).values("id")[:count])
    ids = [id for _, id in sorted(Game.objects.filter(latest).values_list("updated_at", "id"), reverse=True)[:count]]
    return [Listed(as_record(row)) for row in Game.objects.filter(id__in=ids).values_list(*COLUMNS)]


def _own(
    members: QuerySet[Member], time: str, status: Status | None, before: Position | None, count: int
) -> list[Listed]:
    members = members.filter(_earlier(time, "game", before), Q(game__status=status) if status else Q())
    return listed(members.order_by(f"-{time}", "-game")[:count])


def _earlier(time: str, id: str, before: Position | None) -> Q:
    if before is None:
        return Q()
    return Q(**{f"{time}__lte": before[0]}) & ~Q(**{time: before[0], f"{id}__gte": before[1]})

"""Who may see a game. Every route, page and notice asks here."""

from typing import TypeVar
from uuid import UUID

from django.db.models import Q
from msgspec.structs import replace

from api_schema.errors import Refused, not_found
from games.autoplay.state import AutoplayState
from games.engine.state import Clock
from games.lobby import Lobby
from games.models.game import Game
from games.selectors.tournaments.access import insiders, may_watch
from games.store.damage import DamagedGame
from games.store.records import Overview, Record

Loaded = TypeVar("Loaded", bound=Overview)


def may_see(lobby: Lobby, viewer: UUID | None) -> bool:
    """Say whether the viewer may see a game, in their own right or through its tournament. None is anonymous."""
    if lobby.visibility == "public" or lobby.player(viewer) or viewer in lobby.invited:
        return True
    return lobby.tournament is not None and may_watch(lobby.tournament, viewer)


def as_seen_by(record: Loaded, viewer: UUID | None) -> Loaded | Record:
    """Return the game, or an empty table in its place for someone who has lost sight of it but is owed an answer.

    That table has the game's id and creator, which they knew, and nothing that could have changed since.
    """
    lobby = record.lobby
    if may_see(lobby, viewer):
        return record
    creator = tuple(replace(player, seat=None, entropy=None) for player in lobby.players if player.id == lobby.creator)
    empty = Lobby(lobby.id, "classic", 4, "private", False, "random", Clock(), lobby.creator, "", "", False, creator)
    return Record(empty, None, record.created_at, record.created_at, AutoplayState(), 0, record.created_at, None)


def hide_damage(error: Refused, viewer: UUID | None) -> Refused:
    """Return the error, or a 404 if it tells of damage to a game that the viewer may not see.

    The lobby may be the damaged part, so this reads the copies of it that the lists use.
    """
    if not isinstance(error, DamagedGame):
        return error
    visible = (
        Q(public=True)
        | Q(members__account=viewer, members__role__in=["invited", "joined"])
        | Q(tournament_table__tournament__public=True)
        | Q(tournament_table__tournament__in=insiders().filter(account=viewer).values("tournament"))
    )
    return error if Game.objects.filter(visible, id=error.game_id).exists() else not_found()

"""Reading one game, as one viewer may see it."""

from collections.abc import Callable
from uuid import UUID

from django.conf import settings

from api_schema.errors import Refused, not_found
from bohnanza_lib.malformed import Malformed
from bohnanza_lib.messages import message
from bohnanza_lib.sql import Row
from bohnanza_lib.text import normalized
from bohnanza_lib.times import now
from games.engine.evolve import replay
from games.engine.state import Card
from games.models.game import Game as GameRow
from games.models.review import Review
from games.projections.game import Game, game
from games.selectors.access import Loaded, hide_damage, may_see
from games.store.damage import DamagedGame
from games.store.load import COLUMNS, as_overview, as_record, load, overview_query, read_events
from games.store.records import Overview, Record


def visible_game(game_id: UUID, viewer: UUID | None) -> Record:
    """Return the game, or refuse with 404 if it does not exist or the viewer may not see it."""
    return _visible(lambda: load(game_id)[0], viewer)


def visible_overview(game_id: UUID, viewer: UUID | None, row: Row | None = None) -> Overview:
    """Do as `visible_game`, but read less. `row` is that of `overview_query`, if it has been read already."""
    row = row or overview_query(game_id).row_for(viewer)
    return _visible(lambda: as_overview(row) if row and row[0] else None, viewer)


def _visible(read: Callable[[], Loaded | None], viewer: UUID | None) -> Loaded:
    try:
        found = read()
    except DamagedGame as damage:
        raise hide_damage(damage, viewer) from None
    if found is None or not may_see(found.lobby, viewer):
        raise not_found()
    return found


def require_over(record: Overview) -> None:
    """Refuse to show a game's secrets, as its export and its review do, unless it was dealt and is over."""
    if not record.state or not record.state.is_over:
        raise Refused(409, "not_finished", "Only a game that was dealt and is over can be exported or reviewed.")


def has_review(record: Record) -> bool:
    """Say whether the game's review has been made."""
    return Review.objects.filter(game=record.id, due_at=None).exists()


def by_invite_code(code: str) -> Record:
    """Return the game that has this code, as its own or as that of a mailed invitation."""
    code = normalized(code)
    for games in (GameRow.objects.filter(invite_code=code), GameRow.objects.filter(invitations__code=code)):
        if code.isalnum() and (row := games.values_list(*COLUMNS).first()):
            return as_record(row)
    raise not_found()


def game_view(record: Overview, viewer: UUID | None) -> Game:
    return game(record.lobby, record.state, viewer, now(), settings.PUBLIC_URL)


def game_view_at(record: Overview, viewer: UUID | None, version: int) -> Game:
    """Return the game as the viewer could see it after the event numbered `version`."""
    if version > record.version:
        detail = message("The game has only reached version %(version)s.")
        raise Malformed("version", "out_of_range", detail, version=record.version)
    if version == record.version:
        return game_view(record, viewer)
    events = read_events(record.id, upto=version)
    state, then = (replay(events), events[-1].at) if events else (None, record.created_at)
    return game(record.lobby, state, viewer, then, settings.PUBLIC_URL)


def hands_at(record: Record, version: int) -> dict[int, tuple[Card, ...]]:
    """Return each seat's hand after the event numbered `version`, in a game that is over."""
    require_over(record)
    return {seat.number: seat.hand for seat in replay(read_events(record.id, upto=version)).seats}

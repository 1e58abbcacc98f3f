"""The views that create, list, show and export games."""

from datetime import datetime
from hashlib import blake2b
from typing import Annotated
from uuid import UUID

import msgspec

from api_schema.operations import example, operation
from api_schema.pagination import Page, PageQuery, page
from api_schema.parsing import Input
from bohnanza_lib.malformed import Malformed
from bohnanza_lib.sql import Query
from games.api.base import GameEndpoint
from games.api.examples import GAME, MOVE
from games.engine.actions import Number
from games.engine.events import AnyEvent
from games.lobby import ListedPace, Status
from games.projections.game import Game
from games.projections.summary import Summary
from games.selectors.games import game_view, game_view_at, require_over
from games.selectors.lists import Position, games_for, games_of, open_tables
from games.services.lobby.create import NewGame, open_game
from games.services.lobby.manage import change_settings
from games.services.lobby.settings import ClockChanges, GameChanges
from games.store.load import overview_query, read_events


class GamesQuery(PageQuery, frozen=True):
    status: Status | None = None
    mine: bool = False
    """Only the games that you are in, or invited to."""
    waiting_on_me: bool = False
    player: UUID | None = None
    """Only this account's finished public games. It goes with no other filter."""
    pace: ListedPace | None = None
    """Only open public games that you are not in: `live` if a move has less than an hour, or else `mail`."""
    since: Annotated[datetime, msgspec.Meta(tz=True)] | None = None
    """Only the games whose `updated_at` is this or later. It goes with any other filter."""

    def __post_init__(self) -> None:
        for field, status in ("player", "finished"), ("pace", "open"):
            others = self.mine or self.waiting_on_me or self.status not in (None, status) or (self.player and self.pace)
            if getattr(self, field) and others:
                raise Malformed(field, "invalid", "This filter goes with no other.")


class GameQuery(Input, frozen=True):
    version: Number | None = None
    """The game as you could see it after the event with this `seq`."""


class Export(msgspec.Struct):
    """A game that is over, with nothing hidden."""

    format: int
    game: Game
    events: list[AnyEvent]


example(NewGame(4, house_bots=("steady", "steady", "steady"), bots_allowed=True))
example(GameChanges(seats=3, name="Friday beans", clock=ClockChanges(move_seconds=86400)))
example(Export(1, GAME, MOVE.events))  # type: ignore[arg-type]

_FIRST_FIELDS = ("seats", "rules", "visibility", "bots_allowed", "seating", "house_bots", "seed", "clock", "entropy")


class Games(GameEndpoint):
    @operation("createGame", scope="play", status=201, idempotent=True, errors={409: "too_many_games game_damaged"})
    def post(self, body: NewGame) -> Game:
        """Create a game, with yourself in it.

        If house bots fill the other seats, the cards are dealt at once."""
        return self.game(open_game(self.caller.id, body, self.idempotency(body, _FIRST_FIELDS)))

    @operation("listGames", scope="history", anonymous=True)
    def get(self, query: GamesQuery) -> Page[Summary]:
        """List public games and your own, last changed first.

        With the scope `history` alone, only finished games are listed."""
        status = query.status
        if self.sees_only_history:
            if status not in (None, "finished") or query.waiting_on_me or query.pace:
                self.caller.require("read")
            status = "finished"
        viewer = self.caller.id if query.mine or query.waiting_on_me else self.viewer
        before, count = query.position(Position), query.limit + 1
        if query.player:
            found = games_of(query.player, viewer, before, count)
        elif query.pace:
            found = open_tables(viewer, query.pace, before, count)
        else:
            found = games_for(
                viewer, status=status, mine=query.mine, waiting=query.waiting_on_me, before=before, count=count
            )
        found = [game for game in found if not query.since or game.overview.updated_at >= query.since]
        return page(self.request, query, found, lambda game: game.summary(viewer), lambda game: game.position)


class OneGame(GameEndpoint):
    def first_query(self) -> Query | None:
        return overview_query(self.kwargs["id"]) if self.operation.method == "get" else None

    @operation("getGame", scope="history", anonymous=True, also={304: "It still has the ETag in `If-None-Match`."})
    def get(self, id: UUID, query: GameQuery) -> Game:
        """Look at a game.

        The `ETag` covers the whole of your view."""
        record = self.readable_game(id)
        game = self.within_scope(
            game_view(record, self.viewer)
            if query.version is None
            else game_view_at(record, self.viewer, query.version)
        )
        etag = f'"{blake2b(msgspec.json.encode(game), digest_size=12).hexdigest()}"'
        self.headers |= {"ETag": etag, "Cache-Control": "private, no-cache", "Vary": "Authorization"}
        if etag in self.request.META.get("HTTP_IF_NONE_MATCH", ""):
            self.status = 304
        return game

    @operation(
        "updateGame",
        scope="play",
        idempotent=True,
        errors={
            403: "not_a_player not_the_creator",
            409: "not_open too_few_seats bot_has_joined people_only cannot_be_public too_many_changes",
        },
    )
    def patch(self, id: UUID, body: GameChanges) -> Game:
        """Change a game's settings before the deal.

        For the creator. Those who have joined are told. Lowering `seats` to the players present deals the cards."""
        return self.game(change_settings(id, self.caller.id, body, self.idempotency(body)))


class GameExport(GameEndpoint):
    @operation("exportGame", scope="history", anonymous=True, errors={409: "not_finished"})
    def get(self, id: UUID) -> Export:
        """Export a game that is finished, or was cancelled after the deal.

        The events hide nothing: every hand, every deck and the seed are in them."""
        record = self.readable_game(id)
        require_over(record)
        return Export(1, self.within_scope(game_view(record, self.viewer)), read_events(id))  # type: ignore[arg-type]

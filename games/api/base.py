"""The base class of the views of games, and the structs that several of them answer with."""

from collections.abc import Sequence
from functools import cached_property
from hashlib import blake2b
from typing import Annotated, Any
from uuid import UUID

import msgspec
from msgspec.structs import replace
from rest_framework.response import Response

from accounts.throttling.client_address import client_address
from api_schema.errors import Refused
from api_schema.longpoll import ASKED_AGAIN, Wait
from api_schema.views import Endpoint
from bohnanza_lib.malformed import Malformed
from games.engine import events
from games.projections.game import Game
from games.projections.log import SeenEvent
from games.selectors.access import as_seen_by, hide_damage
from games.selectors.games import game_view, visible_overview
from games.selectors.log import events_for_viewer
from games.services.play.commit import WriteResult
from games.store.records import IdempotencyKey, Overview, Record


class EventText(msgspec.Struct):
    text: str
    """A ready sentence, in the caller's language. Not in an export."""


# An event is sent as a dict. The OpenAPI document describes it with the engine's event structs, plus `text`.
Event = Annotated[SeenEvent, msgspec.Meta(extra={"like": events.AnyEvent, "with": EventText})]


class Outcome(msgspec.Struct):
    events: list[Event]
    """All that followed, with what house bots and standing orders did."""
    game: Game


def cursor_ahead() -> Refused:
    """Return the error for a client that has more of a game than the server has, as it may after a restore."""
    return Refused(
        410, "cursor_expired", "This game has not come that far. Drop your copy of it, and ask again from 0."
    )


class GameEndpoint(Endpoint):
    tag = "Games"

    @property
    def last_event_id(self) -> str | None:
        """Return the id of the last event that the client of a stream has been sent."""
        return self.request.META.get(ASKED_AGAIN) or self.request.META.get("HTTP_LAST_EVENT_ID")

    @property
    def sees_only_history(self) -> bool:
        """Return whether the token has the scope `history` without `read`."""
        return self.token is not None and not self.token.has("read")

    def readable_game(self, id: UUID) -> Overview:
        """Return a game that both the viewer and their token may see.

        The scope `history` opens the viewer's own finished games. Any other private game is hidden from it.
        """
        record = visible_overview(id, self.viewer, self.first_row)
        if self.sees_only_history:
            if not (record.status == "finished" and record.lobby.player(self.viewer)):
                record = visible_overview(id, None, self.first_row)
            if record.status != "finished":
                self.caller.require("read")
        return record

    def within_scope(self, game: Game) -> Game:
        """Return a view of a game. The scope `history` gets it without the ways to other games and to a seat."""
        return replace(game, invite_code=None, invite_url=None, rematch=None) if self.sees_only_history else game

    def wait_for(self, topic: UUID, seconds: float, mark: str = "") -> None:
        """Have the server hold this request open, and run it again when that game or that account's feed changes."""
        self.wait = Wait(str(topic), seconds, mark, owner=str(self.viewer or client_address(self.request)))

    @cached_property
    def key(self) -> str | None:
        """Return the request's `Idempotency-Key`, if it has one."""
        header: str | None = self.request.META.get("HTTP_IDEMPOTENCY_KEY")
        if header is None:
            return None
        key = header.strip().removeprefix('"').removesuffix('"')
        if not 1 <= len(key) <= 255 or "\0" in key:
            raise Malformed("Idempotency-Key", "wrong_length", "A key has 1 to 255 characters. A UUID is a good one.")
        return key

    def idempotency(self, body: Any = None, always: Sequence[str] = ()) -> IdempotencyKey | None:
        """Return the request's `Idempotency-Key` with a digest of its path and body, or None if it has no key.

        The digest is of the parsed body, so a retry matches even if its JSON is written differently. A body that has
        gained fields names those that it `always` had. The others count only if they differ from their defaults, so
        that a stored digest still matches after an upgrade.
        """
        if (key := self.key) is None:
            return None
        if always:
            changed = [each.name for each in msgspec.structs.fields(body) if getattr(body, each.name) != each.default]
            body = {name: getattr(body, name) for name in (*always, *changed)}
        asked = msgspec.json.encode([self.request.path_info.rstrip("/").lower(), body])
        asked = asked.replace(b',"never_with":[]', b"")  # a brief has gained this field, deep inside several bodies
        return IdempotencyKey(self.caller.id, key, blake2b(asked, digest_size=12).hexdigest())

    def recorded(self, result: WriteResult) -> Record:
        """Return the game as a write left it, and add `Idempotent-Replayed` if the request was a repeat.

        A repeat may come from someone who has since left a private game, and must then show nothing of it.
        """
        if not result.replayed:
            return result.record
        self.headers["Idempotent-Replayed"] = "true"
        return as_seen_by(result.record, self.viewer)

    def game(self, result: WriteResult) -> Game:
        """Return the caller's view of the game after a write."""
        return game_view(self.recorded(result), self.viewer)

    def handle_exception(self, exc: Exception) -> Response:
        return super().handle_exception(hide_damage(exc, self.viewer) if isinstance(exc, Refused) else exc)

    def outcome(self, result: WriteResult) -> Outcome:
        """Return the events of a write and the game after them, as the caller may see them."""
        return Outcome(
            events_for_viewer(result.events, result.record.lobby, self.viewer, self.language), self.game(result)
        )

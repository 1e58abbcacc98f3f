"""The views of a game's events: paged, long-polled or streamed."""

from typing import Annotated
from uuid import UUID

import msgspec

from api_schema.longpoll import ASKED_AGAIN, EventStream, Seconds, StreamQuery
from api_schema.operations import example, operation
from api_schema.parsing import Input, read
from bohnanza_lib.sql import Query
from games.api.base import Event, GameEndpoint, cursor_ahead
from games.api.examples import EVENTS, GAME
from games.engine.actions import Number
from games.lobby import ENDED
from games.selectors.games import visible_overview
from games.selectors.log import events_for_viewer
from games.store.load import overview_query, read_events
from games.store.records import Overview


class EventsQuery(Input, frozen=True):
    after: Number = 0
    """The `seq` of the last event that you have."""
    limit: Annotated[int, msgspec.Meta(ge=1)] = 500
    """An answer holds at most 1,000."""
    wait: Seconds = 0
    """If there is nothing new, wait up to this many seconds for an event or a change in the lobby."""

    @property
    def upto(self) -> int:
        return self.after + min(self.limit, 1000)


class Events(msgspec.Struct):
    events: list[Event]
    version: int
    """The `seq` of the game's last event."""
    more: bool


example(Events(EVENTS, GAME.version, False))


class EventsEndpoint(GameEndpoint):
    tag = "Play"

    def events(self, record: Overview, query: EventsQuery) -> Events:
        """Return the next page of the game's events, as the viewer may see them."""
        if query.after > record.version:
            raise cursor_ahead()
        upto = min(query.upto, record.version)
        events = read_events(record.id, query.after, upto, self.first_row[-1] if self.first_row else None)
        return Events(
            events_for_viewer(events, record.lobby, self.viewer, self.language), record.version, upto < record.version
        )


class GameEvents(EventsEndpoint):
    def first_query(self) -> Query:
        return overview_query(self.kwargs["id"], (self.query.after, self.query.upto))

    @operation("listEvents", scope="history", anonymous=True, errors={410: "cursor_expired"})
    def get(self, id: UUID, query: EventsQuery) -> Events:
        """Read a game's events, or wait for the next.

        Every viewer gets every event, less what is secret from them."""
        record = self.readable_game(id)
        answer = self.events(record, query)
        # A change in the lobby makes no event, so a wait also ends when this fingerprint of the lobby changes.
        lobby = f"{record.status} {hash(record.lobby)}"
        if query.wait and not answer.events and self.request.META.get(ASKED_AGAIN, lobby) == lobby:
            self.wait_for(id, query.wait, lobby)
        return answer


class GameEventStream(EventsEndpoint):
    @operation(
        "streamEvents",
        scope="read",
        anonymous=True,
        errors={410: "cursor_expired"},
        also={204: "The game is over, and you have every event."},
    )
    def get(self, id: UUID, query: StreamQuery) -> EventStream:
        """Follow a game's events as server-sent events.

        Each is a `message` whose data is an `Event` and whose id is its `seq`. A comment is sent every 15 seconds.
        The stream ends with the game."""
        after = read({"after": self.last_event_id or query.after}, EventsQuery, from_text=True)
        record = visible_overview(id, self.viewer)
        answer = self.events(record, after)
        if record.status not in ENDED or answer.events:
            last = answer.events[-1]["seq"] if answer.events else after.after
            self.wait_for(id, 0 if answer.events else 15, str(last))
        else:
            self.status = 204
        return EventStream((str(event["seq"]), event) for event in answer.events)

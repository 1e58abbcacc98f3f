"""The views of the feed, which reports changes in all of an account's games."""

from api_schema.longpoll import EventStream, Seconds, StreamQuery
from api_schema.operations import example, operation
from api_schema.parsing import Input
from bohnanza_lib.sql import Query
from games.api.base import GameEndpoint
from games.api.examples import SUMMARY
from games.selectors.feed import FEED_STATUS, Changes, changes


class FeedQuery(Input, frozen=True):
    after: str | None = None
    """The `cursor` of the last answer. Without it you get all your games that are open or playing."""
    wait: Seconds = 0
    """If nothing has changed, wait up to this many seconds."""


example(Changes([SUMMARY], "WzU3LFtdXQ:1w9xYz:EXAMPLE", False, 1))


class Feed(GameEndpoint):
    tag = "Sync"

    def first_query(self) -> Query:
        return FEED_STATUS

    @operation("listChanges", scope="read", errors={410: "cursor_expired"})
    def get(self, query: FeedQuery) -> Changes:
        """Follow all your games and tournaments with one request.

        No change is ever skipped, though a game may come twice."""
        answer = changes(self.caller.id, query.after, self.first_row)
        if query.wait and query.after and not (answer.games or answer.tournaments):
            self.wait_for(self.caller.id, query.wait)
        return answer


class FeedStream(GameEndpoint):
    tag = "Sync"

    @operation("streamChanges", scope="read", errors={410: "cursor_expired"})
    def get(self, query: StreamQuery) -> EventStream:
        """Follow all your games as server-sent events.

        Each is a `message` whose data is a `Changes` and whose id is its cursor. A comment is sent every 15 seconds."""
        after = self.last_event_id or query.after
        answer = changes(self.caller.id, after)
        self.wait_for(self.caller.id, 0 if answer.more else 15, answer.cursor)
        return EventStream([(answer.cursor, answer)] if answer.games or answer.tournaments or not after else [])

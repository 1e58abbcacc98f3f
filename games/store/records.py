"""What goes into the store and what comes out."""

from collections.abc import Callable, Sequence
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from games.autoplay.settle import Settled
from games.autoplay.state import AutoplayState
from games.engine.events import Event
from games.engine.state import State
from games.lobby import Lobby, Status, status


class Overview(Struct, frozen=True):
    """The part of a game's row that is enough to show it. A look at a game reads no more."""

    lobby: Lobby
    state: State | None  # None before the deal
    created_at: datetime
    updated_at: datetime

    @property
    def id(self) -> UUID:
        return self.lobby.id

    @property
    def status(self) -> Status:
        return status(self.lobby, self.state)

    @property
    def version(self) -> int:
        return self.state.version if self.state else 0


class Record(Overview, frozen=True):
    """A game's whole row, decoded."""

    autoplay: AutoplayState
    revision: int
    saved_at: datetime
    due_at: datetime | None


class Change(Struct, frozen=True):
    """What a service wants a game to become."""

    lobby: Lobby
    settled: Settled | None = None  # None leaves the play as it is
    touches_feed: bool = False  # nothing in the row is new, but the players' feeds should show the game again
    keeps_date: bool = False  # the lobby's change is no news, so the game keeps its place in lists and feeds
    closes_at: datetime | None = None  # when an open game is cancelled, if outages have put that off
    actor: UUID | None = None  # the account that asked for the change and is shown its outcome, so needs no notice
    autoplay: AutoplayState | None = None  # the orders that are given before the deal
    on_save: Callable[[], None] | None = None  # writes other rows, in the transaction that saves the game

    @property
    def events(self) -> Sequence[Event]:
        return self.settled.events if self.settled else ()


class IdempotencyKey(Struct, frozen=True):
    """A request that carries an idempotency key."""

    account: UUID
    key: str
    digest: str  # a hash of the route and the body, to notice a key that is reused for another request


class Receipt(Struct, frozen=True):
    """What is stored of a request with an idempotency key: its digest, and the events that it led to."""

    digest: str
    game: UUID
    after_seq: int
    last_seq: int


class NoticeTrigger(Struct, frozen=True):
    """A kind of notice, and whom it is for."""

    kind: str
    accounts: Sequence[UUID]
    delay: float  # in seconds, for mail and push

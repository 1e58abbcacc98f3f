"""The rows of the lists of games."""

from collections.abc import Iterable
from datetime import datetime
from uuid import UUID

from msgspec import Struct

from games.projections.summary import Summary
from games.selectors.lists import ListEntry, Position


class GameRow(Struct, frozen=True):
    """A game from the side of one player: the reader, or the owner of a profile."""

    game: Summary
    player: UUID | None
    rank: int | None  # of that player's seat, as are `away` and `resigned`
    away: bool
    resigned: bool
    waits_until: datetime | None  # when the holiday ends that the game waits for
    position: Position

    @property
    def is_due(self) -> bool:
        """Return whether the game asks something of the player now."""
        return self.game.invited or bool(self.game.needs and not self.game.paused)


def game_rows(entries: Iterable[ListEntry], player: UUID | None) -> list[GameRow]:
    return [_row(entry, player) for entry in entries]


def _row(entry: ListEntry, player: UUID | None) -> GameRow:
    game, state = entry.summary(player), entry.overview.state
    seat = state.seats[game.your_seat] if state and game.your_seat is not None else None
    waits_until = state.pause.until if state and state.pause else None
    rank = state.ranks[seat.number] if state and state.ranks and seat else None
    return GameRow(
        game, player, rank, bool(seat and seat.away), bool(seat and seat.resigned), waits_until, entry.position
    )

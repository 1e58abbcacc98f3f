"""Making a move."""

from datetime import datetime
from uuid import UUID

from api_schema.errors import Refused, not_found
from bohnanza_lib.sql import Row
from games.autoplay import settle
from games.engine.actions import Action, Away, Pause, Resign
from games.engine.state import State
from games.selectors.access import may_see
from games.services.play.clocks import outages_if_overdue, read_outages
from games.services.play.commit import WriteResult, write_optimistically
from games.store.records import Change, IdempotencyKey, Record


def play(
    game_id: UUID,
    account: UUID,
    action: Action,
    idempotency: IdempotencyKey | None = None,
    *,
    shown: bool = True,
    row: Row | None = None,
) -> WriteResult:
    """Carry out one action of a player, and all that follows from it.

    `shown` says that the player sees the game in the answer. If not, they get notices as the other players do.
    `row` is that of `load_query`, if it has been read already.
    """

    def apply_action(record: Record, now: datetime) -> Change:
        state, seat = seated(record, account)
        # A pause stores the time that is left, so time lost in an outage must be given back first.
        may_pause = isinstance(action, Pause | Away | Resign)
        outages = read_outages(now) if may_pause else outages_if_overdue(record, now)
        settled = settle.act(state, record.autoplay, seat, action, now, outages)
        return Change(record.lobby, settled, actor=account if shown else None)

    return write_optimistically(game_id, apply_action, idempotency, row)


def require_player(record: Record, account: UUID) -> None:
    """Refuse anyone who is not in the game: with 403 if they may see it, and otherwise with 404."""
    if record.lobby.player(account):
        return
    if may_see(record.lobby, account):
        raise Refused(403, "not_a_player", "Only the players of this game can do that.")
    raise not_found()


def seated(record: Record, account: UUID) -> tuple[State, int]:
    """Return the game's state and the account's seat. Refuses if it has none."""
    seat = record.lobby.seat_of(account)
    if seat is None or record.state is None:
        require_player(record, account)
        raise Refused(409, "not_playing", "The cards of this game have not been dealt.")
    return record.state, seat

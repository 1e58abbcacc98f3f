"""Reading the end of a game's log, as far back as a player's last move."""

from collections.abc import Sequence

from games.engine import events as e
from games.store.load import read_events
from games.store.records import Record

MAX_TURNS = 8  # more than a round at the largest table
_EVENTS_A_TURN = 40  # more than most turns have. The first read is of one round, and each further one adds a half


def recent_events(record: Record, seat: int | None) -> list[e.Event]:
    """Return the events from the start of the turn of the seat's last own move, but of at most `MAX_TURNS` + 1 turns.

    The log is read from its end, so that a late mail costs no more than an early one.
    """
    assert record.state
    events: list[e.Event] = []
    upto, first_turn = record.version, record.state.turn - MAX_TURNS
    while upto:
        after = max(0, upto - (len(events) // 2 or _EVENTS_A_TURN * record.lobby.seats))
        events, upto = read_events(record.id, after, upto) + events, after
        since = last_own_move(events, seat)
        phases = [event for event in events if isinstance(event, e.PhaseBegan)]
        turn = max([first_turn, *(phase.turn for phase in phases if phase.seq <= since)])
        if phases and phases[0].turn < turn:  # so the beginning of that turn has been read
            began = next(phase.seq for phase in phases if phase.turn == turn)
            return events[began - events[0].seq :]
    return events


def last_own_move(events: Sequence[e.Event], seat: int | None) -> int:
    """Return the `seq` of the last event of the last move that the seat's player made, or 0."""
    return next((event.seq for event in reversed(events) if event.seat == seat and _is_a_move_of_its_seat(event)), 0)


def _is_a_move_of_its_seat(event: e.Event) -> bool:
    """Say whether the player in the event's seat did this in the game, and so has seen what came before.

    An offer closes under its proposer's seat whoever ends the trading. A holiday is booked away from the table, and
    leaving a tournament brings a seat back and resigns it from there too.
    """
    if isinstance(event, e.SeatBack | e.Resigned):
        return False
    return event.by == "player" and getattr(event, "reason", None) not in ("trading_ended", "holiday")

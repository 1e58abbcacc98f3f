"""Fitting the clock to the players' days: their quiet hours, their digests, their weekends and their evenings.

The rule is that no clock runs out on somebody who could not have been told. A game keeps a copy of each person's
`Hours`, so that a move needs no query for this.
"""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from bohnanza_lib.times import first_time_outside, next_occurrence
from games.autoplay.batch import Batch
from games.autoplay.fairness import awaited_players
from games.autoplay.state import AutoplayState, Countdown, Hours
from games.autoplay.weekends import after_weekdays, weekend_time
from games.engine import events as e
from games.engine.phases import phase_of
from games.engine.state import Offer, State
from games.engine.undo import farms_by_hand

LEEWAY = timedelta(minutes=5)  # for the sending itself, which a busy worker or a restart may put off
LONGEST_HOLD = timedelta(days=1)  # held notices add at most this and one `_time_to_answer` to a deadline
EVENING = 18  # the hour of the daily reminder
BEFORE_A_REMINDER = timedelta(hours=4)  # the least time from a turn's notice to its first reminder


def with_hours(autoplay: AutoplayState, seat: int, hours: Hours | None, now: datetime) -> AutoplayState:
    """Return the state with a seat's new hours, or with none. They bear on a notice that has not gone out yet."""
    if autoplay.hours.get(seat) == hours:
        return autoplay
    by_seat = {number: each for number, each in (autoplay.hours | {seat: hours}).items() if each}
    countdown = autoplay.countdown if by_seat else None
    if countdown and (hours is None or countdown.told.get(seat, now) > now):
        countdown = replace(countdown, told={number: at for number, at in countdown.told.items() if number != seat})
    return replace(autoplay, hours=by_seat, countdown=countdown)


def wait_for_players(batch: Batch) -> None:
    """Put the deadline and the offers later, as far as the awaited players' notices and weekends call for."""
    state, autoplay, now = batch.state, batch.autoplay, batch.now
    if not autoplay.hours:
        return
    if state.is_over:
        batch.autoplay = replace(autoplay, hours={}, countdown=None)
        return
    known = _countdown(state, autoplay)
    seats = [seat for seat in awaited_players(state, autoplay) if seat in autoplay.hours]
    is_same_wait = known.deadline and (known.deadline, known.phase) == (state.deadline, state.phase)
    if is_same_wait and not (state.offers or autoplay.waits_for_weekends) and known.told.keys() >= set(seats):
        if len(known.told) > len(seats):
            batch.autoplay = replace(
                autoplay, countdown=replace(known, told={seat: known.told[seat] for seat in seats})
            )
        return  # nobody is newly awaited, as after most moves
    weekend = weekend_time(now, known.deadline, known.zones) if known.deadline else known.weekend
    if state.deadline is None:
        batch.autoplay = replace(autoplay, countdown=replace(known, deadline=None, weekend=weekend, told={}))
        return

    # After a pause or a long outage, everybody is told the deadline again.
    earlier = known.told if known.deadline and abs(state.deadline - known.deadline) < LEEWAY else {}
    # A player who is awaited again by their own undo needs no notice, and gains no time by it.
    earlier = {event.seat: now for event in batch.events if isinstance(event, e.Undone)} | earlier
    asked = [seat for seat in seats if not farms_by_hand(state, seat)]
    told = {seat: earlier.get(seat) or let_through(autoplay.hours[seat], now) for seat in seats}
    zones = tuple(sorted({*known.zones, *_weekend_zones(autoplay, asked)}))
    left = state.deadline - now - weekend
    needed = max([left, *(_time_needed(batch, seat, now, zones) for seat in seats if seat not in earlier)])
    added = min(needed - left, LONGEST_HOLD + _time_to_answer(state) - known.added)
    deadline = after_weekdays(max(state.deadline, after_weekdays(now, left + added, zones)), timedelta(), zones)
    countdown = Countdown(state.turn, state.phase, deadline, told, known.added + added, zones)
    batch.autoplay = replace(autoplay, countdown=countdown)
    _extend(batch, countdown)


def timer_end(batch: Batch, seat: int, length: timedelta) -> datetime:
    """Return when a timer ends that starts now and runs against one seat, allowing for its notice and its weekends."""
    if seat not in batch.autoplay.hours:
        return batch.now + length
    zones = _weekend_zones(batch.autoplay, [seat])
    return after_weekdays(batch.now, max(length, _time_needed(batch, seat, batch.now, zones)), zones)


def let_through(hours: Hours, queued: datetime) -> datetime:
    """Return when the mail and the push for a notice that is queued at this time have both been let through."""
    due = queued + timedelta(seconds=hours.delay)
    if hours.quiet is None and hours.digest is None:
        return due
    zone = ZoneInfo(hours.zone)
    late = first_time_outside(hours.quiet, due + LEEWAY, zone)
    pushed = late if late > due + LEEWAY else first_time_outside(hours.quiet, due, zone)
    return pushed if hours.digest is None else max(pushed, next_occurrence(hours.digest, queued, zone))


def next_evening(autoplay: AutoplayState, seat: int, after: datetime) -> datetime:
    """Return when a seat of the countdown is next reminded. That is never on a weekend that the game waits for."""
    assert autoplay.countdown
    zone = ZoneInfo(autoplay.hours[seat].zone)
    evening = next_occurrence(EVENING, max(after, autoplay.countdown.told[seat] + BEFORE_A_REMINDER), zone)
    while autoplay.waits_for_weekends and evening.astimezone(zone).weekday() >= 5:
        evening = next_occurrence(EVENING, evening, zone)
    return evening


def _countdown(state: State, autoplay: AutoplayState) -> Countdown:
    """Return what is known of the present deadline, which is nothing if it has only just been set."""
    known = autoplay.countdown
    if known and known.turn == state.turn and (known.phase == state.phase or phase_of(state).shares_deadline):
        return known
    return Countdown(state.turn, state.phase)


def _weekend_zones(autoplay: AutoplayState, seats: list[int]) -> tuple[str, ...]:
    return tuple([autoplay.hours[seat].zone for seat in seats]) if autoplay.waits_for_weekends else ()


def _time_to_answer(state: State) -> timedelta:
    """Return the least time that a player has once a held notice is let through."""
    seconds = max(state.clock.move_seconds, int(phase_of(state).time(state.clock).total_seconds()))
    return timedelta(seconds=-(-seconds // 4)) + LEEWAY


def _time_needed(batch: Batch, seat: int, queued: datetime, zones: tuple[str, ...]) -> timedelta:
    """Return for how long a clock must run from the time of a notice to this seat. That is 0 if it is not held back."""
    hours = batch.autoplay.hours[seat]
    told = let_through(hours, queued)
    if told <= queued + timedelta(seconds=hours.delay):
        return timedelta()
    return told - queued - weekend_time(queued, told, zones) + _time_to_answer(batch.state)


def _extend(batch: Batch, countdown: Countdown) -> None:
    """Record the countdown's deadline, and what follows for the offers, unless the table has those times already."""
    state, deadline = batch.state, countdown.deadline
    assert state.deadline
    assert deadline
    expiries = [e.Expiry(offer.id, min(_expiry(batch, offer, countdown), deadline)) for offer in state.offers]
    if deadline > state.deadline or [each.expires_at for each in expiries] != [o.expires_at for o in state.offers]:
        reason: e.Reason = "weekend" if weekend_time(batch.now, deadline, countdown.zones) else "notice"
        seconds = int((deadline - state.deadline).total_seconds())
        extended = e.ClockExtended(deadline=deadline, seconds=seconds, expiries=tuple(expiries), reason=reason)
        batch.record(extended, "clock")


def _expiry(batch: Batch, offer: Offer, countdown: Countdown) -> datetime:
    """Return until when an offer should last for the awaited players whom it goes to.

    One that its proposer made shorter than the game's offers stays as it is.
    """
    state, life = batch.state, timedelta(seconds=batch.state.clock.offer_seconds)
    assert offer.expires_at
    assert state.deadline
    is_shorter = offer.expires_at < min(offer.set_at + life, state.deadline)
    if is_shorter or offer.expires_at == countdown.deadline or offer.has_expired(batch.now):
        return offer.expires_at
    seats = [seat for seat in countdown.told if offer.goes_to(seat)]
    needed = max([life, *(_time_needed(batch, seat, offer.set_at, countdown.zones) for seat in seats)])
    return max(offer.expires_at, after_weekdays(offer.set_at, needed, countdown.zones))

from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import lru_cache


def to_the_second(time: datetime) -> datetime:
    """Return the time in UTC and in whole seconds, as the API gives every time."""
    return time.astimezone(UTC).replace(microsecond=0)


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


@lru_cache(maxsize=1024)  # each move asks several times for the same evening
def next_occurrence(hour: int, after: datetime, zone: tzinfo) -> datetime:
    """Return the first time after `after` at which this hour begins in the zone.

    An hour that summer time skips counts as the next hour, and one that it repeats counts only the first time.
    """
    today = after.astimezone(zone).date()
    times = (datetime.combine(today + timedelta(days), time(hour), zone).astimezone(UTC) for days in range(3))
    return next(each for each in times if each > after)


def first_time_outside(hours: tuple[int, int] | None, since: datetime, zone: tzinfo) -> datetime:
    """Return `since`, or the end of the daily hours (from, until) if it lies within them."""
    if hours is None:
        return since
    begins, ends = (next_occurrence(hour, since, zone) for hour in hours)
    return ends if ends < begins else since

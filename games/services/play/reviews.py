"""Asking for the review of a game, and making it in the background."""

import time
import zlib
from datetime import timedelta
from uuid import UUID

import msgspec
from django.db.models import QuerySet
from django.utils import timezone
from msgspec.structs import replace

from accounts.delivery.backlog import backlog
from games.models.game import Game
from games.models.review import Review
from games.review import SeatReview, review
from games.review.wording import in_words
from games.selectors.games import require_over
from games.selectors.log import wording
from games.store.load import load, read_events
from games.store.reasons import read_reasons
from games.store.records import Overview

LATE = timedelta(seconds=2)  # a clock or a message that has waited this long goes before any review
LONGEST_DELAY = timedelta(minutes=1)  # for such work, which may stay late for as long as a mail server is down
_SLICE_SECONDS = 0.002


def review_of(record: Overview, language: str) -> list[SeatReview] | None:
    """Return the review of a game that is over. If it is not made yet, have a worker make it, and return None."""
    require_over(record)
    stored, _ = Review.objects.get_or_create(game_id=record.id, defaults={"due_at": timezone.now()})
    if stored.seats is None:
        return None
    seats = msgspec.json.decode(zlib.decompress(stored.seats), type=list[SeatReview])
    return in_words(seats, read_events(record.id), wording(record.lobby, language))


def reviews_to_make() -> QuerySet[Review]:
    """Return the reviews that a worker may turn to now."""
    now = timezone.now()
    asked = Review.objects.filter(due_at__isnull=False)
    is_busy = asked.exists() and (
        Game.objects.filter(due_at__lt=now - LATE).exists()
        or any(waiting.seconds_late > LATE.seconds for waiting in backlog().values())
    )
    return asked.filter(due_at__lte=now - LONGEST_DELAY) if is_busy else asked


def make_review(game_id: UUID) -> None:
    """Make and store a game's review.

    It rests twice as long as it works, every few milliseconds, because clocks and mail share this Python process.
    """
    record, _ = load(game_id)
    assert record
    rested_at = time.thread_time()

    def rest() -> None:
        nonlocal rested_at
        if (worked := time.thread_time() - rested_at) > _SLICE_SECONDS:
            time.sleep(2 * worked)
            rested_at = time.thread_time()

    seats = review(read_events(game_id), replace(record.autoplay, reasons=read_reasons(record)), rest=rest)
    Review.objects.filter(game=game_id).update(seats=zlib.compress(msgspec.json.encode(seats)), due_at=None)

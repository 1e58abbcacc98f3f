"""What games did to their players' ratings."""

from datetime import datetime
from typing import Literal
from uuid import UUID

import msgspec

from bohnanza_lib.times import to_the_second
from games.models.ladder import RatingStep, Result, Variant
from games.store.records import Overview


class RatingChange(msgspec.Struct):
    seat: int
    player: UUID
    """The id of the profile."""
    before: int
    after: int


class GameRatings(msgspec.Struct):
    status: Literal["unrated", "pending", "rated"]
    """A public game is `pending` until a moment after it ends. A private, short or tournament game is `unrated`."""
    changes: list[RatingChange]
    """By seat, once it is `rated`."""


class RatedGame(msgspec.Struct):
    """One step in the history of a rating."""

    number: int
    """Rises with each game that the server rates."""
    game: UUID
    at: datetime
    before: int
    after: int


def game_ratings(record: Overview) -> GameRatings:
    if not record.lobby.rated or record.lobby.cancelled:
        return GameRatings("unrated", [])
    if result := Result.objects.filter(game=record.id, pending=False).first():
        return GameRatings(
            "rated" if result.changes else "unrated", msgspec.convert(result.changes, list[RatingChange])
        )
    return GameRatings("pending", [])


def rating_history(player: UUID, variant: Variant, before: int | None, count: int) -> list[RatedGame]:
    """Return a page of the games that made a rating, the latest first. `before` is the number that ended the last."""
    steps = RatingStep.objects.filter(account=player, variant=variant).order_by("-number")
    return [
        RatedGame(step.number, step.game_id, to_the_second(step.at), step.before, step.after)
        for step in (steps if before is None else steps.filter(number__lt=before))[:count]
    ]

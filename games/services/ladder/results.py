"""What the ratings and the records share: reading the games that have ended, and the lock for adding them."""

import logging
from contextlib import suppress
from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from games.lobby import ENDED, Joiner, Lobby
from games.models.game import Game
from games.models.ladder import RATINGS, Career, HeadToHead, Ladder, RatingStep, Result
from games.projections.conduct import Conduct, conduct
from games.store.damage import DamagedGame, Reading
from games.store.load import load, read_events

BATCH = 20  # few enough that a run is over before the next begins

log = logging.getLogger(__name__)


class EndedGame(NamedTuple):
    """A game that is over. The lists are by seat."""

    lobby: Lobby
    players: list[Joiner]
    seats: list[Conduct]
    coins: list[int]


def read_game(game: UUID) -> EndedGame | None:
    """Return how each seat did, or None for a damaged game, which is left out and holds up no other."""
    with suppress(DamagedGame), Reading(game, "log or lobby"):
        record, _ = load(game)
        assert record
        assert record.state
        players = sorted(record.lobby.players, key=lambda player: player.seat or 0)
        coins = [len(seat.coins) for seat in record.state.seats]
        return EndedGame(record.lobby, players, conduct(read_events(game)), coins)
    log.error("Game %s cannot be counted. Mend it, then run: bohnanza rebuild_ratings", game)
    return None


def lock_ladder() -> Ladder:
    return Ladder.objects.select_for_update().get_or_create(id=1)[0]


def start_over() -> int:
    """Delete the ratings and records, restore lost results, and mark all to be added again. Returns their number."""
    found = []
    for game in Game.objects.filter(status__in=ENDED, snapshot__isnull=False, result=None).values_list("id", flat=True):
        with suppress(DamagedGame), Reading(game, "log"):
            found.append(Result(game_id=game, ended_at=read_events(game)[-1].at, pending=False))
    with transaction.atomic():
        lock_ladder()
        Result.objects.bulk_create(found, batch_size=500, ignore_conflicts=True)
        for totals in (*RATINGS.values(), RatingStep, Career, HeadToHead):
            totals.objects.all().delete()
        Result.objects.filter(game__public=True).update(pending=True, changes=[])
        return Result.objects.update(counted=False)

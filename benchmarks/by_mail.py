"""One game between simulated people who look in once a day and may answer pushes, on a faked clock."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from heapq import heappop, heappush
from itertools import count
from random import Random
from time import process_time
from typing import NamedTuple
from uuid import UUID

import django
from msgspec.structs import replace

from games.autoplay.fairness import awaited_players
from games.autoplay.hours import let_through
from games.autoplay.order_shapes import Orders
from games.autoplay.settle import AutoplayState, Settled, act, settle, tick
from games.autoplay.state import Hours
from games.bots.registry import Strategy
from games.engine.actions import Back
from games.engine.events import Traded
from games.engine.state import Clock, State
from games.engine.turns import deal
from games.lobby import Joiner, Lobby
from games.projections.hand import view
from games.store.records import Record

# The triggers read no database, but they import the outbox's models and the host's delay.
with tempfile.TemporaryDirectory() as _folder:
    os.environ.setdefault("BOHNANZA_DATA_DIR", _folder)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bohnanza.settings")
    django.setup()

from games.notices.triggers import next_reminder, notices_for

START = datetime(2027, 1, 4, tzinfo=UTC)
QUIET_HOURS = 23, 7  # of people with `Habits`
MINUTES_TO_ANSWER = 1, 60  # the least and the most, from a push to the visit that it causes


class Person(NamedTuple):
    plays: Strategy
    orders: Orders
    hours_east: int


class Habits(NamedTuple):
    """How often people come. Both shares are assumptions."""

    evenings: float  # the share of evenings on which a person looks in by themselves
    pushes: float  # the share of pushes that they answer


@dataclass
class Played:
    """What was counted in one game."""

    record: Record
    trades: int = 0
    mails: set[tuple[UUID, datetime]] = field(default_factory=set)  # notices of the same moment go out as one mail
    pushes: list[tuple[datetime, int]] = field(default_factory=list)  # a heap of those to come, each with its seat
    move_seconds: list[float] = field(default_factory=list)  # of the processor, for each move with all that followed

    @property
    def state(self) -> State:
        assert self.record.state
        return self.record.state

    @property
    def days(self) -> float:
        return (self.record.saved_at - START) / timedelta(days=1)

    def keep(self, settled: Settled, now: datetime, actor: UUID | None = None) -> None:
        """Store a change as the server would, and count its trades and its notices."""
        after = replace(self.record, state=settled.state, autoplay=settled.autoplay, saved_at=now)
        after = replace(after, due_at=min(filter(None, [settled.due_at, next_reminder(after)]), default=None))
        for notice in notices_for(self.record, after, settled.events, actor):
            self.mails |= {(account, now) for account in notice.accounts}
            for seat, hours in after.autoplay.hours.items():
                if UUID(int=seat) in notice.accounts and (push := (let_through(hours, now), seat)) not in self.pushes:
                    heappush(self.pushes, push)
        self.trades += sum(isinstance(event, Traded) for event in settled.events)
        self.record = after

    def waits_for(self, seat: int) -> bool:
        return seat in awaited_players(self.state, self.record.autoplay)

    def visit(self, person: Person, seat: int, now: datetime) -> None:
        """Have a person do all that the game waits for from them, after coming back if misses have made them away."""
        while not self.state.is_over and ((is_away := self.state.seats[seat].away) or self.waits_for(seat)):
            action, began = Back() if is_away else person.plays(view(self.state, seat, now)), process_time()
            settled = act(self.state, self.record.autoplay, seat, action, now)
            self.move_seconds.append(process_time() - began)
            self.keep(settled, now, UUID(int=seat))


def play(people: Sequence[Person], seed: str, habits: Habits | None = None) -> Played:
    """Play a game to its end. Without habits, everybody comes every evening, and gets no push and no reminder."""
    players = tuple(Joiner(UUID(int=seat), f"seat {seat}", "human", seat) for seat in range(len(people)))
    lobby = Lobby(
        UUID(int=0), "classic", len(people), "private", False, "joined", Clock(), players[0].id, "", seed, True, players
    )
    game = Played(Record(lobby, None, START, START, AutoplayState(), 0, START, None))
    dealt = deal("classic", len(people), seed, Clock(), START, public=False, house={})
    orders = {seat: person.orders for seat, person in enumerate(people)}
    hours = {seat: Hours(f"Etc/GMT{-p.hours_east:+}", quiet=QUIET_HOURS) for seat, p in enumerate(people) if habits}
    game.keep(settle(dealt, AutoplayState(orders=orders, hours=hours)), START)
    habits, skipping, answering = habits or Habits(1, 0), Random(f"{seed} evenings"), Random(f"{seed} pushes")
    evenings = (visit for visit in _visits(people, Random(seed)) if skipping.random() < habits.evenings)
    visits = [evening := next(evenings)]
    while due_at := game.record.due_at:
        if due_at <= min(visits[:1] + game.pushes[:1])[0]:
            game.keep(tick(game.state, game.record.autoplay, due_at), due_at)
        elif game.pushes and game.pushes[0] < visits[0]:
            now, seat = heappop(game.pushes)
            if game.waits_for(seat) and answering.random() < habits.pushes:
                heappush(visits, (now + timedelta(minutes=answering.randint(*MINUTES_TO_ANSWER)), seat))
        else:
            now, seat = visit = heappop(visits)
            if visit == evening:
                heappush(visits, evening := next(evenings))
            game.visit(people[seat], seat, now)
    return game


def _visits(people: Sequence[Person], dice: Random) -> Iterator[tuple[datetime, int]]:
    """Yield each visit with its seat: one a day for each person, between 18:00 and 23:00 where they live."""
    for day in count():
        hours = [24 * day + dice.uniform(18, 23) - person.hours_east for person in people]
        yield from sorted((START + timedelta(seconds=int(hour * 3600)), seat) for seat, hour in enumerate(hours))

"""Whenever a game waits for a person, their last notice says so, with the true deadline, unless they were shown it.

The games are simulated, and the outbox is a dictionary. Who is told, and in which words, is the server's own code.
"""

import re
from collections import Counter, defaultdict
from datetime import timedelta
from random import Random
from uuid import UUID

import pytest
from django.utils import translation

from games.autoplay.state import AutoplayState
from games.engine import events as e
from games.lobby import Joiner, Lobby
from games.notices.headlines import deadline, headline, local
from games.notices.pending import current_notice
from games.notices.triggers import DEADLINE_STEP, awaited, notices_for
from games.store.records import Record
from tests.games.simulation import changes

DELAY = timedelta(seconds=60)
SEEDS = range(16)


def lobby_of(state):
    players = tuple(
        Joiner(UUID(int=seat.number), f"p{seat.number}", "house" if seat.house else "human", seat.number)
        for seat in state.seats
    )
    settings = state.rules, len(players), "private", True, "joined", state.clock
    return Lobby(UUID(int=99), *settings, players[0].id, "code", "secret", False, players)


def actor_of(change, before, dice):
    """Half of the answers to offers and the passes come from a mail's link, which shows no table."""
    if change.was_due or change.outage:
        return None
    own = [ev for ev in change.after.events if ev.by == "player" and getattr(ev, "reason", "") != "holiday"]
    if own:
        from_mail = isinstance(own[0], e.Traded | e.OfferDeclined | e.Passed) and dice.random() < 0.5
        return None if from_mail else own[0].seat
    orders = change.after.autoplay.orders
    return next((seat for seat in orders if orders[seat] != before.autoplay.orders.get(seat)), None)


class Readers:
    """Keeps, for each seat, the game as its player last learned of it, and checks that against the game as it is."""

    def __init__(self):
        self.outbox, self.knows, self.checked = defaultdict(dict), {}, Counter()
        self.outages = set()  # the seats that have not learned of the game since an outage

    def learn(self, seat, record, source):
        self.knows[seat] = record, source
        self.outages.discard(seat)

    def deliver(self, record, until):
        for seat, queued in self.outbox.items():
            while queued and (now := min(queued.values())) <= until:
                due = [kind for kind, time in queued.items() if time <= now]
                if current_notice(record, UUID(int=seat), due, now):
                    self.read(current_notice(record, UUID(int=seat), queued, now))
                    due = list(queued)
                for kind in due:
                    del queued[kind]

    def read(self, item):
        state, says_so = item.record.state, re.search("Your move|to plant", headline(item))
        assert bool(says_so) == (item.seat in awaited(item.record))
        if says_so:
            assert (local(state.deadline) if state.deadline else "paused") in deadline(item)
        if "goes on without you" in headline(item):
            assert not state.pause
        self.learn(item.seat, item.record, item.kind)

    def check(self, record):
        state, waiting = record.state, awaited(record)
        if (pause := state.pause) and pause.waits_for:
            for seat in state.seats:
                if not (seat.is_house or seat.number in pause.waits_for or self.outbox[seat.number]):
                    assert self.knows[seat.number][0].state.pause.until == pause.until
                    self.checked["holiday"] += 1
        for seat in waiting:
            if self.outbox[seat]:
                continue
            known, source = self.knows[seat]
            then = known.state
            assert seat in awaited(known)
            assert then.turn == state.turn
            assert then.phase == state.phase or then.keeps_deadline(state.turn, state.phase)
            if seat in self.outages and state.deadline and then.deadline:
                assert timedelta() <= state.deadline - then.deadline < DEADLINE_STEP
            else:
                assert then.deadline == state.deadline
            assert not [
                o for o in state.offers if o.id > then.offers_made and o.goes_to(seat) and seat not in o.declined
            ]
            if state.phase == "trade" and waiting == [state.active]:
                assert awaited(known) == [seat]
            self.checked[source] += 1


@translation.override("en")
def play(seed):
    made, dice, readers = changes(seed), Random(seed), Readers()
    lobby, began = lobby_of(made[0].after.state), made[0].now
    record = Record(lobby, None, began, began, AutoplayState(), 0, began, None)
    for change in made:
        readers.deliver(record, change.now)
        if record.state:
            readers.check(record)
        game, before, actor = change.after, record, actor_of(change, record, dice)
        record = Record(lobby, game.state, began, change.now, game.autoplay, 0, change.now, game.due_at)
        if any(isinstance(event, e.ClockExtended) for event in game.events):
            readers.outages.update(range(lobby.seats))
        for trigger in notices_for(before, record, game.events, None if actor is None else UUID(int=actor)):
            for account in trigger.accounts if trigger.kind != "game_started" else ():  # that one needs a database
                readers.outbox[account.int][trigger.kind] = change.now + DELAY
        if actor is not None:
            readers.learn(actor, record, "shown")
    return readers.checked


@pytest.mark.parametrize("seed", SEEDS)
def test_whoever_the_game_waits_for_has_been_told(seed):
    assert play(seed)


def test_the_games_reach_every_way_of_being_told():
    sources = {"shown", "your_move", "deadline_near", "deadline_moved", "deadline_missed", "offer_taken", "holiday"}
    for seed in SEEDS:
        if not (sources := sources - set(play(seed))):
            return
    raise AssertionError(sources)

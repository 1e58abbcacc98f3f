"""One run: play, break things until there are enough faults and moves, let it all settle, and check."""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from functools import partial
from operator import attrgetter
from random import Random
from threading import Event
from typing import NamedTuple

from benchmarks.chaos import checks, compaction, lost_write
from benchmarks.chaos.client import Exchange
from benchmarks.chaos.faults import FAULTS, Fault, Outage
from benchmarks.chaos.party import Json, Played
from benchmarks.chaos.rig import PATIENCE_SECONDS, Rig
from benchmarks.chaos.tables import BY_HAND, DUEL, SHORT_WITH_DEPUTIES, Table
from benchmarks.chaos.tournaments import Organiser, Tournament
from tests.harness.server import Process

_TABLES = [BY_HAND, BY_HAND, BY_HAND, SHORT_WITH_DEPUTIES, DUEL]  # and one more plays the tournaments
_SETTLE_SECONDS = 600

Say = Callable[[str], object]


class Run(NamedTuple):
    outages: list[Outage]
    exchanges: list[Exchange]  # in the order of their answers
    counts: Counter[str]
    failures: list[str]
    planted: list[str]  # what the checks said of the lost write


def run(faults: int, moves: int, longest: float, seed: int, tournaments: int | None = None, say: Say = print) -> Run:
    dice, stop, done = Random(seed), Event(), Run([], [], Counter(), [], [])
    with ExitStack() as stack:
        rig = Rig(stack)
        tables = [Table(rig, number, seed, settings) for number, settings in enumerate(_TABLES)]
        organiser = Organiser(rig, len(tables), seed, tournaments)
        everyone = [*tables, organiser]
        with ThreadPoolExecutor(len(everyone)) as pool:
            playing = [pool.submit(table.play, stop) for table in everyone]
            try:
                for fault in _shuffled(dice):
                    _await_recovery(rig, tables, organiser)
                    made = sum(table.moves for table in everyone)
                    if len(done.outages) >= faults and made >= moves:
                        break
                    progress = f"{len(done.outages) + 1:>4} {made:>7} moves, tournament {len(organiser.tournaments)}"
                    say(f"{progress}: {fault.name}")
                    _strike(fault, rig, everyone, dice, dice.uniform(0, 1) ** 3 * longest, done)
                    time.sleep(dice.uniform(0, longest / 2))
            finally:
                stop.set()
                for each in playing:
                    each.result()
        _check(rig, everyone, organiser.tournaments, done, say)
    return done


def _shuffled(dice: Random) -> Iterator[Fault]:
    while True:
        yield from dice.sample(FAULTS, len(FAULTS))


def _until(condition: Callable[[], object], seconds: float, every: float = 0.05) -> bool:
    until = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > until:
            return False
        time.sleep(every)
    return True


def _await_recovery(rig: Rig, tables: list[Table], organiser: Organiser) -> None:
    """Wait until every part works again. The next fault's restarts would hide one that is stuck."""
    before, now = {table: table.moves for table in tables}, datetime.now(UTC).replace(microsecond=0)
    signs = {
        "The games did not go on": lambda: all(table.moves > before[table] + 3 for table in tables),
        "A worker did not read its queues again": rig.all_queues_are_read,
        "The sweeps did not go on": lambda: rig.has_a_row("games_heartbeat WHERE at >= %s", now),
        "The tournament did not go on": organiser.is_moving,
    }
    for complaint, sign in signs.items():
        if not _until(sign, PATIENCE_SECONDS, every=0.2):
            raise TimeoutError(f"{complaint} after the last fault.")


def _strike(fault: Fault, rig: Rig, tables: list[Table], dice: Random, seconds: float, done: Run) -> None:
    """Apply a fault until a request has been answered under it, and then for `seconds` more.

    A compaction starts in each fault of a second or more. It may fail only for want of the database.
    """

    def is_felt(exchange: Exchange) -> bool:
        return exchange.began > began and (checks.made(exchange) or exchange.status >= 500)

    with ExitStack() as stack:
        with fault.during(rig, dice):
            began = time.monotonic()
            packer = stack.enter_context(compaction.start(rig)) if seconds >= 1 else None
            _until(lambda: any(is_felt(each) for table in tables for each in table.client.exchanges[-5:]), 30)
            time.sleep(seconds)
            done.outages.append(Outage(fault, began, time.monotonic()))
        if packer:
            _await_compaction(packer, done, may_fail=fault.moves == "are refused")


def _await_compaction(packer: Process, done: Run, *, may_fail: bool) -> None:
    if packer.process.wait(PATIENCE_SECONDS) == 0:
        done.counts["compactions that ran to their end"] += 1
    elif not may_fail:
        done.failures.append(f"compact failed: {packer.log[-2000:]}")


def _check(rig: Rig, tables: list[Table], tournaments: list[Tournament], done: Run, say: Say) -> None:
    """Let everything settle, and add the results of the checks to `done`."""
    games, stopped = [game for table in tables for game in table.games], time.monotonic()
    outages, exchanges, counts, failures, planted = done
    exchanges += sorted((each for table in tables for each in table.client.exchanges), key=attrgetter("ended"))
    counts["retries answered as repeats"] = sum(table.client.replays for table in tables)

    say("Waiting for the last offers and notices.")
    with compaction.start(rig) as packer:
        an_offer_is_open = partial(rig.has_a_row, "games_game WHERE due_at < now() + interval '1 hour'")
        _until(lambda: not an_offer_is_open() and not any(checks.notices(rig, games)), _SETTLE_SECONDS, every=1)
        counts["seconds until the last offer had expired and the last notice arrived"] = round(
            time.monotonic() - stopped
        )
        _await_compaction(packer, done, may_fail=False)
    counts.update(mails=len(rig.smtp.mails), webhooks=len(rig.webhooks.posts))

    say("Verifying every game.")
    failures += [*checks.service(rig), *checks.answers(outages, exchanges), *checks.notices(rig, games)]
    failures += checks.packing(rig)
    packed, ranks = set(rig.column("SELECT game_id::text FROM games_packedlog")), {}
    for number, game in enumerate(games):
        if number % 500 == 0:
            say(f"Reading the logs: {number} of {len(games)}.")
        failures += checks.old_key(game)
        log = game.log()
        failures += [*checks.moves(game, log), *checks.offers(game, log), *checks.deadlines(game, log)]
        game.party.follow(game, len(log))
        ranks[game.id] = log[-1].get("ranks", [0] * len(game.players))
        counts.update(_tally(game, log) | {"games packed": game.id in packed})
    for tournament in tournaments:
        failures += checks.tournament(rig, tournament, ranks)
        counts["tournaments finished"] += tournament.look()["status"] == "finished"
        counts["games in tournaments"] += len(tournament.games)
    failures += [gap for party in {game.party for game in games} for gap in party.gaps]

    victim = next(game for game in reversed(games) if game.id not in packed)
    lost_write.plant(rig, victim, max(event["seq"] for event in victim.log() if event["by"] == "player"))
    planted += checks.moves(victim, victim.log())


def _tally(game: Played, log: list[Json]) -> dict[str, int]:
    """Return what happened in a game, for the report."""
    bids = {event["offer"] for event in log if event["type"] == "offer_made" and event["by"] == "orders"}
    trades = [event for event in log if event["type"] == "traded"]
    return {
        "acknowledged moves": len(game.moves),
        "games": 1,
        "offers expired": sum(event.get("reason") == "expired" for event in log),
        "trades by deputies": sum(trade["by"] == "orders" or trade["offer"] in bids for trade in trades),
        "duels finished": len(game.players) == 2 and log[-1]["type"] == "game_finished",
    }

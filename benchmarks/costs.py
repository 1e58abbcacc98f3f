"""What a move, a replay, a stored game and an idle server cost: `python -m benchmarks.costs`."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from statistics import mean, median
from time import perf_counter, sleep
from typing import Any
from uuid import UUID

from django.core.management import call_command
from django.db import connection

from benchmarks.rig.games import dealt, four_players, moves_with_deputies, requests_for
from benchmarks.rig.load import run
from benchmarks.rig.servers import durable_postgres, resident_bytes, serving, share_settings_of
from tests.harness.server import Server, environment
from tests.harness.tables import seat

GAMES = 60
_TABLES = "games_game", "games_event", "games_receipt", "games_member", "games_packedlog", "games_keypage"


def late_against_early(server: Any, players: list[Any]) -> tuple[list[str], float]:
    """The first tenth of one game and the last tenth of another take turns. Returns whole games, and a move's time."""
    games, early, late = list[str](), list[float](), list[float]()
    for number in range(GAMES // 2):
        (young, opening), (old, ending) = (dealt(players, f"costs-{number}") for _ in range(2))
        tenth = len(opening) // 10
        run(server.port, [ending[:-tenth]])
        took = run(server.port, [list(chain(*zip(opening[:tenth], ending[-tenth:], strict=True)))]).latencies
        run(server.port, [opening[tenth:]])
        games, early, late = [*games, young, old], early + took[::2], late + took[1::2]
    print(f"a move takes {mean(early) * 1000:.2f} ms early and {mean(late) * 1000:.2f} ms late in a game")
    print(f"  late to early: {mean(late) / mean(early):.2f} (means), {median(late) / median(early):.2f} (medians)")
    return games, mean(early + late)


def replays(games: list[str], a_move: float) -> None:
    from games.engine.evolve import replay
    from games.store.load import read_events

    began = perf_counter()
    events = mean(replay(read_events(UUID(game))).version for game in games)
    seconds = (perf_counter() - began) / len(games)
    print(f"reading and replaying a game of {events:.0f} events takes {seconds * 1000:.1f} ms")
    print(f"  as long as {seconds / a_move:.1f} moves over HTTP")


def play_with_deputies(server: Any, players: list[Any]) -> None:
    from games.store.load import load

    for number in range(GAMES // 6):
        games = [seat(players, seed=f"costs-{number}", deputies=True) for _ in range(6)]
        record, _ = load(UUID(games[0]))
        assert record
        assert record.state
        moves = moves_with_deputies((record.state, record.autoplay))
        run(server.port, [requests_for(game, players, moves) for game in games])


def bytes_stored(kind: str, vacuumed: Sequence[str], earlier: Counter[str]) -> Counter[str]:
    """Print what the latest games add to the `earlier` bytes of each table, and return its bytes now."""
    with connection.cursor() as cursor:
        # A few rows that are rewritten often would look larger than they stay.
        cursor.execute(f"VACUUM FULL {', '.join(vacuumed)}")
        cursor.execute("SELECT name, pg_total_relation_size(name) FROM unnest(%s::text[]) AS name", [list(_TABLES)])
        total = Counter[str](dict(cursor.fetchall()))
    sizes = {name: size / GAMES / 1000 for name, size in (total - earlier).items()}
    print(f"{kind} takes {sum(sizes.values()):.0f} kB with its indexes")
    print("  " + ", ".join(f"{name} {size:.0f}" for name, size in sizes.items()))
    return total


def idle(name: str, server: Any) -> None:
    run(server.port, [dealt(four_players(server), "idle")[1]])
    sleep(10)
    print(f"after a game, `serve --workers 1` on {name} idles at {resident_bytes(server) / 1e6:.0f} MB")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Server(env=environment(folder)) as server:
        idle("SQLite", server)
    with durable_postgres() as postgres:
        with serving(postgres, "--workers", 1) as server:
            idle("PostgreSQL", server)
        with serving(postgres, "--workers", 1) as server:
            share_settings_of(server)
            replays(*late_against_early(server, four_players(server)))
            bytes_stored("a finished game", ["games_game"], Counter())
            call_command("compact", days=0)
            packed = bytes_stored("a packed game", _TABLES, Counter())
            play_with_deputies(server, four_players(server))
            call_command("compact", days=0)
            bytes_stored("a packed game with deputies", _TABLES, packed)


if __name__ == "__main__":
    main()

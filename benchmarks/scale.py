"""What a player does, at one size and at ten times that size: `python -m benchmarks.scale`.

Two servers run side by side, and take the same requests in turn. Their games are copies of two real ones, a finished
one and one just dealt, each with its events. It needs 4 GB of disk.
"""

import json
from collections.abc import Callable
from functools import partial
from statistics import median
from typing import Any
from uuid import uuid4

from benchmarks.rig.copies import Database, connect_to_copy, copy_rows
from benchmarks.rig.games import dealt, four_players
from benchmarks.rig.load import request, run
from benchmarks.rig.servers import durable_postgres, serving

TIMES = 200

_COPIES = """
    CREATE TEMP TABLE copies AS SELECT n, gen_random_uuid() AS id, now() - random() * interval '30 days' AS at
    FROM generate_series(1, %s) n ORDER BY id
"""


def copy_game(db: Database, game: str, count: int, player: str, mine: int) -> None:
    """Copy a game with its events, members and keys. The first `mine` copies keep the player, and no other account."""
    db.execute(_COPIES, [count])
    lobby = "replace(t.lobby, replace(t.id::text, '-', ''), replace(c.id::text, '-', ''))"
    changed = {"id": "c.id", "public": "c.n % 2 = 0", "invite_code": "md5(c.id::text)", "lobby": lobby}
    changed |= dict.fromkeys(["created_at", "updated_at", "saved_at"], "c.at")
    copy_rows(db, "games_game", each="copies", where=f"id = '{game}'", **changed)
    copy = partial(copy_rows, db, each="copies", where=f"game_id = '{game}'", game_id="c.id")
    copy("games_event")
    member = f"""CASE WHEN c.n <= {mine} AND t.account_id = '{player}' THEN t.account_id
                      ELSE md5(t.account_id::text || c.n / 10)::uuid END"""
    copy("games_member", account_id=member, ended_at="CASE WHEN t.ended_at IS NOT NULL THEN c.at END")
    copy("games_receipt", account_id="md5(t.account_id::text || c.n)::uuid")
    db.execute("DROP TABLE copies")


class Club:
    def __init__(self, server: Any, games: int) -> None:
        self.server, self.players = server, four_players(server)
        self.token = self.players[0].token
        self.finished, moves = dealt(self.players, "scale")
        run(server.port, [moves])
        self.playing, _ = dealt(self.players, "scale")
        length = self.players[0].look(self.finished)["version"]
        finished = games * 100 // length  # a hundred events a game, on average
        with connect_to_copy(server.env["DATABASE_URL"]) as db:
            for game, count, mine in ((self.finished, finished, games // 100), (self.playing, games - finished, 10)):
                copy_game(db, game, count, self.players[0].id, mine)
            db.execute("VACUUM ANALYZE")
            db.execute("CHECKPOINT")
            events = db.execute("SELECT count(*) FROM games_event").fetchall()[0][0]
        print(f"{games:,} games, {events:,} events, and a player with {games // 100:,} finished games", flush=True)
        self.cursor = self.players[0].get("/me/changes")["cursor"]

    def reading(self, path: str) -> list[bytes]:
        return [request("GET", path.format(**vars(self), player=self.players[0].id), self.token)] * TIMES

    def creating(self) -> list[bytes]:
        body = json.dumps({"seats": 3, "house_bots": ["steady"] * 2, "seating": "joined"}).encode()
        return [request("POST", "/games", self.players[1].token, body, str(uuid4())) for _ in range(TIMES)]


_READS = (
    "/games/{playing}",
    "/games/{finished}?version=500",
    "/games/{finished}/events?after=500&limit=50",
    "/games/{finished}/export",
    "/games",
    "/games?mine=true",
    "/games?mine=true&status=finished",
    "/games?mine=true&status=cancelled",
    "/games?status=open",
    "/games?waiting_on_me=true",
    "/me/changes",
    "/me/changes?after={cursor}",
)


def measure(clubs: list[Club], kinds: dict[str, Callable[[Club], list[bytes]]]) -> dict[str, list[float]]:
    """Return the median milliseconds of each kind of request on each server.

    All take turns, ten requests at a time, so that a machine that slows down favours none.
    """
    batches = {(name, club): requests(club) for name, requests in kinds.items() for club in clubs}
    took = {key: list[float]() for key in batches}
    for start in range(0, TIMES, 10):
        for (name, club), batch in batches.items():
            took[name, club] += run(club.server.port, [batch[start : start + 10]]).latencies
    return {name: [median(took[name, club]) * 1000 for club in clubs] for name in kinds}


def main() -> None:
    with (
        durable_postgres() as postgres,
        serving(postgres, "--workers", 1) as small,
        serving(postgres, "--workers", 1) as large,
    ):
        clubs = [Club(small, 10_000), Club(large, 100_000)]
        kinds: dict[str, Callable[[Club], list[bytes]]] = {"a move": lambda club: dealt(club.players, "scale")[1]}
        kinds |= {f"GET {path}": partial(Club.reading, path=path) for path in _READS}
        took = measure(clubs, kinds) | measure(clubs, {"POST /games": Club.creating})  # new games would change lists
    for name, (few, many) in took.items():
        print(f"{name:48} {few:6.2f} ms {many:6.2f} ms {many / few:5.2f} times {many / took['a move'][1]:5.1f} moves")
    print(f"at ten times the size, the worst is {max(many / few for few, many in took.values()):.2f} times slower")


if __name__ == "__main__":
    main()

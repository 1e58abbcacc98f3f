"""Acknowledged moves a second, beside boardgame.io and pgbench on the same PostgreSQL: `make bench`."""

import argparse
from statistics import median

from benchmarks.rig.games import dealt, four_players
from benchmarks.rig.load import run
from benchmarks.rig.stage import durable_postgres, serving, share_settings_of
from benchmarks.rig.yardsticks import install_peer, peer, pgbench

GAMES = 16


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--mail", action="store_true", help="the players have addresses, so moves write to the outbox")
    options = parser.parse_args()
    install_peer()
    with durable_postgres() as postgres, serving(postgres, "--workers", 2, BOHNANZA_VERIFY_EMAIL="off") as server:
        share_settings_of(server)
        tables = [four_players(server, addresses=options.mail) for _ in range(GAMES)]
        run(server.port, [dealt(players, "warm-up")[1][:30] for players in tables])
        rounds = []
        print("round   ours: moves/s  p50  p99 ms   boardgame.io: moves/s  p50  p99 ms   pgbench: moves/s")
        for number in range(1, options.rounds + 1):
            ours = run(server.port, [dealt(players, f"bench-{n}")[1] for n, players in enumerate(tables)])
            rate, p50, p99 = peer(postgres.new_database())
            limit = pgbench(server, tables[0])
            rounds.append((ours.rate / rate, ours.milliseconds(0.99) / p99, ours.rate / limit))
            print(
                f"{number:5} {ours.rate:15.0f} {ours.milliseconds(0.5):4.0f} {ours.milliseconds(0.99):4.0f}"
                f" {rate:26.0f} {p50:4.0f} {p99:4.0f} {limit:21.0f}",
                flush=True,
            )
    speed, p99, share = map(median, zip(*rounds, strict=True))
    print(f"Medians of the rounds' ratios, with {len(ours.latencies):,} moves of {GAMES} whole games in each:")
    print(f"{speed:.2f} times boardgame.io's moves a second, {p99:.2f} times its p99, {share:.2f} of pgbench's limit")


if __name__ == "__main__":
    main()

"""Put a server with many games by mail under the busiest hour's load: `python -m benchmarks.capacity`."""

import argparse
import sys
from statistics import median

from benchmarks.capacity.model import Load
from benchmarks.capacity.report import report
from benchmarks.capacity.runs import filled_site
from benchmarks.rig.releases import source_of


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=sizes, default=[200_000], help="one size, or several with commas between")
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--peak", type=float, default=10, help="the busiest hour is so many times the mean")
    parser.add_argument("--no-phones", action="store_true", help="nobody gets a push")
    kinds = parser.add_mutually_exclusive_group()
    kinds.add_argument("--failover", action="store_true", help="two servers and two workers; one of each is killed")
    kinds.add_argument("--against", metavar="COMMIT", help="compare the processor time with that commit's")
    parser.add_argument("--rounds", type=int, default=3, help="of that comparison")
    options = parser.parse_args()
    if min(options.games) < 1000 or options.minutes < 0.1 or options.peak < 1 or options.rounds < 1:
        parser.error("A run needs at least 1,000 games, 0.1 minutes, a peak of 1 and one round.")
    loads = [Load(games, round(options.minutes * 60), options.peak, not options.no_phones) for games in options.games]
    if options.against:
        for load in loads:
            compare(load, options.against, options.rounds)
    else:
        held = [holds(load, failover=options.failover) for load in loads]
        sys.exit(0 if all(held) else 1)


def sizes(text: str) -> list[int]:
    return [int(size) for size in text.split(",")]


def holds(load: Load, *, failover: bool) -> bool:
    """Fill a new database, run the load against it and print the report. Return whether the server held it."""
    with filled_site(load) as site:
        is_held = report(site.run(failover=failover), heeds_p99=not failover)
    print(f"{load.games:,} games are {'held' if is_held else 'NOT held'}.\n", flush=True)
    return is_held


def compare(load: Load, commit: str, rounds: int) -> None:
    """Put today's server and that of a commit under the load in turns, and print the ratio of their processor times."""
    ratios = []
    with (
        filled_site(load, rounds) as today,
        source_of(commit) as source,
        filled_site(load, rounds, PYTHONPATH=source) as earlier,
    ):
        for number in range(rounds):
            used = {}
            # The two take turns at going first, so that a machine that slows down favours neither.
            for site in (earlier, today) if number % 2 else (today, earlier):
                print(f"\nRound {number + 1}, {'today' if site is today else commit}:")
                report(measured := site.run())
                used[site] = measured.whole.server_share
            ratios.append(used[today] / used[earlier])
    print(f"\nThe API, the workers and PostgreSQL took {median(ratios):.2f} of that commit's processor time.")
    print("That is the median of", ", ".join(f"{ratio:.2f}" for ratio in ratios))


if __name__ == "__main__":
    main()

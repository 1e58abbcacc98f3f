"""Looking once a second at the outbox, the deadlines and the processor time of each part."""

import time
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

import psutil

from benchmarks.capacity.seed import game_id
from benchmarks.rig.copies import Database
from benchmarks.rig.servers import processes

_OUTBOX = """
    SELECT count(*), coalesce(extract(epoch FROM now() - min(due_at)), 0)::float
    FROM accounts_notice WHERE due_at <= now()
"""
# A deadline that an outage has put off counts no miss until it is applied, so it is as late as it was put off.
_MISSED = """SELECT id, updated_at FROM games_game WHERE id = ANY(%s) AND strpos(proxies, '"misses"') > 0"""


class Sample(NamedTuple):
    at: float
    due_notices: int
    oldest_notice: float  # the seconds since it came due
    processor: dict[str, float]  # the seconds that each part has used so far


class Watch:
    """`lateness` has the seconds from each deadline until the server applied it."""

    def __init__(self, server: Any, postgres: Any, database: Database, deadlines: list[int]) -> None:
        self.database, self.deadlines = database, deadlines
        self.samples, self.lateness = list[Sample](), [inf] * len(deadlines)
        self.postmaster = psutil.Process(postgres.pid)
        ours = processes(server)
        workers = [process for process in ours if "worker" in process.cmdline()]
        self.parts = {"API": [p for p in ours if p not in workers], "workers": workers, "load": [psutil.Process()]}

    def run(self, began: float, seconds: float) -> None:
        pending, count = {}, 0
        for second in range(int(seconds) + 1):
            time.sleep(max(began + second - time.time(), 0))
            [(due, oldest)] = self.database.execute(_OUTBOX)
            self.samples.append(Sample(time.time() - began, due, oldest, self._processor()))
            while count < len(self.deadlines) and self.deadlines[count] <= second:
                pending[game_id(count)], count = count, count + 1
            for id, applied_at in self.database.execute(_MISSED, [list(pending)]):
                number = pending.pop(id)
                self.lateness[number] = applied_at.timestamp() - began - self.deadlines[number]

    def _processor(self) -> dict[str, float]:
        """Return each part's processor seconds. The rest is Redis, the kernel's own work and any other program."""
        used = {name: sum(sum(p.cpu_times()[:2]) for p in part) for name, part in self.parts.items()}
        used["PostgreSQL"] = sum(self.postmaster.cpu_times()[:4])  # this includes its children that have ended
        for child in self.postmaster.children():
            with suppress(psutil.NoSuchProcess):
                used["PostgreSQL"] += sum(child.cpu_times()[:2])
        machine = psutil.cpu_times()
        used["rest"] = sum(machine) - machine.idle - machine.iowait - sum(used.values())
        return used

"""Looking once a second at the outbox, the deadlines and the processor time of each part."""

import time
from collections import deque
from contextlib import suppress
from math import inf
from typing import Any, NamedTuple

import psutil

from benchmarks.capacity.seed import game_id
from benchmarks.rig.copies import Database
from benchmarks.rig.servers import processes

PARTS = ("API", "workers", "PostgreSQL", "load", "rest")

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
    """`lateness` has the seconds from each game's deadline until the server applied it."""

    def __init__(self, programs: list[Any], postgres: Any, database: Database, deadlines: dict[int, int]) -> None:
        self.programs, self.database, self.deadlines = programs, database, deadlines
        self.samples, self.lateness = list[Sample](), dict.fromkeys(deadlines, inf)
        self.parts: dict[str, dict[psutil.Process, float]] = {part: {} for part in PARTS}  # each process's seconds
        self.parts["load"][psutil.Process()], self.postmaster = 0, psutil.Process(postgres.pid)

    def run(self, began: float, seconds: float) -> None:
        coming, pending = deque(self.deadlines), {}
        for second in range(int(seconds) + 1):
            time.sleep(max(began + second - time.time(), 0))
            if second % 10 == 0:  # this reads all of the machine's processes
                self._find_processes()
            [(due, oldest)] = self.database.execute(_OUTBOX)
            self.samples.append(Sample(time.time() - began, due, oldest, self._processor()))
            while coming and self.deadlines[coming[0]] <= second:
                number = coming.popleft()
                pending[game_id(number)] = number
            for id, applied_at in self.database.execute(_MISSED, [list(pending)]):
                number = pending.pop(id)
                self.lateness[number] = applied_at.timestamp() - began - self.deadlines[number]

    def _find_processes(self) -> None:
        for program in self.programs:
            with suppress(psutil.NoSuchProcess):
                for process in processes(program):
                    self.parts["workers" if "worker" in process.cmdline() else "API"].setdefault(process, 0)
        self.backends = self.postmaster.children()

    def _processor(self) -> dict[str, float]:
        """Return each part's processor seconds. The rest is Redis, the kernel's own work and any other program."""
        for part in self.parts.values():
            for process in part:
                with suppress(psutil.NoSuchProcess):
                    part[process] = sum(process.cpu_times()[:2])
        used = {name: sum(part.values()) for name, part in self.parts.items()}
        used["PostgreSQL"] = sum(self.postmaster.cpu_times()[:4])  # this includes its children that have ended
        for child in self.backends:
            with suppress(psutil.NoSuchProcess):
                used["PostgreSQL"] += sum(child.cpu_times()[:2])
        machine = psutil.cpu_times()
        used["rest"] = sum(machine) - machine.idle - machine.iowait - sum(used.values())
        return used

"""Printing what a run measured, and whether the server held the load."""

from collections import Counter
from math import inf
from statistics import mean

from benchmarks.capacity import model
from benchmarks.capacity.plan import Call, Plan
from benchmarks.capacity.watch import Watch

_PARTS = ("API", "workers", "PostgreSQL", "load", "rest")
_HEAD = """\
       ------ a second ------- - move, ms -- - look, ms --         latest - outbox, most - ----- % of a core ------
minute moves looks clock mails    p50    p99    p50    p99 errors clock, s   due oldest, s API workers  PG load rest"""


class Span:
    """What was measured from one time to another. A request or a deadline counts where it was due."""

    def __init__(self, plan: Plan, watch: Watch, mails: list[float], start: float, end: float) -> None:
        self.seconds = end - start
        self.calls = [call for call in plan.calls if start <= call.at < end]
        self.moves = sorted(call.latency for call in self.calls if call.moves_in is not None)
        self.looks = sorted(call.latency for call in self.calls if call.moves_in is None)
        self.errors = Counter(call.status or "no answer" for call in self.calls if call.status != 200)
        self.lateness = [late for at, late in zip(plan.deadlines, watch.lateness, strict=True) if start <= at < end]
        self.samples = watch.samples[int(start) : int(end) + 1]
        # Rates count what was done in this time, whenever it was due.
        done = Counter(_kind(call) for call in plan.calls if call.status == 200 and start <= call.answered_at < end)
        applied = sum(start <= at + late < end for at, late in zip(plan.deadlines, watch.lateness, strict=True))
        self.mails = sum(start <= at < end for at in mails)
        self.rates = [count / self.seconds for count in (done["move"], done["look"], applied, self.mails)]

    def row(self, name: object) -> str:
        first, last = self.samples[0], self.samples[-1]
        shares = [100 * (last.processor[part] - first.processor[part]) / (last.at - first.at) for part in _PARTS]
        times = [1000 * _quantile(each, share) for each in (self.moves, self.looks) for share in (0.5, 0.99)]
        outbox = max(s.due_notices for s in self.samples), max(s.oldest_notice for s in self.samples)
        return (
            "{:>6} {:5.0f} {:5.0f} {:5.1f} {:5.0f} {:6.0f} {:6.0f} {:6.0f} {:6.0f} {:6} {:8.1f} {:5} {:9.1f} "
            "{:3.0f} {:7.0f} {:3.0f} {:4.0f} {:4.0f}"
        ).format(name, *self.rates, *times, self.errors.total(), max(self.lateness, default=0), *outbox, *shares)


def report(load: model.Load, plan: Plan, watch: Watch, mails: list[float], outages: int) -> bool:
    """Print each minute, the whole run and the verdict. Return whether all conditions were met."""
    start, end = model.WARM_UP_SECONDS, model.WARM_UP_SECONDS + load.seconds
    print(_HEAD)
    wanted = [load.rate(each) for each in (model.MOVES, model.LOOKS, model.DEADLINES, model.MAILS)]
    print(" model {:5.0f} {:5.0f} {:5.1f} {:5.0f}".format(*wanted))
    for minute, at in enumerate(range(start, int(end), 60), 1):
        print(Span(plan, watch, mails, at, min(at + 60, end)).row(minute))
    whole = Span(plan, watch, mails, start, end)
    print(whole.row("all"))
    print(f"mails for 20 moves: {20 * whole.mails / max(len(whole.moves), 1):.1f}, and in the model {model.MAILS}")
    conditions = _conditions(load, whole, outages)
    for finding, is_met in conditions.items():
        print(f"{'met   ' if is_met else 'FAILED'} {finding}")
    return all(conditions.values())


def _conditions(load: model.Load, whole: Span, outages: int) -> dict[str, bool]:
    """Return each finding, and whether it meets its condition."""
    p99 = _quantile(whole.moves, 0.99)
    late = sum(seconds >= model.LATE_SECONDS for seconds in whole.lateness)
    deadlines = f"{late} of {len(whole.lateness)} deadlines were {model.LATE_SECONDS} s late"
    quarter = max(len(whole.samples) // 4, 1)
    before, after = (mean(s.due_notices for s in part) for part in (whole.samples[:quarter], whole.samples[-quarter:]))
    outbox = f"the outbox had {before:.0f} notices due in the first quarter, and {after:.0f} in the last"
    return {
        f"a move's p99 was {1000 * p99:.0f} ms": p99 < model.MOVE_P99_SECONDS,
        f"{deadlines} ({whole.lateness.count(inf)} never applied, {outages} outages noted)": not late and not outages,
        outbox: after <= before + max(load.rate(model.MAILS), 5),  # the worker looks for mail once a second
        f"failed requests: {dict(whole.errors) or 'none'}": not whole.errors,
    }


def _kind(call: Call) -> str:
    return "look" if call.moves_in is None else "move"


def _quantile(ordered: list[float], share: float) -> float:
    return ordered[int(len(ordered) * share)] if ordered else 0

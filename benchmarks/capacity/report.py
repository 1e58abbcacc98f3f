"""Printing what a run measured, and whether the server held the load."""

from collections import Counter
from math import inf
from statistics import mean
from typing import NamedTuple

from benchmarks.capacity import model
from benchmarks.capacity.plan import Call, Plan
from benchmarks.capacity.watch import PARTS, Watch

_HEAD = """\
       ---------- a second ---------- - move, ms -- - look, ms --         latest - outbox, most - ----- % of a core ------
minute moves looks clock mails pushes    p50    p99    p50    p99 errors clock, s   due oldest, s API workers  PG load rest"""  # noqa: E501


class Measured(NamedTuple):
    """One run. Times are in seconds from the start of its warm-up."""

    load: model.Load
    plan: Plan
    watch: Watch
    mails: list[float]
    pushes: list[float]
    outages: int

    @property
    def whole(self) -> "Span":
        return Span(self, model.WARM_UP_SECONDS, model.WARM_UP_SECONDS + self.load.seconds)

    @property
    def minutes(self) -> list["Span"]:
        end = model.WARM_UP_SECONDS + self.load.seconds
        return [Span(self, at, min(at + 60, end)) for at in range(model.WARM_UP_SECONDS, int(end), 60)]


class Span:
    """What was measured from one time to another. A request or a deadline counts where it was due."""

    def __init__(self, run: Measured, start: float, end: float) -> None:
        deadlines = [(at, run.watch.lateness[game]) for game, at in run.plan.deadlines.items()]
        self.calls = [call for call in run.plan.calls if start <= call.at < end]
        self.moves = sorted(call.latency for call in self.calls if call.moves_in is not None)
        self.looks = sorted(call.latency for call in self.calls if call.moves_in is None)
        self.errors = Counter(call.status or "no answer" for call in self.calls if call.status != 200)
        self.lateness = [late for at, late in deadlines if start <= at < end]
        self.samples = run.watch.samples[int(start) : int(end) + 1]
        first, last = self.samples[0], self.samples[-1]
        self.shares = [100 * (last.processor[part] - first.processor[part]) / (last.at - first.at) for part in PARTS]
        # Rates count what was done in this time, whenever it was due.
        done = Counter(_kind(call) for call in run.plan.calls if call.status == 200 and start <= call.answered_at < end)
        applied = sum(start <= at + late < end for at, late in deadlines)
        self.mails, pushes = (sum(start <= at < end for at in times) for times in (run.mails, run.pushes))
        self.rates = [count / (end - start) for count in (done["move"], done["look"], applied, self.mails, pushes)]

    @property
    def server_share(self) -> float:
        """Return the percent of a core that the API, the workers and PostgreSQL took together."""
        return sum(self.shares[:3])

    def row(self, name: object) -> str:
        times = [1000 * _quantile(each, share) for each in (self.moves, self.looks) for share in (0.5, 0.99)]
        outbox = max(s.due_notices for s in self.samples), max(s.oldest_notice for s in self.samples)
        return (
            "{:>6} {:5.0f} {:5.0f} {:5.1f} {:5.0f} {:6.0f} {:6.0f} {:6.0f} {:6.0f} {:6.0f} {:6} {:8.1f} {:5} {:9.1f} "
            "{:3.0f} {:7.0f} {:3.0f} {:4.0f} {:4.0f}"
        ).format(name, *self.rates, *times, self.errors.total(), max(self.lateness, default=0), *outbox, *self.shares)


def report(run: Measured, *, heeds_p99: bool = True) -> bool:
    """Print each minute, the whole run and the verdict. Return whether all conditions were met."""
    load, minutes, whole = run.load, run.minutes, run.whole
    pushes = load.phones * model.MAILS / model.PHONE_EVERY
    wanted = [load.rate(each) for each in (model.MOVES, model.LOOKS, model.DEADLINES, model.MAILS, pushes)]
    print(_HEAD, " model {:5.0f} {:5.0f} {:5.1f} {:5.0f} {:6.0f}".format(*wanted), sep="\n")
    print(*(span.row(minute) for minute, span in enumerate(minutes, 1)), whole.row("all"), sep="\n")
    print(f"mails for 20 moves: {20 * whole.mails / max(len(whole.moves), 1):.1f}, and in the model {model.MAILS}")
    if retried := sum(call.retries > 0 for call in whole.calls):
        print(f"{retried} requests were sent again to the other server")
    conditions = _conditions(load, whole, run.outages)
    if heeds_p99:
        p99 = max(_quantile(span.moves, 0.99) for span in minutes)
        conditions[f"a move's p99 was {1000 * p99:.0f} ms in the worst minute"] = p99 < model.MOVE_P99_SECONDS
    for finding, is_met in conditions.items():
        print(f"{'met   ' if is_met else 'FAILED'} {finding}", flush=True)
    return all(conditions.values())


def _conditions(load: model.Load, whole: Span, outages: int) -> dict[str, bool]:
    """Return each finding, and whether it meets its condition."""
    late = sum(seconds >= model.LATE_SECONDS for seconds in whole.lateness)
    deadlines = f"{late} of {len(whole.lateness)} deadlines were {model.LATE_SECONDS} s late"
    quarter = max(len(whole.samples) // 4, 1)
    before, after = (mean(s.due_notices for s in part) for part in (whole.samples[:quarter], whole.samples[-quarter:]))
    outbox = f"the outbox had {before:.0f} notices due in the first quarter, and {after:.0f} in the last"
    return {
        f"{deadlines} ({whole.lateness.count(inf)} never applied, {outages} outages noted)": not late and not outages,
        outbox: after <= before + max(load.rate(model.MAILS), 5),  # the worker looks for mail once a second
        f"failed requests: {dict(whole.errors) or 'none'}": not whole.errors,
    }


def _kind(call: Call) -> str:
    return "look" if call.moves_in is None else "move"


def _quantile(ordered: list[float], share: float) -> float:
    return ordered[int(len(ordered) * share)] if ordered else 0

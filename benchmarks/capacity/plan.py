"""All that a run will ask, and when. It is worked out beforehand, so that sending it takes little of the cores."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from math import inf
from random import Random
from typing import Any, NamedTuple
from uuid import UUID

from django.core.signing import TimestampSigner

from benchmarks.capacity import model
from benchmarks.capacity.seed import WaitingMail, account_at, account_id, game_id, token
from benchmarks.capacity.templates import Template, Templates
from benchmarks.rig.load import request

_EVENTS_READ = 30  # about one turn


@dataclass(slots=True)
class Call:
    """One request. Times are in seconds from the start of the warm-up."""

    at: float
    request: bytes
    moves_in: int | None = None  # the game's number, or None for a look
    answered_at: float = inf
    status: int | None = None
    retries: int = 0

    @property
    def latency(self) -> float:
        """Return the seconds from when it was due until its answer. One that failed counts as never answered."""
        return self.answered_at - self.at if self.status == 200 else inf


class Plan(NamedTuple):
    """One run."""

    calls: list[Call]
    deadlines: dict[int, int]  # by the game's number, in whole seconds as the server's are
    waiting_mail: list[WaitingMail]


class Planner:
    """Plans runs that follow one another in one database. `games` has each game's template.

    The first games miss the deadlines, and the others get the moves.
    """

    def __init__(self, load: model.Load, runs: int, templates: Templates, cursor_for: Callable[[int], str]) -> None:
        self._load, self._dice, numbers = load, Random(load.games), count()
        deadlines = [{next(numbers): int(at) for at in self._times(model.DEADLINES)} for _ in range(runs)]
        first_to_move = next(numbers)
        self.games: list[Template] = [self._dice.choice(templates.opening) for _ in range(first_to_move)]
        self._by_next_move: dict[bool, list[int]] = {False: [], True: []}
        for game in range(first_to_move, load.games):
            self.games.append(self._dice.choice(self._dice.choice([templates.handing_on, templates.others])))
            self._by_next_move[self.games[game].moves[0].hands_on].append(game)
        self._played = [0] * load.games
        self.plans = [self._plan(each, cursor_for) for each in deadlines]

    def _plan(self, deadlines: dict[int, int], cursor_for: Callable[[int], str]) -> Plan:
        calls, waiting_mail = list(self._looks(cursor_for)), []
        mail_times = deque(at for at in self._times(model.MAILS) if at < model.MAIL_BEHIND_PUSH_SECONDS)
        for at in self._times(model.MOVES):
            while mail_times and mail_times[0] < at:
                game, due = self._dice.choice(self._by_next_move[False]), mail_times.popleft()
                awaited = account_at(game, self.games[game].moves[self._played[game]].seat, len(self.games))
                waiting_mail += [WaitingMail(due, game, awaited)] * self._load.has_phone(awaited)
            calls.append(self._move(at))
        return Plan(sorted(calls, key=lambda call: call.at), deadlines, waiting_mail)

    def _times(self, each_day: int) -> Iterator[float]:
        """Yield the times of a Poisson process."""
        at, rate = 0.0, self._load.rate(each_day)
        while (at := at + self._dice.expovariate(rate)) < model.WARM_UP_SECONDS + self._load.seconds:
            yield at

    def _move(self, at: float) -> Call:
        """Return the next move of a random game, among those whose next one does or does not mail."""
        games = self._by_next_move[self._dice.random() < model.HANDING_ON]
        assert games, "The games have run out of such moves. Ask for fewer minutes."
        place = self._dice.randrange(len(games))
        games[place], games[-1] = games[-1], games[place]
        game = games.pop()
        move, following = self.games[game].moves[self._played[game] : self._played[game] + 2]
        self._played[game] += 1
        self._by_next_move[following.hands_on].append(game)
        mover, key = account_at(game, move.seat, len(self.games)), UUID(int=self._dice.getrandbits(128))
        return Call(at, request("POST", f"/games/{game_id(game)}/actions", token(mover), move.body, str(key)), game)

    def _looks(self, cursor_for: Callable[[int], str]) -> Iterator[Call]:
        kinds = [kind for kind, share in model.LOOK_MIX.items() for _ in range(share)]
        for at in self._times(model.LOOKS):
            game = self._dice.randrange(len(self.games))
            account = account_at(game, self._dice.randrange(model.SEATS), len(self.games))
            match self._dice.choice(kinds):
                case "game":
                    path = f"/games/{game_id(game)}"
                case "events":
                    after = max(self.games[game].state.version - _EVENTS_READ, 0)
                    path = f"/games/{game_id(game)}/events?after={after}"
                case "feed":
                    path = f"/me/changes?after={cursor_for(account)}"
                case _:
                    path = "/games?mine=true"
            yield Call(at, request("GET", path, token(account)))


def feed_cursors(player: Any, secret_key: str) -> Callable[[int], str]:
    """Return a function that signs the player's present cursor for a copied account, as if that had just looked."""

    def signer(account: object) -> TimestampSigner:
        return TimestampSigner(key=secret_key, salt=f"feed:{account}", fallback_keys=[])

    seen = signer(player.id).unsign_object(player.get("/me/changes")["cursor"])
    return lambda account: signer(account_id(account)).sign_object(seen)

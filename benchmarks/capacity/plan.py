"""All that a run will ask, and when. It is worked out beforehand, so that sending it takes little of the cores."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from random import Random
from typing import Any
from uuid import UUID

from django.core.signing import TimestampSigner

from benchmarks.capacity import model
from benchmarks.capacity.seed import account_at, account_id, game_id, token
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

    @property
    def latency(self) -> float:
        """Return the seconds from when it was due until its answer. One that failed counts as never answered."""
        return self.answered_at - self.at if self.status == 200 else inf


class Plan:
    """`games` has each game's template. The first of them miss the `deadlines`, and the others get the moves."""

    def __init__(self, load: model.Load, templates: Templates, cursor_for: Callable[[int], str]) -> None:
        self._load, self._dice = load, Random(load.games)
        self.deadlines = [int(at) for at in self._times(model.DEADLINES)]  # the server's are whole seconds too
        self.games: list[Template] = [self._dice.choice(templates.opening) for _ in self.deadlines]
        while len(self.games) < load.games:
            self.games.append(self._dice.choice(self._dice.choice([templates.handing_on, templates.others])))
        self.calls = sorted([*self._moves(), *self._looks(cursor_for)], key=lambda call: call.at)

    def _times(self, each_day: int) -> Iterator[float]:
        """Yield the times of a Poisson process."""
        at, rate = 0.0, self._load.rate(each_day)
        while (at := at + self._dice.expovariate(rate)) < model.WARM_UP_SECONDS + self._load.seconds:
            yield at

    def _moves(self) -> Iterator[Call]:
        """Yield the moves. Each is the next one of a random game, among those whose next one does or does not mail."""
        played = [0] * len(self.games)
        by_next_move: dict[bool, list[int]] = {False: [], True: []}
        for game in range(len(self.deadlines), len(self.games)):
            by_next_move[self.games[game].moves[0].hands_on].append(game)
        for at in self._times(model.MOVES):
            games = by_next_move[self._dice.random() < model.HANDING_ON]
            assert games, "The games have run out of such moves. Ask for fewer minutes."
            place = self._dice.randrange(len(games))
            games[place], games[-1] = games[-1], games[place]
            game = games.pop()
            move, following = self.games[game].moves[played[game] : played[game] + 2]
            played[game] += 1
            by_next_move[following.hands_on].append(game)
            mover, key = account_at(game, move.seat, len(self.games)), UUID(int=self._dice.getrandbits(128))
            yield Call(at, request("POST", f"/games/{game_id(game)}/actions", token(mover), move.body, str(key)), game)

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

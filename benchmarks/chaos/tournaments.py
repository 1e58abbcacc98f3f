"""One tournament after another, each played to its end."""

import math
import time
from itertools import cycle, islice
from threading import Event

from benchmarks.chaos.party import Json, Party, Played
from benchmarks.chaos.rig import PATIENCE_SECONDS, Rig
from benchmarks.chaos.tables import SHORT_WITH_DEPUTIES, Table
from tests.harness.programs import eventually

_SHAPES: list[tuple[int, Json]] = [  # the number of entrants, and the settings
    (3, {"format": "swiss", "rounds": 2, "seats": 2}),
    (6, {"format": "swiss", "rounds": 3, **SHORT_WITH_DEPUTIES}),
    (4, {"format": "league", "rounds": 3, "seats": 2}),
]


class Tournament:
    """A tournament that the party's first player organises, and all of them enter."""

    def __init__(self, party: Party, settings: Json) -> None:
        opened = party.ask(0, "/tournaments", {"name": "Cup", "seating": "joined"} | settings)
        self.party, self.id = party, opened["id"]
        self.games: dict[str, Played] = {}
        for entrant in range(len(party.players)):
            party.ask(entrant, f"/tournaments/{self.id}/join", {"invite_code": opened["invite_code"]})
        party.ask(0, f"/tournaments/{self.id}/start", {})

    def look(self) -> Json:
        view: Json = self.party.ask(0, f"/tournaments/{self.id}")
        return view

    def next_game(self) -> Played | None:
        """Wait for a game that has not been played yet. Returns None once the tournament is over."""

        def news() -> Json | None:
            view = self.look()
            return view if view["status"] != "playing" or len(view["games"]) > len(self.games) else None

        view = eventually(news, 2 * PATIENCE_SECONDS, every=0.2)
        for game in view["games"]:
            if game["id"] not in self.games:
                by_name = {player.name: player for player in self.party.players}
                players = [by_name[seat["player"]["name"]] for seat in game["players"]]
                dealt = self.party.client.ask(players[0].token, f"/games/{game['id']}")
                return self.games.setdefault(game["id"], Played(self.party, players, dealt))
        return None


class Organiser(Table):
    """A table whose games are dealt by tournaments. It holds at most `most` of them."""

    def __init__(self, rig: Rig, number: int, seed: int, most: int | None) -> None:
        super().__init__(rig, number, seed, {})
        self.shapes = islice(cycle(_SHAPES), most)
        self.tournaments: list[Tournament] = []

    def play(self, stop: Event) -> None:
        for entrants, settings in self.shapes:
            self.tournaments.append(Tournament(Party(self.client, entrants, self.webhooks), settings))
            while game := self.tournaments[-1].next_game():
                self.play_game(game, stop)
            if stop.is_set():
                break
        self.moved_at = math.inf  # nothing is left to wait for

    def is_moving(self) -> bool:
        """Return whether it has moved lately. Between two rounds it must wait a few seconds for a worker."""
        return time.monotonic() - self.moved_at < 10

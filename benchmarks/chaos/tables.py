"""One game after another. Some are played out, and most are left to wait for the sweeper and the mail."""

import math
from random import Random
from threading import Event

from benchmarks.chaos.client import Client, Refusal
from benchmarks.chaos.party import Json, Party, Played, fingerprint
from benchmarks.chaos.rig import Rig
from tests.harness.tables import plain_move

_GAMES_A_PARTY = 20  # one mail can name them all


class Table:
    def __init__(self, rig: Rig, number: int, seed: int) -> None:
        self.rig, self.dice = rig, Random(f"{seed} {number}")
        self.client = Client([server.url for server in rig.servers], Random(number))
        self.webhooks = rig.webhooks.url if number < 2 else None
        self.games: list[Played] = []
        self.moves = 0

    def play(self, stop: Event) -> None:
        while not stop.is_set():
            if len(self.games) % _GAMES_A_PARTY == 0:
                party = Party(self.client, self.webhooks)
            view = party.ask(0, "/games", {"seats": 3, "seating": "joined"})
            for seat in (1, 2):
                view = party.ask(seat, f"/games/{view['id']}/join", {"invite_code": view["invite_code"]})
            self.games.append(Played(party, view))
            self._play(self.games[-1], math.inf if self.dice.random() < 0.15 else self.dice.randint(2, 40), stop)

    def _play(self, game: Played, enough: float, stop: Event) -> None:
        while game.view["status"] == "playing":
            seat, action = self._choose(game)
            if action["type"] == "flip":
                game.mails_before_the_flip = len(self.rig.smtp.mails)
            self._move(game, seat, action)
            is_trading = game.view["table"]["phase"] == "trade"
            if action["type"] == "flip" and is_trading and (len(game.moves) >= enough or stop.is_set()):
                self._move(game, seat, {"type": "offer", "want": ["blue"], "expires_in": self.dice.randint(2, 6)})
                return

    def _choose(self, game: Played) -> tuple[int, Json]:
        table = game.view["table"]
        if table["phase"] != "trade":
            if game.view["you"]["seat"] not in table["waiting_on"]:
                game.view = game.party.ask(table["waiting_on"][0], f"/games/{game.id}")
            return game.view["you"]["seat"], plain_move(game.view)
        active, others = table["active"], [other for other in table["waiting_on"] if other != table["active"]]
        if table["offers"]:
            offer = table["offers"][0]
            return offer["to"], {"type": self.dice.choice(["accept", "decline"]), "offer": offer["id"]}
        if table["face_up"] and self.dice.random() < 0.5:
            return active, {
                "type": "offer",
                "give": [table["face_up"][0]["id"]],
                "to": (active + 1) % 3,
                "expires_in": 2,
            }
        return (others[0], {"type": "pass"}) if others else (active, {"type": "end_trading"})

    def _move(self, game: Played, seat: int, action: Json) -> None:
        try:
            answer = game.party.ask(seat, f"/games/{game.id}/actions", action)
        except Refusal as refusal:
            if refusal.args != ("offer_closed",):
                raise
            game.view = game.party.ask(seat, f"/games/{game.id}")
            game.view["table"]["offers"] = []  # its time is up, whether or not the sweeper has said so
            return
        game.view = answer["game"]
        game.moves.append([fingerprint(event) for event in answer["events"]])
        self.moves += 1
        if self.dice.random() < 0.15:
            game.party.follow(game.id, game.view["version"])

"""One game after another. Some are played out, and most are left to wait for the sweeper and the mail."""

import math
import time
from random import Random
from threading import Event
from uuid import uuid4

from benchmarks.chaos.client import Client, Refusal
from benchmarks.chaos.party import Json, Move, Party, Played, fingerprint
from benchmarks.chaos.rig import Rig
from tests.harness.tables import plain_move

BY_HAND: Json = {"seats": 3}
DUEL: Json = {"seats": 2}
SHORT_WITH_DEPUTIES: Json = {"seats": 3, "deputies": True, "run_outs": 1}

_GAMES_A_PARTY = 20  # one mail can name them all


class Table:
    def __init__(self, rig: Rig, number: int, seed: int, settings: Json) -> None:
        self.rig, self.dice, self.settings = rig, Random(f"{seed} {number}"), settings
        self.client = Client([server.url for server in rig.servers], Random(number))
        self.webhooks = rig.webhooks.url if number % 3 == 0 else None
        self.games: list[Played] = []
        self.moves, self.moved_at = 0, time.monotonic()

    def play(self, stop: Event) -> None:
        seats = self.settings["seats"]
        while not stop.is_set():
            if len(self.games) % _GAMES_A_PARTY == 0:
                party = Party(self.client, seats, self.webhooks)
            view = party.ask(0, "/games", self.settings | {"seating": "joined"})
            for seat in range(1, seats):
                view = party.ask(seat, f"/games/{view['id']}/join", {"invite_code": view["invite_code"]})
            self.play_game(Played(party, party.players, view), stop)

    def play_game(self, game: Played, stop: Event) -> None:
        """Play a game to its end or, if all its seats trade by hand, perhaps only up to an offer that will expire."""
        self.games.append(game)
        enough = math.inf if self.dice.random() < 0.15 else self.dice.randint(2, 40)
        while game.view["status"] == "playing":
            seat, action = self._choose(game)
            if action["type"] == "flip":
                game.mails_before_the_flip = len(self.rig.smtp.mails)
            self._move(game, seat, action)
            may_leave = (
                action["type"] == "flip" and game.view["table"]["phase"] == "trade" and not game.view["deputies"]
            )
            if may_leave and (len(game.moves) >= enough or stop.is_set()):
                self._move(game, seat, {"type": "offer", "want": ["blue"], "expires_in": self.dice.randint(2, 6)})
                return

    def _choose(self, game: Played) -> tuple[int, Json]:
        table = game.view["table"]
        if table["phase"] != "trade":
            if game.view["you"]["seat"] not in table["waiting_on"]:
                game.view = game.ask(table["waiting_on"][0])
            return game.view["you"]["seat"], plain_move(game.view)
        if game.view["deputies"]:
            return table["active"], self._deal_with_deputies(game.view)
        active, others = table["active"], [other for other in table["waiting_on"] if other != table["active"]]
        if table["offers"]:
            offer = table["offers"][0]
            return offer["to"], {"type": self.dice.choice(["accept", "decline"]), "offer": offer["id"]}
        if table["face_up"] and self.dice.random() < 0.5:
            return active, _gift(table)
        return (others[0], {"type": "pass"}) if others else (active, {"type": "end_trading"})

    def _deal_with_deputies(self, view: Json) -> Json:
        """Return the active seat's action: it accepts a deputy's bid, offers a gift, or ends the trading."""
        table = view["table"]
        actions = [action for action in view["you"]["legal_actions"] if action["type"] == "accept"]
        if table["face_up"] and not table["offers"]:
            actions.append(_gift(table))
        return self.dice.choice([*actions, {"type": "end_trading"}])

    def _move(self, game: Played, seat: int, action: Json) -> None:
        key = uuid4().hex
        try:
            answer = game.ask(seat, "/actions", action, key)
        except Refusal as refusal:
            if refusal.args != ("offer_closed",):
                raise
            game.view = game.ask(seat)
            game.view["table"]["offers"] = []  # its time is up, whether or not the sweeper has said so
            return
        game.view = answer["game"]
        game.moves.append([fingerprint(event) for event in answer["events"]])
        self.moves, self.moved_at = self.moves + 1, time.monotonic()
        if self.dice.randrange(len(game.moves)) == 0:  # so each move is equally likely to be kept
            game.sample = Move(seat, action, key, game.moves[-1])
        if self.dice.random() < 0.15:
            game.party.follow(game, game.view["version"])


def _gift(table: Json) -> Json:
    return {"type": "offer", "give": [table["face_up"][0]["id"]], "to": (table["active"] + 1) % 3, "expires_in": 2}

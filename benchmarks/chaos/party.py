"""Accounts that play together, and what they have been told."""

from contextlib import suppress
from typing import Any, NamedTuple
from uuid import uuid4

from benchmarks.chaos.client import Client, Refusal
from tests.harness.client import PASSWORD

Json = dict[str, Any]


class Player(NamedTuple):
    name: str
    token: str
    has_a_webhook: bool


class Party:
    def __init__(self, client: Client, size: int, webhooks: str | None) -> None:
        self.client = client
        self.players = [self._sign_up(webhooks if seat == 1 else None) for seat in range(size)]
        self.feed: dict[str, int] = {}  # the version of each game, from the first player's feed alone
        self.cursor = self.ask(0, "/me/changes")["cursor"]
        self.gaps: list[str] = []

    def _sign_up(self, webhooks: str | None) -> Player:
        for _ in range(5):
            name = f"p{uuid4().hex[:12]}"
            account = {"username": name, "password": PASSWORD, "email": f"{name}@beans.example"}
            with suppress(Refusal):  # the name is taken by our own attempt, whose answer was lost
                token = self.client.ask("", "/accounts", account)["token"]
                break
        if webhooks:
            self.client.ask(token, "/me/webhooks", {"url": f"{webhooks}/{name}"})
        return Player(name, token, bool(webhooks))

    def ask(self, seat: int, path: str, body: object = None) -> Any:
        return self.client.ask(self.players[seat].token, path, body)

    def follow(self, game: "Played", version: int) -> None:
        """Read the feed to its end, and note a gap if it does not show this version of the game."""
        more = True
        while more:
            try:
                answer = self.ask(0, f"/me/changes?after={self.cursor}")
            except Refusal as refusal:
                self.gaps.append(f"the feed of {self.players[0].name} answered {refusal}")
                answer = self.ask(0, "/me/changes")
            self.cursor, more = answer["cursor"], answer["more"]
            self.feed |= {changed["id"]: changed["version"] for changed in answer["games"]}
        if self.players[0] in game.players and self.feed.get(game.id, 0) < version:
            self.gaps.append(f"the feed skipped version {version} of {game.id}")


class Move(NamedTuple):
    seat: int
    action: Json
    key: str
    events: list[str]


class Played:
    """A game, as its players were told of it."""

    def __init__(self, party: Party, players: list[Player], view: Json) -> None:
        self.party, self.players, self.id, self.view = party, players, view["id"], view
        self.moves: list[list[str]] = []  # the events of each move that was acknowledged
        self.sample: Move | None = None  # one of those moves, to be sent again much later
        self.mails_before_the_flip = 0

    def ask(self, seat: int, path: str = "", body: object = None, key: str = "") -> Any:
        return self.party.client.ask(self.players[seat].token, f"/games/{self.id}{path}", body, key)

    def log(self) -> list[Json]:
        events: list[Json] = []
        while True:
            answer = self.ask(0, f"/events?limit=1000&after={len(events)}")
            events += answer["events"]
            if not answer["more"]:
                return events


def fingerprint(event: Json) -> str:
    """Return an event's number, its type, and a hash of the part that every viewer gets. A run keeps millions."""
    secret = ("cards",) if event["type"] in ("cards_drawn", "offer_made") else ()
    shared = repr({name: value for name, value in event.items() if name not in ("text", *secret)})
    return f"{event['seq']} {event['type']} {hash(shared):x}"

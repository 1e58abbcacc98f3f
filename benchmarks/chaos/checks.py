"""What must hold at the end. Each check yields a sentence for each time that it does not."""

import json
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import product
from operator import attrgetter
from typing import Any

from benchmarks.chaos.client import Exchange, Refusal
from benchmarks.chaos.faults import Outage
from benchmarks.chaos.party import Json, Played, fingerprint
from benchmarks.chaos.rig import Rig
from benchmarks.chaos.tournaments import Tournament
from tests.harness.server import bohnanza

QUICK_SECONDS = 10  # far above what is measured, so that a busy machine is not taken for a fault


def moves(game: Played, log: list[Json]) -> Iterator[str]:
    if [event["seq"] for event in log] != list(range(1, len(log) + 1)):
        yield f"the log of {game.id} has a gap"
    told, stored = Counter(event for move in game.moves for event in move), {fingerprint(event): event for event in log}
    for event, times in told.items():
        if event not in stored:
            yield f"{game.id} has lost an acknowledged event: {event}"
        elif times > 1:
            yield f"{game.id} acknowledged one event for {times} moves: {event}"
    for event in stored.keys() - told.keys():
        if stored[event]["by"] == "player":
            yield f"{game.id} has a move that nobody was told of, or one made twice: {event}"


def old_key(game: Played) -> Iterator[str]:
    """Send one of the game's moves again with its key, and check that the answer has the same events."""
    if move := game.sample:
        try:
            answer = game.ask(move.seat, "/actions", move.action, move.key)
            if [fingerprint(event) for event in answer["events"]] != move.events:
                yield f"an old key of {game.id} was answered with other events"
        except Refusal as refusal:
            yield f"an old key of {game.id} was answered with {refusal}"


def offers(game: Played, log: list[Json]) -> Iterator[str]:
    """Check that every offer ended once, and not early. Each is short or its turn is over, so none may be open."""
    ends = Counter(event["offer"] for event in log if event["type"] in ("offer_closed", "traded"))
    due = {event["offer"]: event["expires_at"] for event in log if event["type"] == "offer_made"}
    for offer in due:
        if ends[offer] != 1:
            yield f"offer {offer} of {game.id} ended {ends[offer]} times"
    for event in log:
        due |= {expiry["offer"]: expiry["expires_at"] for expiry in event.get("expiries", ())}
        if event.get("reason") == "expired" and event["at"] < due[event["offer"]]:
            yield f"offer {event['offer']} of {game.id} expired early"


def deadlines(game: Played, log: list[Json]) -> Iterator[str]:
    """Check that the clock played for nobody. Every deadline is far longer than the run, so none may pass."""
    for event in log:
        if event["by"] == "clock" and event["type"] not in ("offer_closed", "clock_extended"):
            yield f"a player of {game.id} lost time: the clock made event {event['seq']}, {event['type']}"


def notices(rig: Rig, games: list[Played]) -> Iterator[str]:
    """Check that mail and webhooks reached everyone whom a game waits for, or whose game finished."""
    posts = ((post.path.rpartition("/")[2], post.json) for post in rig.webhooks.posts)
    hooks = {(name, body["type"], body["data"]["game"]["id"], body["data"]["game"]["turn"]) for name, body in posts}
    mails: dict[str, list[tuple[int, str]]] = {}
    for number, mail in enumerate(rig.smtp.mails):
        mails.setdefault(mail["To"].addresses[0].username, []).append((number, mail.get_body("plain").get_content()))
    for game in games:
        table, finished = game.view["table"], game.view["status"] == "finished"
        kind = "game_finished" if finished else "your_move"
        for seat, player in enumerate(game.players):
            if seat == table["active"] and not finished:
                continue
            since = game.mails_before_the_flip
            if not any(number >= since and game.id in text for number, text in mails.get(player.name, [])):
                yield f"{player.name} got no mail of {kind} in {game.id}"
            if player.has_a_webhook and (player.name, kind, game.id, table["turn"]) not in hooks:
                yield f"{player.name} got no webhook of {kind} in {game.id}"


def tournament(rig: Rig, played: Tournament, ranks: dict[str, list[int]]) -> Iterator[str]:
    """Check a tournament's rounds and standings against the games that were played. `ranks` are from their logs."""
    view, name = played.look(), f"tournament {played.id}"
    entrants = [player.name for player in played.party.players]
    if view["status"] != "finished":
        yield f"{name} is {view['status']}"
    seats = [(game["round"], seat["player"]["name"]) for game in view["games"] for seat in game["players"]]
    seats += [(bye["round"], bye["player"]["name"]) for bye in view["byes"]]
    if sorted(seats) != sorted(product(range(1, view["rounds"] + 1), entrants)):
        yield f"{name} did not seat each entrant once in each round"
    their_games = "SELECT game_id::text FROM games_member WHERE account_id = ANY(%s::uuid[])"
    dealt = set(rig.column(their_games, [entrant["id"] for entrant in view["entrants"]]))
    if not dealt == played.games.keys() == {game["id"] for game in view["games"]}:
        yield f"{name} dealt, played and lists different games"
    results: dict[str, list[float]] = {entrant: [] for entrant in entrants}
    for game in played.games.values():
        for player, rank in zip(game.players, places := ranks[game.id], strict=True):
            beaten, tied = sum(other > rank for other in places), places.count(rank) - 1
            results[player.name].append((beaten + tied / 2) / (len(places) - 1))
    byes = Counter(bye["player"]["name"] for bye in view["byes"])
    expected = {entrant: (len(points), sum(points) + byes[entrant]) for entrant, points in results.items()}
    standings = {line["player"]["name"]: (line["games"], line["points"]) for line in view["standings"]}
    if standings != expected:  # the points are quarters, so floats are exact
        yield f"the standings of {name} are {standings}, but its games give {expected}"


def packing(rig: Rig) -> Iterator[str]:
    """Check that no game is half packed, and that none was passed over. A last compaction must have run."""
    for rows in ("games_event", "games_receipt"):
        if rig.has_a_row(f"{rows} JOIN games_packedlog USING (game_id)"):
            yield f"a packed game still has rows in {rows}"
    # A game that ended while the clock was ahead is not due yet.
    unpacked = "status = 'finished' AND id NOT IN (SELECT game_id FROM games_packedlog)"
    if rig.has_a_row(f"games_game WHERE {unpacked} AND (packable_since IS NULL OR packable_since < now())"):
        yield "a finished game was not packed"


def answered_in(outage: Outage, exchanges: list[Exchange]) -> list[Exchange]:
    """Return the requests that were answered during the fault. `exchanges` must be in the order of their answers."""
    first, last = (bisect(exchanges, moment, key=attrgetter("ended")) for moment in (outage.began, outage.ended))
    return exchanges[first:last]


def during(outage: Outage, exchanges: list[Exchange]) -> list[Exchange]:
    """Return the requests that were both sent and answered during the fault."""
    return [each for each in answered_in(outage, exchanges) if outage.began <= each.began]


def answers(outages: list[Outage], exchanges: list[Exchange]) -> Iterator[str]:
    for each in exchanges:
        if each.status >= 500 and (each.status, each.says_when_to_retry) != (503, True):
            yield f"a request got {each.status}"
        if each.status == 503 and each.ended - each.began > QUICK_SECONDS:
            yield f"a 503 took {each.ended - each.began:.1f} s"
    for outage in outages:
        inside = during(outage, exchanges)
        statuses = {each.status for each in inside}
        if outage.fault.moves == "are refused" and statuses != {503}:
            yield f"while {outage.fault.name}, requests got {statuses or 'no answer'}"
        if outage.fault.moves == "go on" and (503 in statuses or not any(made(each) for each in inside)):
            yield f"while {outage.fault.name}, moves did not go on: requests got {statuses or 'no answer'}"


def made(exchange: Exchange) -> bool:
    return exchange.is_move and exchange.status == 200


def service(rig: Rig) -> Iterator[str]:
    if (verified := bohnanza("verify", env=rig.env)).returncode:
        yield f"verify failed: {verified.stdout}{verified.stderr}"
    for process in rig.processes:
        if process.process.poll() is not None:
            yield f"{process.command[3]} stopped by itself: {process.log[-2000:]}"
        for line in process.log.splitlines():
            if not line.startswith("Bohnanza is at") and not _is_json(line):
                yield f"{process.command[3]} logged a line that is not JSON: {line}"


def _is_json(line: str) -> Any:
    try:
        return json.loads(line)
    except ValueError:
        return False

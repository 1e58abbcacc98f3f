"""`python -m tests.promises.reopen RELEASE` upgrades a frozen club, checks that it is whole, and plays on.

It restores the release's backup if `DATABASE_URL` is set, and otherwise migrates the SQLite file in the data folder.
It is a program because Django takes its database at the start. Its clock starts when the backup was taken, so that no
deadline has passed and no ticket has expired, whatever today's date is.
"""

# ruff: noqa: E402
import sys
from datetime import timedelta
from pathlib import Path

import django
import time_machine
from django.conf import settings
from django.core.management import call_command

from tests.harness import contract

contract.document()  # before the setup it is read from its file, which is faster than generating it
django.setup()

from accounts.models.outbox import Letter, Notice
from bohnanza.backups import archive
from games.bots.strengths import HOUSE_RATINGS
from games.services.ladder.matchmaking import sweep_queue
from games.services.ladder.ratings import rate_next
from tests.harness.client import PASSWORD, Client, InProcess
from tests.harness.outbox import deliver_all
from tests.harness.tables import plain_move
from tests.harness.tournaments import resign, work
from tests.promises import losses
from tests.promises.answers import UNDER_WAY, lost_answers
from tests.promises.freeze import read

api = Client(InProcess())

# An upgrade rates the games again if the house bots' ratings have changed. With the old ones, nothing may differ.
EARLIER_HOUSE_RATINGS = {
    "1.1.0": {
        "trading": {"random": 500, "steady": 1600, "shrewd": 2120, "sage": 2020},
        "duel": {"random": 500, "steady": 1600, "shrewd": 2040, "sage": 2400},
    }
}


def send_the_outbox():
    assert Notice.objects.exists()
    letters = Letter.objects.count()
    deliver_all()
    assert (Notice.objects.count(), Letter.objects.count()) == (0, 0)
    assert len(list(settings.DATA_DIR.rglob("*.eml"))) > letters


def retry(token, request, status):
    answer = Client(api.transport, token).post(**request)
    assert (answer.status, answer.headers.get("Idempotent-Replayed")) == (status, "true"), (request, answer)


def finish_the_turn(game, members):
    views = {member: view for member in members if (view := member.look(game)).status == 200}
    by_seat = {view["you"]["seat"]: member for member, view in views.items()}
    table = views[members[0]]["table"]
    turn = table["turn"]
    while table["turn"] == turn:
        mover = by_seat[table["waiting_on"][0]]
        table = mover.post(f"/games/{game}/actions", plain_move(mover.look(game)))["game"]["table"]


def finish_the_tournament(path, members):
    while games := [game for game in members[0].get(path)["games"] if game["status"] == "playing"]:
        resign(games[0], members)
        work()
    assert members[0].get(path)["status"] == "finished"


def fill_the_table(member, ticket):
    for _ in range(ticket["seats"] - 1):
        assert api.sign_up().post("/queue", {name: ticket[name] for name in ("seats", "pace", "deputies")})["id"]
    sweep_queue()
    assert member.get(f"/queue/{ticket['id']}")["status"] == "matched"


def play_on(club, clock):
    members = [Client(api.transport, token) for token in club["answers"]]
    ada, games = members[0], club["games"]
    for member in members:
        member.id = member.get("/me")["id"]
        assert not (lost := lost_answers(member, club)), lost
    for token, told in club.get("more_answers", {}).items():
        told_now = {path: Client(api.transport, token).get(path).json for path in told}
        assert not (lost := list(losses.from_data(told, told_now))), lost
    assert api.post("/tokens", {"username": "ada", "password": PASSWORD}).status == 201

    offer = {"path": f"/games/{games['playing']}/actions", "body": {"type": "offer", "want": ["blue"]}}
    retry(ada.token, offer | {"key": "an offer"}, 200)
    for each in club.get("retries", []):
        retry(**each)

    clock.shift(timedelta(hours=1))  # the notices are due, and the tickets take any rating
    send_the_outbox()
    if "undone" in games:
        assert ada.act(games["undone"], "undo").status == 200
    for name in games.keys() & UNDER_WAY:
        finish_the_turn(games[name], members)
    assert ada.post(f"/games/{games['open']}/decline").status < 300
    for member in members:
        for ticket in member.get("/queue")["tickets"]:
            fill_the_table(member, ticket)
    if tournaments := club.get("tournaments"):
        finish_the_tournament(tournaments["playing"], members)
        assert members[1].post(f"{tournaments['open']}/join", {}).status == 200  # invited, so it needs no code


if __name__ == "__main__":
    release = Path(sys.argv[1])
    with (release / "backup.jsonl.gz").open("rb") as backup:
        frozen_at = archive.checked(backup).taken_at
    with time_machine.travel(frozen_at) as clock:
        call_command(*(["restore", backup.name] if settings.DATABASE_URL else ["migrate"]))
        HOUSE_RATINGS.update(EARLIER_HOUSE_RATINGS.get(release.name, {}))
        while rate_next():
            pass
        play_on(read(release / "club.json.gz"), clock)
        call_command("verify")

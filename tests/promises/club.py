"""The club that a release is frozen with: the harness's, and something of every later kind of stored data."""

import json
from uuid import UUID

from django.core.management import call_command
from django.test import Client as Session
from django.test import override_settings

from accounts.models.account import Account
from accounts.models.passkey import Passkey
from bohnanza.wsgi import application
from games.services.ladder.ratings import rate_next
from games.services.ladder.records import count_next
from games.services.play.reviews import make_review
from tests.accounts.oauth.conftest import code_for
from tests.harness.client import Client
from tests.harness.club import a_club
from tests.harness.oauth import App
from tests.harness.tables import flip, plain_move, play_out, seat
from tests.harness.tournaments import resign, under_way, work
from tests.harness.web_push import Browser


def a_full_club(api):
    """Return its members, and the ids of its games and tournaments with the requests that may be retried."""
    members, games = a_club(api)
    ada, bo, cy = members
    retries = []

    def post_with_key(member, path, body):
        request = {"path": path, "body": body, "key": f"key {len(retries)}"}
        answer = member.post(**request)
        assert answer.status < 300, answer
        retries.append({"token": member.token, "request": request, "status": answer.status})
        return answer

    post_with_key(ada, "/queue", {"seats": 2})
    games["finished duel"] = duel = bo.post("/queue", {"seats": 2})["game"]
    first = next(member for member in (ada, bo) if member.look(duel)["you"]["seat"] == 0)
    post_with_key(first, f"/games/{duel}/actions", plain_move(first.look(duel)))
    play_out(duel, [ada, bo])
    games["rated"] = cy.post("/queue", {"seats": 3, "house_bots_after": 0})["game"]
    play_out(games["rated"], [cy])
    rate_next()
    count_next()

    league = under_way(ada, members, format="league", rounds=1, deputies=True, run_outs=1)
    play_out(ada.get(league)["games"][0]["id"], members)
    work()
    call_command("compact", days=0, verbosity=0)  # the games that end from here on stay unpacked

    swiss = under_way(bo, members, name="콩 대회", seats=2, rounds=3)
    resign(bo.get(swiss)["games"][0], members)
    work()
    season = post_with_key(ada, f"{league}/next", {})["id"]
    tournaments = {"finished": league, "playing": swiss, "open": f"/tournaments/{season}"}

    games["duel"] = seat([ada, bo])
    flip(games["duel"], ada)
    games["deputies"] = seat(members, deputies=True, holidays="wait", seed="deputies")
    brief = {"seek": ["red"], "avoid": ["blue"], "keep": ["soy"], "stance": "generous"}
    assert bo.patch(f"/games/{games['deputies']}/orders", {"deputy": brief}).status == 200
    flip(games["deputies"], ada)
    assert bo.get(f"/games/{games['deputies']}/orders/reasons")["results"]
    games["invitations"] = lobby = post_with_key(bo, "/games", {"seats": 4, "deputies": True})["id"]
    assert bo.patch(f"/games/{lobby}/orders", {"deputy": brief}).status == 200
    for whom in ("ada", "eve@beans.example"):
        post_with_key(bo, f"/games/{lobby}/invitations", {"to": whom})
    post_with_key(bo, "/queue", {"seats": 3, "deputies": True})

    games["undone"] = _a_game_with_an_undo(members)
    review = f"/games/{games['finished']}/review"
    assert ada.get(review)["status"] == "pending"
    make_review(UUID(games["finished"]))
    packed_reasons = f"/games/{ada.get(league)['games'][0]['id']}/orders/reasons"
    assert ada.get(packed_reasons)["results"]
    reads = {ada.token: [review, packed_reasons], **_an_account_with_an_app(api)}
    more = {token: {path: Client(api.transport, token).get(path).json for path in reads[token]} for token in reads}
    return members, {"games": games, "tournaments": tournaments, "retries": retries, "more_answers": more}


def _a_game_with_an_undo(members):
    """It also has a move that can still be undone, hours, weekends, a mention and a player who muted it."""
    ada, bo, cy = members
    game = seat(members, deputies=True, weekends="wait", seed="undone")
    plant = plain_move(ada.look(game))
    for answer in (
        *(ada.post(f"/games/{game}/actions", move) for move in (plant, {"type": "undo"}, plant)),
        bo.patch(f"/games/{game}/orders", {"deputy": {"never_with": [2]}}),
        bo.patch("/me", {"notices": {"quiet_from": 1, "quiet_until": 6, "chat_in_mail": True}}),
        bo.post(f"/games/{game}/chat", {"text": "@ada 안녕"}),
        cy.put(f"/games/{game}/mute"),
    ):
        assert answer.status < 300, answer
    return game


@override_settings(SECURE_SSL_REDIRECT=False, PRIVATE_WEBHOOKS=True)
def _an_account_with_an_app(api):
    """Return its own token and an app's, with the paths that each reads. It is in no game, so nothing is pushed."""
    application.load_middleware()  # so that its pages do not redirect to HTTPS
    fay, app = api.sign_up("fay"), App()
    assert fay.patch("/me", {"username": "Fay II"}).status == 200
    Passkey.objects.create(account_id=fay.id, credential_id="AAAA", public_key="AAAA", sign_count=0)
    visit = {"subscription": Browser("http://127.0.0.1:9/fay").subscription, "is_new": True}
    del visit["subscription"]["expirationTime"]
    (browser := Session()).force_login(Account.objects.get(id=fay.id))
    assert browser.post("/push", {"visit": json.dumps(visit)}).json()["push"] == "on"
    apps_token = app.trade(code_for(app, fay))["access_token"]
    return {apps_token: ["/me/identity"], fay.token: ["/me", "/me/devices", "/tokens"]}

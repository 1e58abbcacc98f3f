"""Whoever may not see a private game learns nothing of it, by any route, page or notice."""

import re
from uuid import uuid4

import pytest

from accounts.models.outbox import Channel, Notice
from games.api import urls as api_urls
from games.models.game import Game
from games.notices.webhook_bodies import body_of
from games.web import urls as web_urls
from tests.games.store.test_damage import DAMAGE, damage
from tests.games.web.visitor import Visitor
from tests.harness.lobbies import a_lobby, people
from tests.harness.tables import a_table

BODIES = {
    "actions": {"type": "flip"},
    "chat": {"text": "Hi"},
    "invitations": {"to": "x"},
    "remove": {"player": str(uuid4())},
}


def routes(urls, game):
    """Yield the path and the view of each route about one game."""
    for route in urls.urlpatterns:
        if str(route.pattern).startswith("games/<"):
            yield re.sub(r"<\w+:\w+>", str(uuid4()), re.sub(r"<\w+:id>", game, f"/{route.pattern}")), route.callback


def answers(account, game):
    """All that the API and the pages say to an account about a game."""
    said, visitor = [], Visitor(account)
    for path, view in routes(api_urls, game):
        for method in (name for name in ("get", "post", "put", "patch", "delete") if hasattr(view.cls, name)):
            body = None if method in ("get", "delete") else BODIES.get(path.rpartition("/")[2], {})
            said.append((method, view.cls.__name__, account.request(method.upper(), path, body).json))
    token = visitor.get("/new").forms.popitem()[1][1]
    for path, _ in routes(web_urls, game):
        pages = visitor.get(path), visitor.post(path, token | {"move": '{"type": "flip"}', "text": "Hi", "to": "x"})
        said += [(path.replace(game, ""), page.status, page.text) for page in pages]
    return said


@pytest.mark.parametrize("part", [None, *DAMAGE])
def test_to_a_stranger_it_is_as_a_game_that_does_not_exist(api, part):
    (game, (ada, *_)), stranger = a_table(api), api.sign_up()
    if part:
        damage(game, part)
        assert ada.act(game, "flip").refusal == (409, "game_damaged")
    assert answers(stranger, game) == answers(stranger, str(uuid4()))


def remove(ada, bo, game):
    ada.post(f"{game}/remove", {"player": bo.id})


def leave(ada, bo, game):
    bo.post(f"{game}/leave", key="way out")


def decline(ada, bo, game):
    bo.post(f"{game}/decline")


def let_lapse(ada, bo, game):
    pass


@pytest.mark.parametrize(
    ("joins", "way_out"), [(True, remove), (True, leave), (False, remove), (False, decline), (False, let_lapse)]
)
def test_someone_who_lost_sight_of_it_learns_nothing_that_came_later(api, joins, way_out):
    ada, bo, latecomer = people(api, "ada", "bo", "latecomer")
    game, cursor = a_lobby(ada), bo.get("/me/changes")["cursor"]
    ada.post(f"{game}/invitations", {"to": bo.name})
    if joins:
        bo.post(f"{game}/join", key="join")
    way_out(ada, bo, game)
    ada.patch(game, {"name": "Later name"})
    latecomer.post(f"{game}/join", {"invite_code": ada.get(game)["invite_code"]})
    assert ada.post(f"{game}/start", {})["status"] == "playing"

    feed = bo.get("/me/changes", after=cursor)
    assert [(f"/games/{each['id']}", each["your_seat"]) for each in feed["games"]] == [(game, None)]
    told = [feed.body, bo.get(game).body, bo.get("/games").body, bo.get("/me/export").body]
    told += [bo.post(f"{game}/join", key="join").body, bo.post(f"{game}/leave", key="way out").body]
    for format in ("standard", "slack"):
        notice = Notice(id=1, kind="removed", game_id=Game.objects.get().id, created_at=Game.objects.get().created_at)
        notice.channel = Channel(account_id=bo.id, format=format)
        told.append(body_of(notice.channel, notice))
    told.append(Visitor(bo).get(game).html.encode())
    assert [body for body in told if re.search(rb'Later name|latecomer|steady|"playing"', body)] == []

"""Joining and leaving, and what the creator may do before the deal."""

from uuid import uuid4

import pytest

from tests.harness.lobbies import a_lobby, in_feed, names, notices, people


@pytest.fixture
def ada(api):
    return people(api, "ada")[0]


@pytest.fixture
def bo(api):
    return people(api, "bo")[0]


def code(player, game):
    return {"invite_code": player.get(game)["invite_code"]}


def test_a_private_game_of_others_is_like_no_game_at_all(api, ada, bo):
    game, nothing = a_lobby(ada), bo.get(f"/games/{uuid4()}").json
    assert api.get(game).json == nothing
    for route in ("", "/events", "/export", "/chat", "/invitations"):
        assert bo.get(game + route).json == nothing
    for route in ("join", "leave", "decline", "start", "rematch", "chat/read"):
        assert bo.post(f"{game}/{route}").json == nothing
    assert bo.post(f"{game}/join", {"invite_code": "틀린 code"}).json == nothing
    assert bo.get("/games")["results"] == []


def test_the_code_shows_the_table_and_admits_however_it_is_typed(api, ada, bo):
    game = a_lobby(ada)
    typed = ada.get(game)["invite_code"].upper()
    assert names(api.get(f"/invites/{typed}")) == ["ada"]
    assert api.get("/invites/wrong").refusal == (404, "not_found")
    assert names(bo.post(f"{game}/join", {"invite_code": f" {typed} "})) == ["ada", "bo"]
    assert bo.post(f"{game}/join").refusal == (409, "already_joined")


def test_anyone_joins_a_public_game_but_only_players_see_its_code(api, ada, bo):
    game = a_lobby(ada, visibility="public")
    assert (bo.get(game)["invite_code"], bo.get(game)["invite_url"]) == (None, None)
    assert bo.post(f"{game}/leave").refusal == (403, "not_a_player")
    assert api.sign_up(bot=True).post(f"{game}/join").refusal == (403, "bots_not_allowed")
    assert bo.post(f"{game}/join")["invite_code"] == ada.get(game)["invite_code"]


def test_the_last_seat_deals_and_closes_the_door(api, ada, bo):
    game = a_lobby(ada, seats=3, house_bots=["steady"], seating="joined")
    dealt = bo.post(f"{game}/join", code(ada, game))
    assert (dealt["status"], dealt["you"]["seat"], len(dealt["you"]["hand"])) == ("playing", 2, 5)
    assert api.sign_up().post(f"{game}/join", code(ada, game)).refusal == (409, "not_open")
    assert bo.post(f"{game}/leave").refusal == (409, "not_open")


def test_a_leaver_is_out_of_the_game_and_may_come_back(ada, bo):
    game = a_lobby(ada, bo)
    assert names(bo.post(f"{game}/leave")) == ["ada"]
    assert (bo.get(game).status, in_feed(bo)) == (404, {})
    assert names(bo.post(f"{game}/join", code(ada, game))) == ["ada", "bo"]
    assert game in in_feed(bo)


def test_the_creators_leaving_cancels_the_game_and_shows_its_secret(ada, bo):
    game = a_lobby(ada, bo)
    assert ada.post(f"{game}/leave")["status"] == "cancelled"
    assert len(bo.get(game)["fairness"]["secret"]) == 64


def test_a_leavers_old_keys_do_not_show_the_private_game_being_played(ada, bo):
    game = a_lobby(ada)
    joining = code(ada, game)
    bo.post(f"{game}/join", joining, key="in")
    bo.post(f"{game}/leave", key="out")
    ada.post(f"{game}/start")
    for again in (bo.post(f"{game}/join", joining, key="in"), bo.post(f"{game}/leave", key="out")):
        assert (again.headers["Idempotent-Replayed"], again["table"], again["invite_code"]) == ("true", None, None)


def test_the_creator_fills_the_seats_and_starts(api, ada, bo):
    game, cy = a_lobby(ada, bo), api.sign_up("cy")
    ada.post(f"{game}/invitations", {"to": "cy"})
    assert bo.post(f"{game}/start").refusal == (403, "not_the_creator")
    assert ada.post(f"{game}/start", {"house_bot": "nobody"}).blamed == "house_bot"

    started = ada.post(f"{game}/start", {"house_bot": "Random"}, key="go")

    assert (started["status"], names(started)) == ("playing", ["ada", "bo", "random", "random"])
    assert (in_feed(cy), cy.get(game).status) == ({}, 404)
    assert ada.post(f"{game}/start", {"house_bot": "Random"}, key="go").json == started.json
    assert ada.post(f"{game}/start").refusal == (409, "not_open")


@pytest.mark.parametrize("visibility", ["private", "public"])
def test_someone_removed_stays_out_until_the_creator_invites_them(api, ada, bo, visibility):
    cy = api.sign_up("cy")
    game = a_lobby(ada, bo, cy, visibility=visibility)
    assert names(ada.post(f"{game}/remove", {"player": bo.id})) == ["ada", "cy"]
    assert (notices(bo), in_feed(bo)) == (["removed"], {})
    assert bo.post(f"{game}/join", code(ada, game)).refusal == (403, "seat_unavailable")
    assert cy.post(f"{game}/invitations", {"to": "bo"}).refusal == (403, "not_the_creator")
    assert cy.post(f"{game}/invitations", {"to": "bo@example.com"}).status == 200
    assert in_feed(bo) == {}

    ada.post(f"{game}/invitations", {"to": "bo"})

    assert names(bo.post(f"{game}/join")) == ["ada", "cy", "bo"]


def test_a_new_code_shuts_out_the_old_one(api, ada, bo):
    game, disguise = a_lobby(ada, bo), api.sign_up()
    old = code(bo, game)
    new = ada.post(f"{game}/remove", {"player": bo.id, "new_code": True})["invite_code"]
    assert disguise.post(f"{game}/join", old).status == api.get(f"/invites/{old['invite_code']}").status == 404
    assert api.get(f"/invites/{new}").status == disguise.post(f"{game}/join", {"invite_code": new}).status == 200


def test_a_house_bot_is_removed_and_its_seat_filled_again(ada):
    game = a_lobby(ada, house_bots=["steady", "steady"])
    assert len(ada.post(f"{game}/remove", {"player": ada.get(game)["players"][1]["id"]})["players"]) == 2
    players = ada.post(f"{game}/start")["players"]
    assert len({player["id"] for player in players}) == len({player["seat"] for player in players}) == 4


def test_only_the_creator_removes_and_only_others_before_the_deal(ada, bo):
    game = a_lobby(ada, bo)
    assert bo.post(f"{game}/remove", {"player": ada.id}).refusal == (403, "not_the_creator")
    assert ada.post(f"{game}/remove", {"player": ada.id}).refusal == (409, "cannot_remove_creator")
    assert ada.post(f"{game}/remove", {"player": str(uuid4())}).refusal == (409, "not_in_game")
    assert ada.post(f"{game}/remove", {"player": "bo"}).blamed == "player"
    ada.post(f"{game}/start")
    assert ada.post(f"{game}/remove", {"player": bo.id}).refusal == (409, "not_open")

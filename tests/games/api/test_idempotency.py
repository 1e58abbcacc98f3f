from tests.harness.tables import a_table, plain_move, play_out, seat


def test_a_repeat_gets_the_first_events_and_the_game_as_it_is_now(api):
    game, (ada, *_) = a_table(api)
    move = plain_move(ada.look(game))
    first = ada.post(f"/games/{game}/actions", move, key="k")
    now = ada.act(game, "flip")["game"]

    repeat = ada.post(f"/games/{game}/actions/", dict(reversed(move.items())), key='"k"')

    assert "Idempotent-Replayed" not in first.headers
    assert repeat.headers["Idempotent-Replayed"] == "true"
    assert repeat.json == {"events": first["events"], "game": now}


def test_a_key_is_for_one_request(api):
    game, (ada, bo, cy) = a_table(api)
    move = plain_move(ada.look(game))
    ada.post(f"/games/{game}/actions", move, key="k")

    assert ada.act(game, "flip", key="k").refusal == (422, "key_reused")
    assert ada.post(f"/games/{seat([ada, bo, cy])}/actions", move, key="k").refusal == (422, "key_reused")
    assert ada.post("/games", {"seats": 3}, key="k").refusal == (422, "key_reused")


def test_a_key_belongs_to_its_account(api):
    ada, bo = api.sign_up(), api.sign_up()
    assert ada.post("/games", {"seats": 3}, key="k")["id"] != bo.post("/games", {"seats": 3}, key="k")["id"]


def test_a_refusal_is_not_stored(api):
    game, (ada, *_) = a_table(api)
    assert ada.act(game, "flip", key="k").refusal == (409, "must_plant_first")
    ada.post(f"/games/{game}/actions", plain_move(ada.look(game)))
    assert ada.act(game, "flip", key="k")["events"][0]["type"] == "flipped"


def test_a_game_is_created_once(api):
    ada = api.sign_up()
    first, repeat = (ada.post("/games", {"seats": 3}, key="k") for _ in range(2))
    assert (repeat.status, repeat.json) == (201, first.json)
    assert len(ada.get("/games")["results"]) == 1


def test_a_key_is_looked_up_before_every_other_check(api):
    ada, bo = api.sign_up(), api.sign_up()
    lobby = ada.post("/games", {"seats": 3})
    bo.post(f"/games/{lobby['id']}/join", {"invite_code": lobby["invite_code"]})
    assert [bo.post(f"/games/{lobby['id']}/leave", key="k").status for _ in range(2)] == [200, 200]
    assert bo.post(f"/games/{lobby['id']}/leave").refusal == (404, "not_found")

    game = seat([ada], house_bots=["steady"] * 2)
    move = plain_move(ada.look(game))
    ada.post(f"/games/{game}/actions", move, key="k")
    play_out(game, [ada])
    assert ada.post(f"/games/{game}/actions", move, key="k")["game"]["status"] == "finished"


def test_an_overlong_key_is_named(api):
    assert api.sign_up().post("/games", {"seats": 3}, key="k" * 256).blamed == "Idempotency-Key"

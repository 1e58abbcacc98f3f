import json
from uuid import uuid4

import pytest

from tests.harness.tables import a_table

BAD_GAMES = [
    (b"{", "", "invalid_json"),
    (b"\xff\xfe\xfd", "", "invalid_json"),
    (b'{"seats": ' + b"9" * 5000 + b"}", "", "invalid_json"),
    (b"[" * 30000, "", "invalid_json"),
    (b'{"clock": ' + b"[" * 50 + b"]" * 50 + b"}", "clock" + "[0]" * 12, "too_deep"),
    ([], "", "wrong_type"),
    ({}, "seats", "required"),
    ({"seats": None}, "seats", "required"),
    ({"seats": "4"}, "seats", "wrong_type"),
    ({"seats": 3.5}, "seats", "wrong_type"),
    ({"seats": 1e300}, "seats", "out_of_range"),
    ({"seats": True}, "seats", "wrong_type"),
    ({"seats": float("nan")}, "seats", "wrong_type"),
    ({"seats": 10**30}, "seats", "out_of_range"),
    ({"seats": 6, "rules": "modern"}, "seats", "out_of_range"),
    ({"seats": 4, "rules": "house"}, "rules", "unknown_value"),
    ({"seats": 4, "seets": 4}, "seets", "unknown_field"),
    ({"seats": 4, "a`\n콩": 4}, "a`\n콩", "unknown_field"),
    ({"seats": 4, "clock": {"move": 4}}, "clock.move", "unknown_field"),
    ({"seats": 4, "clock": {"move_seconds": 1}}, "clock.move_seconds", "out_of_range"),
    ({"seats": 4, "seed": "a\0b"}, "seed", "invalid_text"),
    ({"seats": 4, "seed": "\ud800"}, "seed", "invalid_text"),
    ({"seats": 4, "house_bots": [None]}, "house_bots[0]", "wrong_type"),
]
BAD_ACTIONS = [
    ({}, "type", "required"),
    ({"type": "cheat"}, "type", "unknown_value"),
    ({"type": 3}, "type", "wrong_type"),
    ({"type": "flip", "card": 1}, "card", "unknown_field"),
    ({"type": "plant", "card": 1}, "field", "required"),
    ({"type": "plant", "card": 2**64, "field": 0}, "card", "out_of_range"),
    ({"type": "offer", "give": [1, "2"]}, "give[1]", "wrong_type"),
    ({"type": "offer", "want": ["jelly"]}, "want", "unknown_bean"),
]


def faults(answer):
    assert answer.refusal == (400, "malformed")
    return [(error["field"], error["code"]) for error in answer.json["errors"]]


def test_a_bad_body_is_refused_with_its_field_named(api):
    game, (ada, *_) = a_table(api)
    before = ada.get("/games").json
    for route, cases in (("/games", BAD_GAMES), (f"/games/{game}/actions", BAD_ACTIONS)):
        assert [faults(ada.post(route, body)) for body, *_ in cases] == [[(field, code)] for _, field, code in cases]
    assert ada.get("/games").json == before


@pytest.mark.parametrize(
    "query", [{"limit": "0"}, {"limit": "x"}, {"status": "x"}, {"mine": "perhaps"}, {"colour": "red"}]
)
def test_a_bad_query_is_refused_with_its_field_named(api, query):
    assert [api.get("/games", **query).blamed] == list(query)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_nulls_and_another_case_just_work(api, encoding):
    body = {"seats": 3, "rules": " Modern ", "visibility": None, "clock": {"move_seconds": None}, "seed": "콩"}
    game = api.sign_up().post("/games/", json.dumps(body, ensure_ascii=False).encode(encoding))
    assert (game["rules"], game["visibility"], game["fairness"]["seed"]) == ("modern", "private", "콩")


def test_whole_numbers_with_a_point_and_full_width_letters_just_work(api):
    game = api.sign_up().post("/games", {"seats": 3.0, "rules": "ｍｏｄｅｒｎ", "house_bots": ["ＳＴＥＡＤＹ"]})
    assert (game["seats"], game["rules"], game["players"][1]["name"]) == (3, "modern", "steady")


def test_broken_json_is_refused_with_its_place(api):
    assert "line 2, column 1" in api.sign_up().post("/games", b'{"seats": 3\n]').json["detail"]


def test_a_put_with_no_body_clears_nothing(api):
    game, (ada, *_) = a_table(api)
    ada.put(f"/games/{game}/orders", {"pass": "always"})
    assert faults(ada.put(f"/games/{game}/orders", b"")) == [("", "required")]
    assert ada.get(f"/games/{game}/orders")["pass"] == "always"


def test_what_is_not_there_is_a_problem_too(api):
    ada = api.sign_up()
    for path in (f"/games/{uuid4()}", "/games/7", "/nothing", "/invites/%00", "/invites/콩"):
        assert ada.get(path).refusal == (404, "not_found")
    wrong = ada.delete("/games")
    assert (wrong.refusal, wrong.headers["Allow"]) == ((405, "method_not_allowed"), "GET, POST")


def test_an_id_may_be_in_capitals(api):
    game, (ada, *_) = a_table(api)
    assert ada.look(game.upper())["id"] == game


@pytest.mark.parametrize("chunked", [False, True])
def test_a_huge_body_is_refused(server, chunked):
    ada, body = server.api.sign_up(), b" " * 3_000_000
    headers = {"Authorization": f"Bearer {ada.token}"}
    answer = server.api.transport("POST", "/api/v1/games", iter([body]) if chunked else body, headers)
    assert answer.refusal == (413, "too_large")
    assert ada.post("/games", b'{"seats": 3}'.ljust(64 * 1024)).status == 201

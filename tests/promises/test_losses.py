"""The comparison itself: it must notice each kind of loss, and allow additions."""

from copy import deepcopy

import pytest

from tests.promises import losses
from tests.promises.freeze import RELEASES, read

OLD = read(RELEASES / "1.0.0" / "openapi.json.gz")


def after(change):
    new = deepcopy(OLD)
    change(new["paths"]["/api/v1/games"], new["components"]["schemas"])
    return list(losses.from_openapi(OLD, new))


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda games, _: games.pop("get"), "GET /api/v1/games is gone"),
        (lambda games, _: games["get"].update(operationId="list"), "another operationId"),
        (lambda games, _: games["get"]["security"].remove({}), "newly needs a token"),
        (lambda games, _: games["get"]["parameters"].pop(), "is gone"),
        (lambda games, _: games["get"]["parameters"][0].update(required=True), "newly required"),
        (lambda games, _: games["post"]["responses"].pop("409"), "no longer answers 409"),
        (lambda games, _: games["post"]["responses"]["409"]["x-codes"].remove("too_many_games"), "too_many_games"),
        (lambda _, shapes: shapes["Summary"]["properties"].pop("needs"), "Summary.needs is gone"),
        (lambda _, shapes: shapes["Summary"]["required"].remove("id"), "Summary.id may newly be absent"),
        (lambda _, shapes: shapes["Summary"]["properties"]["seats"].update(type="string"), "another type"),
        (lambda _, shapes: shapes["Summary"]["properties"]["seats"].update(nullable=True), "may newly be null"),
        (lambda _, shapes: shapes["Summary"]["properties"]["status"]["x-values"].remove("open"), "the value open"),
        (lambda _, shapes: shapes["NewGame"]["required"].append("rules"), "NewGame.rules is newly required"),
        (lambda _, shapes: shapes["NewGame"]["properties"]["seats"].update(maximum=5), "tighter maximum"),
    ],
)
def test_a_loss_is_noticed(change, said):
    [loss] = after(change)
    assert said in loss


def test_additions_are_no_loss():
    def add(games, shapes):
        games["put"] = games["post"]
        games["post"]["responses"]["409"]["x-codes"].append("too_late")
        shapes["Summary"]["properties"]["colour"] = shapes["NewGame"]["properties"]["colour"] = {"type": "string"}
        shapes["Summary"]["properties"]["status"]["x-values"].append("adjourned")
        shapes["NewGame"]["properties"]["seats"]["maximum"] = 9

    assert after(add) == []


def test_data_may_gain_fields_but_not_lose_or_change_them():
    old = {"seats": [{"coins": 3, "away": False}]}
    assert list(losses.from_data(old, {"seats": [{"coins": 3, "away": False, "hat": None}]})) == []
    assert sorted(losses.from_data(old, {"seats": [{"coins": 4}]})) == [
        ".seats[0].away is gone",
        ".seats[0].coins was 3, and is 4",
    ]

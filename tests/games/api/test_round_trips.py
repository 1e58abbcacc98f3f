"""The busiest routes read their token and their game with one statement."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.harness.tables import a_table, plain_move


def statements(request):
    with CaptureQueriesContext(connection) as queries:
        assert request().status == 200
    return [query["sql"] for query in queries]


def test_a_look_is_one_statement_that_reads_no_orders_and_a_move_is_two(api):
    game, (ada, *_) = a_table(api, deputies=True)
    cursor, move = ada.get("/me/changes")["cursor"], plain_move(ada.look(game))
    for path in (f"/games/{game}", f"/games/{game}/events?after=2", f"/me/changes?after={cursor}"):
        [statement] = statements(lambda: ada.get(path))  # noqa: B023
        assert "proxies" not in statement
    made = statements(lambda: ada.post(f"/games/{game}/actions", move, key="one"))
    assert len(made) == 2 or connection.vendor == "sqlite"


def test_the_token_is_judged_before_what_was_read_with_it(api):
    game, (ada, *_) = a_table(api)
    assert ada.get(f"/games/{game}/events", after="x").blamed == "after"
    assert ada.act(game, "flip", key="k" * 256).blamed == "Idempotency-Key"
    ada.token += "x"
    answers = ada.look(game), ada.get(f"/games/{game}/events", after="x"), ada.act(game, "flip", key="k" * 256)
    assert [answer.status for answer in answers] == [401] * 3

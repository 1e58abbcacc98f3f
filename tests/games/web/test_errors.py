from uuid import UUID

import pytest
from django.db import OperationalError, connection

from tests.games.web.visitor import Visitor, table


@pytest.mark.parametrize("path", ["/nothing", "/join/unknown", "/join/%00", "/link/move/x", "/link/move/콩.콩"])
def test_what_is_not_there_is_a_page(api, path):
    page = Visitor().get(path)
    assert page.status == 404
    assert "Nothing grows here" in page.text


def test_a_form_without_its_csrf_token_does_nothing(trading):
    page = table(trading.game, trading.cy).tap("Pass", csrfmiddlewaretoken="")
    assert page.status == 403
    assert "Nothing was done" in page.text
    assert not trading.cy.look(trading.game)["table"]["seats"][2]["passed"]


@pytest.mark.parametrize("failing", ["django_session", "games_tournament"])
def test_a_database_that_is_down_is_a_503(api, failing):
    def fail(execute, sql, *rest):
        if failing in sql:
            raise OperationalError("connection refused")
        return execute(sql, *rest)

    visitor = Visitor(api.sign_up())
    with connection.execute_wrapper(fail):
        page = visitor.get("/")
    assert (page.status, page.response["Retry-After"]) == (503, "1")
    assert "Back in a moment" in page.text


def test_pages_forbid_inline_code_and_are_never_cached(trading):
    response = table(trading.game, trading.ada).response
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]
    assert response["Cache-Control"] == "no-store"


def test_the_admin_may_use_inline_styles_but_no_inline_scripts(api):
    policy = Visitor().get("/admin/").response["Content-Security-Policy"]
    assert [rule for rule in policy.split("; ") if "unsafe" in rule] == ["style-src 'self' 'unsafe-inline'"]


def test_home_goes_on_without_a_damaged_game_whose_own_page_says_so(api):
    ada = api.sign_up()
    damaged, whole = (ada.post("/games", {"seats": 3, "visibility": "public"})["id"] for _ in range(2))
    with connection.cursor() as cursor:
        cursor.execute("UPDATE games_game SET lobby = %s WHERE id = %s", ["{}", UUID(damaged).hex])
    for visitor in (Visitor(ada), Visitor()):
        home = visitor.get("/")
        assert (home.status, damaged in home.html, whole in home.html) == (200, False, True)
        assert visitor.get(f"/games/{damaged}").status == 409

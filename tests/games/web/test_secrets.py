"""No page holds a card that its viewer may not see, and no GET changes a game."""

import re
from uuid import UUID

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from msgspec.structs import replace

from games.engine import events as e
from games.engine.actions import Accept, Decline, Pass
from games.engine.state import Card
from games.notices.links import decision_url
from games.store import load
from games.web.urls import urlpatterns
from tests.games.web.conftest import trading_at
from tests.games.web.visitor import Visitor


def addresses(game):
    """Of every route, for this game."""
    record = load.load(UUID(game))[0]
    routes = [f"/{each.pattern}" for each in urlpatterns if "link/" not in str(each.pattern)]
    paths = [route.replace("<uuid:id>", game).replace("<str:code>", record.lobby.invite_code) for route in routes]
    return paths + [decision_url(record, 1, action) for action in (Accept(1), Decline(1), Pass())]


def change_every_secret(monkeypatch, but_seat):
    """From now on the store has other hands, another deck, another seed and other cards behind the offers."""
    decode_state, decode_events = load.decode_state, load.decode_events

    def other(cards):
        return tuple(Card(card.id + 500, "soy" if card.bean == "red" else "red") for card in cards)

    def state(stored):
        real = decode_state(stored)
        seats = tuple(s if s.number == but_seat else replace(s, hand=other(s.hand)) for s in real.seats)
        offers = tuple(o if o.proposer == but_seat else replace(o, cards=other(o.cards)) for o in real.offers)
        return replace(real, seats=seats, offers=offers, deck=("red",) * len(real.deck), seed="other")

    def event(real):
        if isinstance(real, e.CardsDrawn | e.OfferMade) and real.seat != but_seat:
            return replace(real, cards=other(real.cards))
        return replace(real, deck=(), seed="other") if isinstance(real, e.GameStarted) else real

    monkeypatch.setattr(load, "decode_state", state)
    monkeypatch.setattr(load, "decode_events", lambda stored: [event(each) for each in decode_events(stored)])


def without_chance(page):
    return re.sub(r'(csrfmiddlewaretoken|mark)" value="\w+"|"follow"\s+data-mark="[^"]+"', "", page.html)


@pytest.mark.parametrize("seat", [0, 1, 2, None])
def test_every_page_is_the_same_whatever_the_cards_that_its_viewer_may_not_see(api, monkeypatch, seat):
    at = trading_at(api, visibility="public")
    visitor, paths = Visitor(None if seat is None else at.players[seat]), addresses(at.game)
    before = [without_chance(visitor.get(path)) for path in paths]
    assert not any(load.load(UUID(at.game))[0].lobby.secret in html for html in before)
    change_every_secret(monkeypatch, but_seat=seat)
    assert [without_chance(visitor.get(path)) for path in paths] == before


def test_that_comparison_notices_the_viewers_own_hand(trading, monkeypatch):
    visitor, path = Visitor(trading.cy), f"/games/{trading.game}"
    before = without_chance(visitor.get(path))
    change_every_secret(monkeypatch, but_seat=None)
    assert without_chance(visitor.get(path)) != before


def test_no_get_writes_anything(trading):
    trading.ada.post(f"/games/{trading.game}/chat", {"text": "unread"})
    visitors, paths = [Visitor(trading.bo), Visitor()], addresses(trading.game)
    paths.remove("/oauth/authorize")  # without an app's request it is only a 400
    visitors[0].get("/rules")  # a day's first visit renews the session
    with CaptureQueriesContext(connection) as queries:
        statuses = {visitor.get(path).status for visitor in visitors for path in paths}
    assert statuses == {200, 404, 405, 409}  # 404 and 409: the replay and the review of a game that is not over
    assert {query["sql"].split()[0] for query in queries} == {"SELECT", "WITH"}
    assert [query for query in queries if re.search(r"\b(INSERT|UPDATE|DELETE)\b", query["sql"])] == []
    assert any("games_receipt" in query["sql"] for query in queries)  # the plain SQL that loads a game is counted too

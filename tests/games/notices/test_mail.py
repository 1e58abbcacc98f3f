"""What the mail says."""

import gettext
import re
from datetime import UTC, datetime
from pathlib import Path
from uuid import UUID

import pytest
from msgspec.structs import replace

from accounts.delivery.outbox import queue_notice
from accounts.delivery.templates import render_mail
from games.engine.beans import VARIETIES
from games.engine.state import Card
from games.notices.links import signed_decision
from games.notices.mail_sections import full_section
from games.notices.mail_table import COLOURS
from games.notices.pending import GameNotice
from games.store.load import load
from tests.games.notices.conftest import finish, html, offer
from tests.harness.programs import ROOT
from tests.harness.tables import flip, seat


def test_a_mail_tells_the_story_the_offers_the_fields_and_the_deadline(people, game, post):
    ada, bob, _ = people
    bob.patch("/me", {"time_zone": "America/New_York"})
    table = flip(game, ada)["table"]
    planted, given = table["seats"][0]["fields"][0]["bean"], table["face_up"][0]["bean"]
    offer(game, ada, to=1, want=["red", "red"])
    mail = post.next()["bob"]
    assert mail.subject == f"Your move: ada offers 1 {given} for your 2 red · With ada, cy"
    for part in (mail.body, html(mail)):
        assert f"ada planted 1 {planted}." in part
        assert "You have until Wed 6 Jan, 19:01 EST." in part
        assert f"Turn 1 · {table['deck_size']} in the deck · deck 1 of 2" in part
    assert f"ada (has the turn): 0 coins [1 {planted}] [empty field] [empty field]" in mail.body


def test_each_offer_has_its_buttons_for_that_seat(people, game, post):
    flip(game, people[0])
    number = offer(game, people[0])
    mail = post.next()["cy"]
    for part in (mail.body, html(mail)):
        decisions = [signed_decision(token) for token in re.findall(r"/link/move/([\w.-]+)", part)]
        assert [(d.seat, d.type, d.offer) for d in decisions] == [(2, t, number) for t in ("accept", "decline", "pass")]
        assert f"/games/{game}" in part


def test_the_mail_is_the_same_whatever_the_reader_holds(people, game):
    flip(game, people[0])
    offer(game, people[0], want=["red"])
    record = load(UUID(game))[0]

    def holding(bean):
        seats = [replace(s, hand=tuple(Card(card.id, bean) for card in s.hand)) for s in record.state.seats]
        state = replace(record.state, seats=tuple(seats), deck=(bean,) * len(record.state.deck))
        return full_section(
            GameNotice(replace(record, state=state), UUID(people[1].id), "your_move", datetime.now(UTC)), 8
        )

    assert holding("red").offers
    assert holding("red") == holding("wax")


def test_the_story_names_no_bean_that_was_only_drawn(people, post):
    game = seat(people, seed="beans")
    mail = post.next()["ada"]
    assert people[0].look(game)["you"]["hand"]
    assert not any(re.search(rf"\d {variety.names['en']}", mail.body + html(mail)) for variety in VARIETIES.values())


def test_a_mail_tells_what_orders_did_and_why(people, game, post):
    ada, bob, _ = people
    rule = {"get": list(VARIETIES), "pay": [], "max_pay": 0}
    assert bob.put(f"/games/{game}/orders", {"trades": [rule], "pass": "always", "next_turn": [{"type": "flip"}]})[
        "game"
    ]
    given = flip(game, ada)["table"]["face_up"][0]["bean"]
    offer(game, ada, to=1)
    ada.act(game, "end_trading")
    orders = post.next()["bob"].body.partition("What was done for you")[2]
    assert f"The offer fitted one of your trade rules.\n  ada gave bob 1 {given}." in orders
    assert "One of your planned moves was not allowed" in orders


def test_an_offer_that_expired_is_read_in_the_next_mail(people, game, post):
    ada, _, cy = people
    flip(game, ada)
    cy.act(game, "offer", to=0, want=["red"], expires_in=600)
    post.next()
    assert post.after(game, minutes=10) == post.next() == {}
    offer(game, ada, to=2)
    assert "Your offer (asking for 1 red) expired." in post.next()["cy"].body


def test_the_last_mail_has_the_standings(people, game, post):
    table = finish(game, people)
    winner = table["winners"][0]
    mail = post.next()[people[winner].name]
    assert mail.subject.startswith(f"You won, with {table['seats'][winner]['coins']} coins!")
    assert f"1. {people[winner].name}: " in mail.body
    assert f"/games/{game}/review" in mail.body
    assert f"/games/{game}/review" in mail.alternatives[0].content


def test_korean_mail_has_no_english(api, post):
    names = ["가영", "나래", "다온"]
    people = [
        api.sign_up(n, email=f"p{i}@example.com", locale="ko", time_zone="Asia/Seoul") for i, n in enumerate(names)
    ]
    game = seat(people, seed="beans")
    post.after(seconds=0)
    flip(game, people[0])
    offer(game, people[0], want=["팥"])
    mail = post.next()["p1"]
    assert "마감: 1월 7일 목요일 09:00 KST" in mail.body
    assert not re.search("[a-z]", re.sub(r"http\S+", "", mail.subject + mail.body))


def test_every_sentence_has_its_korean():
    folder = Path(ROOT, "games/notices")
    korean = gettext.translation("django", folder / "locale", ["ko"])
    source = "".join(file.read_text() for kind in ("py", "html", "txt") for file in folder.rglob(f"*.{kind}"))
    sentences = set(re.findall(r'(?:\b_\(|translate |ngettext\()"([^"]+)"', source))
    assert len(sentences) > 60
    assert {sentence for sentence in sentences if korean.gettext(sentence) == sentence} == set()


def test_a_name_stays_text(people, game, post):
    record = load(UUID(game))[0]
    players = tuple(replace(player, name="<i>x</i>") for player in record.lobby.players)
    flip(game, people[0])
    record = replace(load(UUID(game))[0], lobby=replace(record.lobby, players=players))
    section = full_section(GameNotice(record, UUID(people[1].id), "your_move", datetime.now(UTC)), 8)
    page = render_mail("notices/mail.html", {"sections": [section]})
    assert "&lt;i&gt;x&lt;/i&gt; planted" in page
    assert "<i>" not in page


def test_an_invitation_is_told_while_it_stands(people, post):
    ada, bob, cy = people
    game = ada.post("/games", {"seats": 4})["id"]
    for player in (bob, cy):
        assert ada.post(f"/games/{game}/invitations", {"to": player.name}).status < 300
    cy.post(f"/games/{game}/join")
    assert {name: mail.subject for name, mail in post.next().items()} == {
        "bob": "ada invites you to a game · With ada, cy"
    }


@pytest.mark.parametrize("kind", ["unseated", "removed"])
def test_whoever_lost_a_place_is_told_but_gets_no_way_into_a_private_game(people, post, kind):
    game = people[0].post("/games", {"seats": 4})["id"]
    queue_notice(UUID(people[1].id), kind, UUID(game), 60)
    assert game not in post.next()["bob"].body


def test_a_mail_about_many_games_tells_the_most_urgent_in_full(people, post, monkeypatch):
    monkeypatch.setattr("games.notices.drafts.MAX_FULL_SECTIONS", 1)
    monkeypatch.setattr("games.notices.drafts.MAX_SECTIONS", 2)
    games = [seat(people, clock={"move_seconds": days * 86400}) for days in (3, 1, 2)]
    text = post.next()["ada"].body
    assert re.findall(r"/games/(\S+)", text) == games[1:]
    assert text.count("The fields") == text.count("And 1 more among your games.") == 1


def test_every_bean_has_a_colour():
    assert COLOURS.keys() == VARIETIES.keys()

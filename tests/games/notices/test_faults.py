"""Notices after a restore, a damaged game, or a jump of the clock."""

from datetime import timedelta

import pytest
from django.db import connection, transaction

from accounts.delivery.transactional_mail import send_letter
from accounts.models.outbox import Notice
from games.models.game import Game, StoredEvent
from games.tasks.notices import recover_from_clock_jump
from tests.games.notices.conftest import offer
from tests.games.notices.test_push import Browser
from tests.harness.outbox import Receiver
from tests.harness.tables import flip, seat


def test_new_notices_have_new_ids_when_row_ids_repeat_as_after_a_restore(people, game, post, receiver):
    people[1].post("/me/webhooks", {"url": receiver.url})
    mail_ids = set()
    for move in (flip, offer):
        move(game, people[0])
        for number, kind in enumerate(("mail", "webhook")):
            Notice.objects.filter(channel__account=people[1].id, channel__kind=kind).update(id=10**9 + number)
        mail_ids.add(post.next()["bob"].extra_headers["Message-ID"])
    assert len(mail_ids) == len({sent.headers["webhook-id"] for sent in receiver.posts}) == 2


def test_a_notice_that_was_queued_before_the_upgrade_keeps_its_id(people, post, receiver):
    hook = people[1].post("/me/webhooks", {"url": receiver.url})["id"]
    now = people[1].get("/me")["created_at"]
    Notice.objects.create(id=255, channel_id=hook, kind="ping", created_at=now, due_at=now)
    post.after()
    assert receiver.posts[0].headers["webhook-id"] == f"msg_{hook.replace('-', '')[:16]}000000ff"


@transaction.atomic
def damage_first_event(game):
    """A trigger protects the events, so it is lifted for this one write."""
    cursor, restore = connection.cursor(), "SELECT 1"
    if connection.vendor == "sqlite":
        [restore] = cursor.execute("SELECT sql FROM sqlite_master WHERE name = 'events_refuse_update'").fetchone()
        cursor.execute("DROP TRIGGER events_refuse_update")
    else:
        cursor.execute("SET LOCAL session_replication_role = replica")
    StoredEvent.objects.filter(game=game, seq=1).update(body="{")
    cursor.execute(restore)


@pytest.mark.parametrize("digest", [False, True])
@pytest.mark.parametrize("part", ["lobby", "events"])
def test_a_damaged_game_does_not_hold_up_the_notices_of_another(people, post, receiver, part, digest):
    ada, browser = people[0], Browser(receiver.url)
    ada.patch("/me", {"notices": {"digest_hour": 13 if digest else None}})
    ada.post("/me/devices", browser.subscription)
    with Receiver() as program, Receiver() as chat:
        ada.post("/me/webhooks", {"url": program.url})
        ada.post("/me/webhooks", {"url": chat.url, "format": "slack"})
        damaged, sound = seat(people), seat(people)
        if part == "lobby":
            Game.objects.filter(id=damaged).update(lobby="{")
        else:
            damage_first_event(damaged)
        assert sound in (post.after(hours=1) | post.after(minutes=10))["ada"].body  # it waits behind the push
        for _ in range(4):
            post.after(seconds=1)
    assert browser.read(receiver.posts[0])["title"].startswith("Your move")
    assert sound in {sent.json["data"]["game"]["id"] for sent in program.posts}
    assert any(sound in sent.json["text"] for sent in chat.posts)
    assert not Notice.objects.filter(game_id=damaged, channel__kind__in=["push", "webhook"]).exists()


def jump(post, days):
    post.clock.shift(timedelta(days))
    recover_from_clock_jump()


@pytest.mark.parametrize("days", [1, -1])
def test_channels_that_were_used_under_a_wrong_clock_go_on_at_once(people, post, receiver, days):
    people[0].post("/me/webhooks", {"url": receiver.url})
    jump(post, days)
    seat(people)
    assert "ada" in post.next()
    jump(post, -days)
    receiver.posts.clear()
    seat(people)
    assert "ada" in post.next()
    assert receiver.types == ["game_started", "your_move"]


@pytest.mark.parametrize("days", [1, -1])
def test_what_was_queued_or_postponed_under_a_wrong_clock_goes_out(people, post, receiver, days):
    people[0].post("/me/webhooks", {"url": receiver.url})
    receiver.answer = 500
    seat(people)
    jump(post, days)
    post.after()
    seat(people)
    send_letter("dee@example.com", subject="Hello", paragraphs=[], language="en")
    receiver.answer, receiver.posts = 204, []
    jump(post, -days)
    assert post.next().keys() == {"ada", "bob", "cy", "dee"}
    assert len(receiver.posts) == 4


def test_the_lease_of_a_worker_that_died_under_a_wrong_clock_ends(people, game, post, monkeypatch):
    def die(mail):
        raise SystemExit

    flip(game, people[0])
    send_letter("dee@example.com", subject="Hello", paragraphs=[], language="en")
    jump(post, 1)
    with monkeypatch.context() as dying:
        dying.setattr("django.core.mail.EmailMessage.send", die)
        for _ in ("the letter", "the notices"):
            with pytest.raises(SystemExit):
                post.after()
    jump(post, -1)
    assert post.next().keys() == {"bob", "cy", "dee"}


def test_a_digest_that_went_out_under_a_wrong_clock_does_not_cancel_the_next(people, post):
    people[0].patch("/me", {"notices": {"digest_hour": 13}})
    seat(people, clock={"move_seconds": 30 * 86400})
    jump(post, 1)
    assert "ada" in post.after(minutes=90)
    jump(post, -1)
    assert "ada" not in post.next()
    assert "ada" in post.after(hours=24)


def test_a_long_pause_under_a_sound_clock_is_kept(people, post, receiver):
    people[0].post("/me/webhooks", {"url": receiver.url})
    receiver.answer = (503, {"Retry-After": 86400}, b"")
    seat(people)
    post.after()
    recover_from_clock_jump()
    post.after(hours=23)
    assert len(receiver.posts) == 1


def test_a_jump_ahead_does_not_use_up_a_webhooks_three_days(people, post, receiver):
    people[0].post("/me/webhooks", {"url": receiver.url})
    receiver.answer = 500
    seat(people)
    post.after()
    post.after(days=4)
    receiver.answer, receiver.posts = 204, []
    jump(post, -4)
    post.after()
    assert sorted(receiver.types) == ["game_started", "your_move"]

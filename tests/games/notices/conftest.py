from datetime import UTC, datetime, timedelta
from uuid import UUID

import pytest
import time_machine

from accounts.models.outbox import Letter
from games.services.play.clocks import run_clock
from tests.harness.outbox import Receiver, deliver_all
from tests.harness.tables import seat

NOON = datetime(2027, 1, 5, 12, tzinfo=UTC)  # a Tuesday


class Post:
    """A stopped clock, and the mail that goes out as it is put forward."""

    def __init__(self, clock, sent):
        self.clock, self.sent = clock, sent

    def after(self, game=None, **time):
        """The mail that goes out then, by its reader's name."""
        self.clock.shift(timedelta(milliseconds=1, **time))  # each write to a game is later than the one before
        if game:
            run_clock(UUID(game))
        self.sent.clear()
        deliver_all()
        mails = {mail.to[0].partition("@")[0]: mail for mail in self.sent}
        assert len(mails) == len(self.sent)
        return mails

    def next(self):
        return self.after(seconds=61)


@pytest.fixture
def post(api, settings, mailoutbox):
    settings.VERIFY_EMAIL, settings.PRIVATE_WEBHOOKS = False, True
    with time_machine.travel(NOON, tick=False) as clock:
        yield Post(clock, mailoutbox)


@pytest.fixture
def people(api, post):
    players = [api.sign_up(name, email=f"{name}@example.com") for name in ("ada", "bob", "cy")]
    Letter.objects.all().delete()
    return players


@pytest.fixture
def game(people, post):
    """Ada is to plant, and the news of the deal has gone out."""
    game = seat(people, seed="beans")
    post.next()
    return game


@pytest.fixture
def by_smtp(post, settings, smtp):
    settings.EMAIL_BACKEND = "accounts.delivery.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", smtp.port
    return smtp


@pytest.fixture
def receiver():
    with Receiver() as service:
        yield service


def html(mail):
    return mail.alternatives[0].content


def offer(game, player, **terms):
    """Offer the first face-up card. Returns the offer's id."""
    card = player.look(game)["table"]["face_up"][0]["id"]
    return player.act(game, "offer", give=[card], **terms)["events"][0]["offer"]


def finish(game, people):
    """Leave the rest of the game to standing orders. Returns its table."""
    orders = {"open_turn": "always", "plant": "always", "pass": "always", "end_trading": "when_passed"}
    for player in people:
        player.put(f"/games/{game}/orders", orders)
    while run_clock(UUID(game)).record.status == "playing":
        pass
    return people[0].look(game)["table"]

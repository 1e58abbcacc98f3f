"""Mail goes out in batches. Whatever befalls one mail, the others of its batch arrive once."""

import asyncio

import pytest

from accounts.delivery import dispatcher
from accounts.delivery.dispatcher import due_channels, threads_wanted
from accounts.models.account import Account
from accounts.models.outbox import Channel, Letter, Notice
from games.notices import drafts
from tests.games.notices.conftest import offer
from tests.harness.tables import flip, seat

NAMES = [f"reader{number:02}" for number in range(12)]


@pytest.fixture
def crowd(api, post, by_smtp):
    """Twelve people are to be told of a deal, in one batch."""
    people = [api.sign_up(name, email=f"{name}@example.com") for name in NAMES]
    Letter.objects.all().delete()
    for first in range(0, 12, 4):
        seat(people[first : first + 4])
    return by_smtp


def readers(smtp):
    return [mail["To"].partition("@")[0] for mail in smtp.mails]


def test_a_mail_that_cannot_be_written_or_is_refused_fails_alone(crowd, post):
    async def refuse(server, session, envelope, address, options):
        if address.startswith("reader02"):
            return "450 Come back later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    crowd.handle_RCPT = refuse
    Account.objects.filter(username="reader01").update(time_zone="Nowhere/Land")
    post.next()
    assert sorted(readers(crowd)) == ["reader00", *NAMES[3:]]
    assert {each.account.username for each in Channel.objects.filter(failures=1, sent_at=None)} == set(NAMES[1:3])
    del crowd.handle_RCPT
    Account.objects.update(time_zone="UTC")
    post.next()
    assert sorted(readers(crowd)) == NAMES
    assert not Channel.objects.exclude(failures=0).exists()


def test_what_a_slow_relay_has_no_time_for_is_put_back(crowd, post, monkeypatch):
    async def dawdle(server, session, envelope, address, options):
        await asyncio.sleep(0.11)
        envelope.rcpt_tos.append(address)
        return "250 OK"

    crowd.handle_RCPT = dawdle
    monkeypatch.setattr("games.notices.sending._SENDING_SECONDS", 0.1)
    post.next()
    post.after()
    assert sorted(readers(crowd)) == NAMES
    assert not Notice.objects.exists()


def test_while_the_relay_is_down_only_one_mail_is_written_for_each_attempt(crowd, post, monkeypatch):
    crowd.stop()
    post.next()
    assert due_channels().count() == 11
    written, write_mail = [], drafts.write_mail
    monkeypatch.setattr(drafts, "write_mail", lambda *given, **named: written.append(1) or write_mail(*given, **named))
    post.after()
    assert len(written) == 1
    crowd.start()
    post.next()
    assert sorted(readers(crowd)) == NAMES


def test_a_worker_that_dies_in_a_batch_repeats_none_of_its_sent_mails(crowd, post, monkeypatch):
    def send_two(*given, send=drafts.send_mail, **named):
        if len(crowd.mails) == 2:
            raise SystemExit
        send(*given, **named)

    with monkeypatch.context() as dying, pytest.raises(SystemExit):  # noqa: PT012
        dying.setattr(drafts, "send_mail", send_two)
        post.next()
    post.after(seconds=46)
    assert sorted(readers(crowd)) == NAMES


def test_a_notice_that_a_later_one_puts_off_leaves_the_worker_idle(people, game, post):
    flip(game, people[0])
    post.after(seconds=50)
    offer(game, people[0], to=1)
    assert "bob" not in post.after(seconds=11)
    assert not due_channels().exists()
    assert "bob" in post.after(seconds=50)


def test_a_further_thread_is_started_only_for_a_further_batch(crowd, post, monkeypatch):
    post.clock.shift(61)
    assert threads_wanted() == {"mail": 1}
    monkeypatch.setitem(dispatcher._BATCH, "mail", 5)
    assert threads_wanted() == {"mail": 3}
    Channel.objects.filter(account__username__in=NAMES[:2]).update(failures=1)  # each of these goes alone
    assert threads_wanted() == {"mail": 4}

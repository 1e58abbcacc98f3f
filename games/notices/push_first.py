"""Holding a mail back for a short while after its push, and dropping it if the push is answered."""

from collections.abc import Mapping
from datetime import datetime, timedelta
from uuid import UUID
from zoneinfo import ZoneInfo

from django.db.models import Max, Q
from msgspec.structs import replace

from accounts.delivery.preferences import preferences
from accounts.delivery.quiet_hours import Merged, is_digest
from accounts.models.account import Account
from accounts.models.outbox import Channel, Notice, unexpired
from bohnanza_lib.sql import all_rows, as_list, in_list
from games.engine.state import Clock
from games.models.tournaments import Tournament
from games.store.records import Record

_LONGEST_WAIT = timedelta(minutes=10)
_SHARE_OF_THE_CLOCK = 1 / 20  # so that a player who reads only the mail loses little of their time
_TIME_TO_SEND = timedelta(minutes=1)
_POSTPONE = f"UPDATE accounts_notice SET push_wait_ends = %s, due_at = %s WHERE {in_list('id', 'bigint')}"


def mail_behind_push(channels: list[Channel]) -> set[Channel]:
    """Return those of the channels that are mail, and whose owner has a working device. A digest never waits."""
    mail = {channel.account_id: channel for channel in channels if channel.kind == "mail"}
    if not mail:
        return set()
    devices = Channel.objects.filter(unexpired(), account__in=mail, kind="push", enabled=True, failures=0)
    owners = devices.values_list("account", flat=True)
    return {mail[owner] for owner in owners if not is_digest(mail[owner])}


def wait_for_push(mail: Channel, notices: list[Merged], games: Mapping[UUID, Record], now: datetime) -> list[Merged]:
    """Postpone each notice that has just come due, and return them all with their new times.

    A notice waits only once, so that further news of its game cannot keep putting it off.
    """
    postponed = []
    for notice in notices:
        earlier = [notice.push_wait_ends] if notice.push_wait_ends else []
        if earlier or notice.due_at <= now:
            ends = min([_end_of_wait(mail.account, _clock(notice, games), now), *earlier])
            notice = replace(notice, due_at=max(notice.due_at, ends))
            if notice.due_at > now:
                all_rows(_POSTPONE, [ends, notice.due_at, as_list(notice.ids)])
        postponed.append(notice)
    return postponed


def drop_answered_mail(account: Account, subject: UUID | None) -> None:
    """Delete the waiting mail that has been pushed, about one game or tournament or else about all."""
    pushed_at = account.channels.filter(kind="push").aggregate(at=Max("sent_at"))["at"]
    if pushed_at and preferences(account).digest_hour is None:
        pushed = Notice.objects.filter(channel__account=account, channel__kind="mail", created_at__lte=pushed_at)
        pushed.filter(Q(game_id=subject) | Q(tournament_id=subject) if subject else Q()).delete()


def _end_of_wait(account: Account, clock: Clock, now: datetime) -> datetime:
    """Return when a wait that begins now would end. There is none if quiet hours would then hold the mail back."""
    shortest = timedelta(seconds=min(clock.move_seconds, clock.trade_seconds, clock.offer_seconds))
    ends = now + min(shortest * _SHARE_OF_THE_CLOCK, _LONGEST_WAIT)
    sent_by = ends + _TIME_TO_SEND
    return ends if preferences(account).end_of_quiet(sent_by, ZoneInfo(account.time_zone)) == sent_by else now


def _clock(notice: Merged, games: Mapping[UUID, Record]) -> Clock:
    if notice.game_id and notice.game_id in games:
        return games[notice.game_id].lobby.clock
    tournament = Tournament.objects.filter(id=notice.tournament_id).first() if notice.tournament_id else None
    return Clock(**tournament.game_settings["clock"]) if tournament else Clock()

"""Writing one mail or one push about all that a person is to be told."""

from collections.abc import Callable
from functools import partial
from uuid import UUID

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from msgspec import Struct
from msgspec.structs import replace

from accounts.delivery.devices import send_push
from accounts.delivery.mail import send_mail, write_mail
from accounts.delivery.outbox import queue_on_channel
from accounts.delivery.preferences import preferences
from accounts.delivery.push import Push
from accounts.delivery.quiet_hours import is_digest
from accounts.delivery.unsubscribe import unsubscribe_url
from accounts.models.outbox import Channel
from games.notices.advice import explanation
from games.notices.announcements import Announcement
from games.notices.headlines import combined_headline, deadline, headline, title, wrote_to_you
from games.notices.links import table_url
from games.notices.mail_sections import announced_section, brief_section, full_section
from games.notices.mail_text import mail_text
from games.notices.pending import GameNotice, by_urgency
from games.notices.recent import MAX_TURNS
from games.notices.talk import unread_talk
from games.selectors.feed import feed_status
from games.selectors.lists import under_way
from games.store.load import load_all

# A mail describes a limited number of games, because Gmail cuts it off at about 100 kB.
MAX_FULL_SECTIONS = 4
MAX_SECTIONS = 25

Send = Callable[[], None]


class Message(Struct, frozen=True):
    """All that one mail or push tells of."""

    games: list[GameNotice]  # the most urgent first
    tournaments: list[Announcement]

    def __len__(self) -> int:
        return len(self.games) + len(self.tournaments)

    @property
    def headline(self) -> str:
        """Return one line for a message about several things."""
        if self.tournaments and not any(item.waits for item in self.games):
            return f"{self.tournaments[0].headline} · {self.tournaments[0].title}"
        return combined_headline(self.games)


def draft_mail(channel: Channel, message: Message, id: str) -> Send:
    """Write the mail in the active language, and return the function that sends it."""
    account, digest = channel.account, is_digest(channel)
    if digest:
        message = replace(message, games=_with_all_other_games(account.id, message.games))
    items, is_single = message.games, len(message) == 1
    turns, shows_chat = MAX_TURNS if is_single else 4, preferences(account).chat_in_mail
    sections = [full_section(item, turns, shows_chat) for item in items[:MAX_FULL_SECTIONS]]
    sections += [announced_section(news) for news in message.tournaments]
    subject = f"{sections[0].headline} · {sections[0].title}" if is_single else message.headline
    heading = "" if is_single else subject
    if digest:
        subject = _("Today's beans: %(subject)s") % {"subject": subject}
    briefs = [brief_section(item) for item in items[MAX_FULL_SECTIONS:MAX_SECTIONS]]
    more, unsubscribe = max(len(items) - MAX_SECTIONS, 0), unsubscribe_url(account)
    text = mail_text(sections, briefs, more, account.username, unsubscribe)
    context = {"name": account.username, "heading": heading, "sections": sections, "briefs": briefs, "more": more}
    mail = write_mail(subject, text, "notices/mail.html", context, id=id, unsubscribe=unsubscribe)

    def send() -> None:
        send_mail(mail, account.email, refused_since=channel.failing_since, bounced=account.email_bounces)
        for item in items:
            if digest and item.waits and item.record.state and item.record.state.deadline:
                queue_on_channel(channel, "your_move", item.record.id)  # so that tomorrow's digest reminds them

    return send


def _with_all_other_games(reader: UUID, items: list[GameNotice]) -> list[GameNotice]:
    """Add the reader's other running games, because a digest covers them all."""
    now, told = timezone.now(), {item.record.id for item in items}
    records = load_all(under_way(reader).values_list("game", flat=True)).values()
    others = [record for record in records if record.status == "playing" and record.id not in told]
    talk = unread_talk([record.id for record in others], [reader])
    added = (GameNotice(record, reader, "your_move", now, talk.get((record.id, reader), ())) for record in others)
    return by_urgency([*items, *added])


def draft_push(device: Channel, message: Message, id: str) -> Send:
    """Write the push in the active language, and return the function that sends it."""
    badge = feed_status(device.account_id).badge
    if len(message) > 1:
        kind = message.games[0].kind if message.games else message.tournaments[0].kind
        lines = [f"{headline(item)[:120]} {deadline(item)}".strip() for item in message.games]
        lines += [f"{news.headline} · {news.title}"[:160] for news in message.tournaments]
        push = Push(id, kind, None, message.headline[:200], "\n".join(lines[:4]), f"{settings.PUBLIC_URL}/", badge)
    elif message.games:
        [item] = message.games
        lines = [title(item), _talk_line(device, item), explanation(item), deadline(item)]
        body, game = "\n".join(filter(None, lines)), item.record.id
        push = Push(id, item.kind, str(game), headline(item)[:200], body, table_url(game), badge)
    else:
        [news] = message.tournaments
        body = f"{news.title}\n{news.text}"[:400]
        push = Push(id, news.kind, None, news.headline[:200], body, news.url, badge, str(news.tournament))
    return partial(send_push, device, push)


def _talk_line(device: Channel, item: GameNotice) -> str:
    """Return the latest message to the reader if their pushes may show it, or else who wrote, unless the title says so.

    An app that may not read the chat is not sent it by push either.
    """
    if item.messages and preferences(device.account).chat_in_push and _may_read(device):
        return f"{item.messages[-1].name}: {item.messages[-1].text}"
    return "" if item.kind == "message" else wrote_to_you(item)


def _may_read(device: Channel) -> bool:
    return device.token is None or "read" in device.token.scopes.split()

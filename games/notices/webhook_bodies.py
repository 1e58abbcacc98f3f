"""Building the body of a webhook's request."""

from uuid import UUID

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.delivery.webhooks import chat_body, standard_body
from accounts.models.outbox import Channel, Notice
from games.models.game import Member
from games.notices.advice import explanation
from games.notices.headlines import deadline, headline, title
from games.notices.links import table_url
from games.notices.pending import GameNotice
from games.notices.sending import account_locale
from games.notices.talk import unread_talk
from games.notices.tournaments import tournament_announcement
from games.selectors.access import as_seen_by
from games.selectors.lists import entries_by_id
from games.store.damage import DamagedGame
from games.store.load import load


def body_of(hook: Channel, notice: Notice) -> bytes | None:
    """Return the body for a notice, or None if it should be dropped.

    A program gets every notice, with the game as it is now. A chat gets only those that are still true.
    """
    account = hook.account
    if notice.tournament_id:
        return _about_tournament(hook, notice, notice.tournament_id)
    members = Member.objects.filter(game=notice.game_id, account=account).values_list("id", flat=True)
    game = next(iter(entries_by_id(list(members), account.id)), None)
    if notice.game_id and game is None:
        return None
    if hook.format == "standard":
        return standard_body(notice, {"game": game.summary(account.id)} if game else {})
    with account_locale(account):
        if game is None:
            return chat_body(hook.format, f"{account.username} · {_('This webhook works.')}", settings.PUBLIC_URL)
        talk = unread_talk([game.overview.id], [account.id]) if notice.kind == "message" else {}
        try:
            record, _receipt = load(game.overview.id)
            assert record
            item = GameNotice(as_seen_by(record, account.id), account.id, notice.kind, timezone.now(), *talk.values())
            if not (item.is_current or item.kind == "offer_expired"):
                return None
        except DamagedGame:
            return None
        line = " · ".join(
            filter(None, [account.username, headline(item), title(item), explanation(item), deadline(item)])
        )
        return chat_body(hook.format, line, table_url(record.id))


def _about_tournament(hook: Channel, notice: Notice, tournament_id: UUID) -> bytes | None:
    with account_locale(hook.account):
        news = tournament_announcement(hook.account_id, tournament_id, [notice.kind])
    if news is None:
        return None
    if hook.format == "standard":
        return standard_body(notice, news.data)
    return chat_body(hook.format, f"{hook.account.username} · {news.headline} · {news.title}", news.url)

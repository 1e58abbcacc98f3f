"""One's own account. It is here and not with the accounts because holidays and default orders reach into games."""

from datetime import datetime
from uuid import UUID

import msgspec

from accounts.api.accounts import ADA
from accounts.delivery.preferences import NoticeSettings
from accounts.endpoint import Endpoint
from accounts.models.account import Account
from api_schema.operations import example, operation
from games.bots.orders import Orders
from games.services.profile import MeChanges, update_account


class Me(msgspec.Struct):
    id: UUID
    username: str
    bot: bool
    email: str | None
    email_confirmed: bool
    locale: str
    time_zone: str
    away_until: datetime | None
    """Until then, all your seats are away, and miss nothing."""
    default_orders: Orders | None
    """The standing orders that your new games start with."""
    notices: NoticeSettings


example(Me(ADA, "ada", False, "ada@example.com", True, "en", "Europe/London", None, None, NoticeSettings()))
example(MeChanges(locale="ko", time_zone="Asia/Seoul"))


def _me(account: Account) -> Me:
    return Me(
        id=account.id,
        username=account.username,
        bot=account.bot,
        email=account.email or None,
        email_confirmed=account.email_confirmed,
        locale=account.locale,
        time_zone=account.time_zone,
        away_until=account.away_until,
        default_orders=msgspec.convert(account.default_orders, Orders | None),
        notices=msgspec.convert(account.notices, NoticeSettings),
    )


class MyAccount(Endpoint):
    route, tag = "me", "Accounts"

    @operation("getMe", scope="read")
    def get(self) -> Me:
        """Look at your account."""
        return _me(Account.objects.get(id=self.caller.id))

    @operation("updateMe", scope="account", errors={409: "password_required"})
    def patch(self, body: MeChanges) -> Me:
        """Change your account."""
        return _me(update_account(self.caller.id, body, self.http))

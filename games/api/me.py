"""One's own account. It is here and not with the accounts because holidays and default orders reach into games."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

import msgspec
from django.db import transaction
from msgspec import UNSET, UnsetType

from accounts.api.accounts import ADA
from accounts.delivery.preferences import NoticeSettings
from accounts.endpoint import Endpoint
from accounts.models.account import Account
from accounts.profile import clean_locale, clean_time_zone
from accounts.services.addresses import set_address
from api_schema.operations import example, operation
from api_schema.strict import Input
from games.bots.orders import Orders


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


class MeChanges(Input, frozen=True):
    """Only the fields that are given change. Null puts a field back to its default."""

    email: str | UnsetType | None = UNSET
    locale: str | UnsetType | None = UNSET
    time_zone: str | UnsetType | None = UNSET
    away_until: Annotated[datetime, msgspec.Meta(tz=True)] | UnsetType | None = UNSET
    default_orders: Orders | UnsetType | None = UNSET
    notices: NoticeSettings | UnsetType | None = UNSET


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

    @operation("updateMe", scope="account")
    @transaction.atomic
    def patch(self, body: MeChanges) -> Me:
        """Change your account."""
        account = Account.objects.select_for_update(no_key=True).get(id=self.caller.id)
        if body.locale is not UNSET:
            account.locale = clean_locale(body.locale or "en")
        if body.time_zone is not UNSET:
            account.time_zone = clean_time_zone(body.time_zone or "UTC")
        if body.default_orders is not UNSET:
            account.default_orders = msgspec.to_builtins(body.default_orders)
        if body.notices is not UNSET:
            account.notices = msgspec.to_builtins(body.notices or NoticeSettings())
        if body.away_until is not UNSET:
            account.away_until = body.away_until
        account.save()
        if body.email is not UNSET:
            set_address(account, body.email)
        return _me(account)

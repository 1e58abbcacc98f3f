"""Adding, testing and removing webhooks and devices, and which of them a token may manage."""

import json
import secrets
from base64 import b64encode
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts.delivery.browser_keys import checked_keys
from accounts.delivery.outbox import PING, pause, queue_on_channel
from accounts.delivery.preferences import preferences
from accounts.delivery.push import has_firebase
from accounts.models.account import Account
from accounts.models.outbox import Channel, Notice, unexpired
from accounts.services.tokens import token_of
from api_schema.caller import Caller
from api_schema.errors import Refused, unavailable
from bohnanza_lib.messages import message

WANTS_PUSH = "push"  # the key in the session of a browser that has turned push on


def live_channels(account_id: UUID, kind: str) -> QuerySet[Channel]:
    """Return an account's channels, without those of expired tokens, which are deleted only later."""
    return Channel.objects.filter(unexpired(), account=account_id, kind=kind)


def channels_of(caller: Caller, kind: str) -> QuerySet[Channel]:
    """Return the webhooks or devices that the caller manages: the account's, or with only `notices`, the token's."""
    channels = live_channels(caller.id, kind).order_by("created_at")
    return channels if caller.has("account") else channels.filter(token=caller.token_id)


def add_webhook(caller: Caller, written: str, format: str) -> Channel:
    """Add a webhook, which ends with the caller's token. Only the owner's own lasting access leaves one behind."""
    from accounts.delivery.http import checked_url, host_of  # imported late, since few processes need it

    url, secret = checked_url(written, "url"), f"whsec_{b64encode(secrets.token_bytes(24)).decode()}"
    with transaction.atomic():
        account = Account.objects.locked(caller.id)
        if live_channels(account.id, "webhook").count() >= settings.MAX_WEBHOOKS:
            detail = message("An account may have %(most)s webhooks. Delete one first.")
            raise Refused(409, "too_many_webhooks", detail, most=settings.MAX_WEBHOOKS)
        token = token_of(caller)
        is_lasting = caller.has("account") and not token.client and not token.expires_at
        return account.channels.create(
            kind="webhook",
            address=url,
            format=format,
            lane=host_of(url),
            secret=secret,
            token=None if is_lasting else token,
        )


@transaction.atomic
def switch_webhook(hook: Channel, enabled: bool) -> None:
    if enabled != hook.enabled:
        hook.enabled, hook.failures, hook.failing_since = enabled, 0, None
        pause(Channel.objects.filter(id=hook.id), timedelta(), enabled=enabled, failures=0, failing_since=None)
        hook.notices.all().delete()


@transaction.atomic
def ping(channel: Channel) -> Notice:
    """Queue a test notice ahead of a webhook's or a device's other notices, unless one is already waiting.

    It also ends a pause after failures, so that a repaired receiver can be tested at once.
    """
    Account.objects.locked(channel.account_id)
    if waiting := channel.notices.filter(kind=PING).first():
        return waiting
    queue_on_channel(channel, PING, None, delay=0)
    notice = channel.notices.get(kind=PING)
    if first := channel.notices.filter(due_at__lt=notice.due_at).order_by("due_at").first():
        channel.notices.filter(id=notice.id).update(due_at=first.due_at - timedelta(seconds=1))
    pause(Channel.objects.filter(id=channel.id, failures__gt=0), timedelta())
    return notice


def add_phone(caller: Caller, name: str, format: str, address: str) -> Channel:
    if not has_firebase():
        raise Refused(
            409, "push_unavailable", "The host of this server has not set up %(service)s.", service="Firebase"
        )
    fields = {"name": name, "format": format, "lane": "firebase", "token_id": caller.token_id}
    return add_device(caller.id, channels_of(caller, "push"), address=address, **fields)


def add_browser(caller: Caller, name: str, endpoint: str, p256dh: str, auth: str) -> Channel:
    fields = browser_fields(endpoint, p256dh, auth)
    return add_device(caller.id, channels_of(caller, "push"), name=name, token_id=caller.token_id, **fields)


def browser_fields(endpoint: str, p256dh: str, auth: str) -> dict[str, str]:
    """Validate a browser's subscription, and return the fields of its device."""
    from accounts.delivery.http import checked_url, host_of

    secret, url = json.dumps(checked_keys(p256dh, auth)), checked_url(endpoint, "endpoint")
    return {"address": url, "format": "web_push", "lane": host_of(url), "secret": secret}


def add_device(account_id: UUID, managed: QuerySet[Channel], address: str, **fields: object) -> Channel:
    """Register a device to a token or a session. Any other account that had it loses it, with its waiting notices.

    `managed` has the devices that the token or session manages.
    """
    try:
        with transaction.atomic():
            account = Account.objects.locked(account_id)
            Channel.objects.filter(kind="push", address=address).exclude(account=account).delete()
            fields = {"token_id": None, "session_id": None, "enabled": preferences(account).push, **fields}
            fields["created_at"] = timezone.now()
            device, _ = account.channels.update_or_create(kind="push", address=address, defaults=fields)
            _delete_excess_devices(set(managed), device)
            return device
    except IntegrityError:  # another account registered it, or its token or session ended, at the same moment
        raise unavailable() from None


def _delete_excess_devices(managed: set[Channel], new: Channel) -> None:
    """Past the limit, delete the devices that registered longest ago. Uninstalled apps never unregister.

    Those that the caller manages go first, so that an app cannot push out all the devices of others.
    """
    others = live_channels(new.account_id, "push").exclude(id=new.id).order_by("-created_at")
    for old in sorted(others, key=lambda other: other in managed)[settings.MAX_DEVICES - 1 :]:
        old.delete()


@transaction.atomic
def remove_device(device: Channel) -> None:
    """Delete a device at its owner's wish. A browser's session is told, or its next visit would register it again."""
    if device.session_id:
        session = SessionStore(device.session_id)
        if session.pop(WANTS_PUSH, None):
            session.save()
    device.delete()

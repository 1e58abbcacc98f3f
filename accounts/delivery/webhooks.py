"""Delivering webhooks: signing them as Standard Webhooks specifies, retrying, and switching off dead ones."""

import json
import re
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from html import escape

import msgspec
from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from standardwebhooks import Webhook

from accounts.delivery.batch import record_failure, record_success
from accounts.delivery.errors import DeliveryFailed, retry_delay
from accounts.delivery.http import Answer, post
from accounts.delivery.outbox import PING, message_id, takes_mail
from accounts.delivery.transactional_mail import send_letter
from accounts.models.outbox import Channel, Notice
from bohnanza_lib.times import to_the_second

RETRY_PERIOD = timedelta(days=3)
ATTEMPTS_KEPT = 50  # how many of a webhook's latest attempts its owner can look up
_LONGEST_PAUSE = timedelta(minutes=5)
_BATCH_SECONDS = 2

Body = Callable[[Channel, Notice], bytes | None]  # builds a request's body, or None if the notice is out of date


def standard_body(notice: Notice, data: dict[str, object]) -> bytes:
    return msgspec.json.encode({"type": notice.kind, "timestamp": to_the_second(notice.created_at), "data": data})


def chat_body(format: str, line: str, url: str) -> bytes:
    """Return a Discord or Slack message. The line may contain usernames, so markup and mentions are disabled."""
    if format == "discord":
        plain = re.sub(r"([\\*_~`|<>\[\]()#@])", r"\\\1", line[:800])
        return json.dumps({"content": f"{plain} <{url}>", "allowed_mentions": {"parse": []}}).encode()
    return json.dumps({"text": f"{escape(line, quote=False)} {url}", "mrkdwn": False, "unfurl_links": False}).encode()


def deliver_to_webhook(hook: Channel, body_of: Body) -> timedelta | None:
    """Send the webhook's due notices in order, until one fails. Return how long to pause the webhook, if at all."""
    if not (hook.enabled and hook.account.is_active):
        hook.notices.exclude(kind=PING).delete()
    stop_at = time.monotonic() + _BATCH_SECONDS
    for notice in hook.notices.filter(due_at__lte=timezone.now()).order_by("due_at", "kind")[:100]:
        body = body_of(hook, notice)
        if body and (answer := _attempt(hook, notice, body)).error:
            return _handle_failure(hook, notice, answer)
        notice.delete()
        if body:
            if hook.failures > 2:  # the receiver has recovered, so retry the postponed notices now
                hook.notices.filter(due_at__gt=timezone.now()).update(due_at=timezone.now())
            record_success([hook])
            if hook.format != "standard":
                return timedelta(seconds=1)  # Slack accepts one message a second
        if time.monotonic() > stop_at:
            break
    return None


def _attempt(hook: Channel, notice: Notice, body: bytes) -> Answer:
    """Sign and post one notice, and record the attempt."""
    id, now, began = message_id(notice), timezone.now(), time.monotonic()
    headers = {
        "Content-Type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(hook.secret).sign(id, now, body.decode()),
    }
    answer = post(hook.address, body, headers)
    hook.deliveries.create(
        message_id=id,
        kind=notice.kind,
        game_id=notice.game_id,
        attempt=notice.attempts + 1,
        at=now,
        milliseconds=round((time.monotonic() - began) * 1000),
        status=answer.status,
        error=answer.error,
    )
    hook.deliveries.filter(
        id__lte=hook.deliveries.order_by("-id").values("id")[ATTEMPTS_KEPT : ATTEMPTS_KEPT + 1]
    ).delete()
    return answer


def _handle_failure(hook: Channel, notice: Notice, answer: Answer) -> timedelta:
    """Reschedule or drop a notice that failed, and return how long to pause the webhook."""
    now, requested_wait = timezone.now(), DeliveryFailed(answer.error, answer.retry_after).retry_after
    if notice.kind == PING or _has_failed_too_long(notice.created_at, notice.attempts + 1):
        notice.delete()
    else:
        again = now + max(retry_delay(notice.attempts + 1), requested_wait)
        hook.notices.filter(id=notice.id).update(attempts=notice.attempts + 1, due_at=again)
    if notice.kind == PING:
        return requested_wait
    record_failure(hook)
    gone = answer.status == 410 or (answer.status == 404 and hook.format != "standard")
    if gone or _has_failed_too_long(hook.failing_since or now, hook.failures):
        _switch_off(hook, answer)
    return max(min(retry_delay(hook.failures), _LONGEST_PAUSE), requested_wait)


def _has_failed_too_long(since: datetime, failures: int) -> bool:
    """Return whether to give up. Failures are counted too, so that a jump of the clock alone gives up nothing."""
    return failures >= 10 and timezone.now() - since > RETRY_PERIOD


@transaction.atomic
def _switch_off(hook: Channel, answer: Answer) -> None:
    """Disable the webhook, drop its notices, and mail its owner."""
    Channel.objects.filter(id=hook.id).update(enabled=False)
    hook.notices.all().delete()
    account = hook.account if takes_mail(hook.account) else hook.account.owner  # a bot's owner gets its mail
    if account and takes_mail(account):
        values = {
            "name": hook.account.username,
            "host": hook.lane,
            "answer": answer.status or answer.error,
            "id": hook.id,
        }
        with translation.override(account.locale):
            paragraphs = [
                _("The webhook of %(name)s at %(host)s takes no deliveries (%(answer)s), so it gets no more.") % values,
                _('Once it is mended, send {"enabled": true} to PATCH /api/v1/me/webhooks/%(id)s.') % values,
            ]
            subject = _("Your webhook was switched off")
        send_letter(account.email, subject=subject, paragraphs=paragraphs, language=account.locale)

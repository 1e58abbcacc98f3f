"""Sending a mail, as text and HTML, through SMTP, a provider's API or a folder."""

import logging
import smtplib
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from datetime import datetime
from email.charset import BASE64, Charset
from email.header import Header
from email.utils import parseaddr
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.utils import timezone

from accounts.delivery import refusals
from accounts.delivery.errors import MailRefused, ServiceUnavailable
from accounts.delivery.templates import render_mail
from accounts.models.account import Account
from accounts.validators import parse_email

# Python's default chooses between two encodings anew after each letter, which takes a tenth of a mail's time.
_SUBJECT_CHARSET = Charset("utf-8")
_SUBJECT_CHARSET.header_encoding = BASE64

log = logging.getLogger(__name__)


class _Mail(EmailMultiAlternatives):
    def message(self) -> Any:  # type: ignore[override]  # the stubs are for Django 6
        """Return Django's message, with headers that mail programs read as they were written.

        Django would start a long subject or link on a new line, which shows as a space. It would also leave a user's
        text such as =?utf-8?q?x?= for the mail program to decode.
        """
        subject, self.subject = str(self.subject), ""  # so that it is encoded only once, which is slow
        try:
            message = super().message()
        finally:
            self.subject = subject
        message.policy = message.policy.clone(max_line_length=None)
        charset = None if subject.isascii() and "=?" not in subject else _SUBJECT_CHARSET
        message.replace_header("Subject", Header(subject, charset, header_name="Subject").encode())
        if message.is_multipart():
            message.set_boundary(uuid4().hex)  # or Python would compile a pattern to find one
        return message


class _Connection(threading.local):
    """A thread's connection to the relay or provider, which stays open inside `one_connection`."""

    is_kept = False
    backend: BaseEmailBackend | None = None
    accepted_at: datetime | None = None  # when the latest mail that was accepted on it was sent

    def send(self, mail: EmailMessage) -> None:
        """Send a mail. A relay may end a connection after some time or some mails, so then try once on a new one."""
        is_reused, now = self.backend is not None, timezone.now()
        mail.connection = self.backend = self.backend or get_connection()
        try:
            mail.connection.open()
            mail.send()
            self.accepted_at = now
        except Exception as error:
            outcome = refusals.classify(error)
            if outcome in ("unavailable", "unanswered"):
                self.close()
            if not (is_reused and outcome == "unavailable" and isinstance(error, smtplib.SMTPException)):
                raise
            self.send(mail)
        finally:
            if not self.is_kept:
                self.close()

    def close(self) -> None:
        backend, accepted_at = self.backend, self.accepted_at
        self.backend = self.accepted_at = None
        if backend:
            with suppress(OSError):  # the mail is sent, whatever the relay answers to QUIT
                backend.close()
        if accepted_at:
            refusals.record_acceptance(accepted_at)


_connection = _Connection()


@contextmanager
def one_connection() -> Iterator[None]:
    """Send all of this thread's mail over one connection, which the first mail opens."""
    _connection.is_kept = True
    try:
        yield
    finally:
        _connection.is_kept = False
        _connection.close()


def write_mail(
    subject: str, text: str, template: str, context: Mapping[str, object], *, id: str, unsubscribe: str | None = None
) -> EmailMessage:
    """Return a mail with this plain text, and with the HTML that the template makes of the context.

    `id` becomes the Message-ID, so mail programs can recognise a repeated attempt.
    """
    subject = " ".join(subject.split())
    headers = {
        "Message-ID": f"<{id}@{sender().rpartition('@')[2]}>",
        "Auto-Submitted": "auto-generated",
    }
    if unsubscribe:
        headers |= {"List-Unsubscribe": f"<{unsubscribe}>", "List-Unsubscribe-Post": "List-Unsubscribe=One-Click"}
    context = {**context, "subject": subject, "unsubscribe": unsubscribe, "home": settings.PUBLIC_URL}
    html = render_mail(template, context)
    mail = _Mail(subject, f"{text.strip()}\n", headers=_accepted_headers(headers))
    mail.attach_alternative(" ".join(filter(None, map(str.strip, html.splitlines()))), "text/html")
    return mail


def send_mail(
    mail: EmailMessage, address: str, *, refused_since: datetime | None = None, bounced: bool | None = None
) -> None:
    """Send a mail, or raise `DeliveryFailed` if it should be tried again. Only a mail to no mailbox is dropped.

    `refused_since` is when this mail was first refused. Accounts are marked while their address is refused for good,
    and `bounced` says whether they are marked now, if the caller knows.
    """
    try:
        mail.to = [str(parse_email(address).ascii_email)]  # Django would encode the domain by the older IDNA 2003
        _connection.send(mail)
    except Exception as error:
        outcome, reason = refusals.classify(error), refusals.reason_for_log(error)
        if outcome == "unavailable":
            raise ServiceUnavailable(reason) from error
        is_alone = refusals.other_mail_went_through(refused_since)
        if outcome == "no_mailbox" or (outcome == "address_refused" and is_alone):
            _mark(address, bounces=True)
        if outcome != "no_mailbox":
            raise MailRefused(reason, refusals.wait_after(outcome, refused_since, is_alone).total_seconds()) from error
        log.warning("A mail is dropped, since its address has no mailbox: %s", reason)
    else:
        if bounced is not False:
            _mark(address, bounces=False)


def _mark(address: str, *, bounces: bool) -> None:
    Account.objects.filter(email=address, email_bounces=not bounces).update(email_bounces=bounces)


def sender() -> str:
    """Return the sender's bare address."""
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def _accepted_headers(headers: dict[str, str]) -> dict[str, str]:
    """Leave out the headers for which the provider would refuse the mail."""
    if settings.EMAIL_BACKEND == "anymail.backends.mailersend.EmailBackend":  # only some of its plans allow any
        return {}
    if settings.EMAIL_BACKEND == "anymail.backends.mailjet.EmailBackend":
        return {name: value for name, value in headers.items() if name != "Message-ID"}
    return headers

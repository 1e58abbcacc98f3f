"""Django's SMTP backend, with the greeting, the encoding and the patience that relays expect."""

import quopri
import smtplib
from collections.abc import Sequence
from email.charset import QP, Charset
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends import smtp


class _QuotedPrintable(Charset):
    """UTF-8 in 7 bits. Django would send bodies of 8 bits without announcing them, which RFC 6152 forbids."""

    def __init__(self) -> None:
        super().__init__("utf-8")
        self.body_encoding = QP

    def body_encode(self, string: Any) -> Any:
        """Encode with `quopri`, which is many times as fast as the encoder of the `email` package."""
        return string and quopri.encodestring(string).decode()


class Unanswered(smtplib.SMTPException):
    """The connection ended or timed out during DATA, so the relay may have accepted the mail."""


class _Client(smtplib.SMTP):
    def data(self, msg: Any) -> tuple[int, bytes]:
        """Send the message, and wait longer for the answer than for any other."""
        assert self.sock
        self.sock.settimeout(settings.EMAIL_ANSWER_TIMEOUT)
        try:
            return super().data(msg)
        except smtplib.SMTPServerDisconnected as error:
            raise Unanswered from error
        finally:
            if self.sock:
                self.sock.settimeout(self.timeout)


class _TlsClient(_Client, smtplib.SMTP_SSL):
    pass


class EmailBackend(smtp.EmailBackend):
    @property
    def connection_class(self) -> Any:
        """Greet with the public URL's domain, since many relays refuse a machine's name that has no dot.

        Without such a domain, smtplib uses the machine's name if it has a dot, and otherwise its IP address.
        """
        connect = _TlsClient if self.use_ssl else _Client
        return lambda *server, **options: connect(*server, **options | {"local_hostname": settings.PUBLIC_DOMAIN})

    def send_messages(self, email_messages: Sequence[EmailMessage]) -> int:
        for mail in email_messages:
            mail.encoding = _QuotedPrintable()
        return super().send_messages(email_messages)

"""Writing out a mail of text and HTML, for SMTP or a file.

Django's `message()` would take a sixth of a mail's time. It also starts a long subject or link on a new line, which
some mail programs show as a space.
"""

import re
from base64 import encodebytes
from email.base64mime import header_encode
from email.utils import formatdate
from functools import cache
from uuid import uuid4

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.message import sanitize_address

_LONGEST_LINE = 998  # in bytes, by RFC 5322


def as_bytes(mail: EmailMessage, line_end: bytes) -> bytes:
    """Return the whole message. Its recipients' addresses must be ASCII already."""
    boundary = uuid4().hex
    headers = {
        "Subject": _encoded(str(mail.subject)),
        "From": ascii_address(mail.from_email),
        "To": _encoded(", ".join(mail.to)),
        "Date": formatdate(),
        "Message-ID": f"<{boundary}@{settings.PUBLIC_DOMAIN or 'localhost'}>",  # unless the mail has its own
        **{name: _encoded(value) for name, value in mail.extra_headers.items()},
        "MIME-Version": "1.0",
        "Content-Type": f'multipart/alternative; boundary="{boundary}"',
    }
    lines = "".join([f"{name}: {value}\n" for name, value in headers.items()]).encode("ascii").splitlines()
    for content, media_type in (mail.body, "text/plain"), *getattr(mail, "alternatives", ()):
        lines += [b"", f"--{boundary}".encode(), *_part(str(content), media_type)]
    return line_end.join([*lines, b"", f"--{boundary}--".encode(), b""])


@cache
def ascii_address(address: str) -> str:
    """Return an address of the server's own as a header or an envelope needs it."""
    return sanitize_address(address, "utf-8")


def _part(content: str, media_type: str) -> list[bytes]:
    """Return the lines of one part. Its text stays readable unless a line is too long for SMTP."""
    encoding, lines = "8bit", content.encode().splitlines()
    if max(map(len, lines), default=0) > _LONGEST_LINE:
        encoding, lines = "base64", encodebytes(b"\r\n".join([*lines, b""])).splitlines()
    headers = f"Content-Type: {media_type}; charset=utf-8", f"Content-Transfer-Encoding: {encoding}", ""
    return [*map(str.encode, headers), *lines]


def _encoded(value: str) -> str:
    """Return a header's value in words that fit a line of 76 characters, as RFC 2047 has it, unless it is plain."""
    if value.isascii() and value.isprintable() and "=?" not in value:
        return value
    pieces = re.findall(rb".{1,39}(?![\x80-\xbf])", value.encode(), re.DOTALL)  # each ends on a whole character
    return "\n ".join([header_encode(piece, "utf-8") for piece in pieces])

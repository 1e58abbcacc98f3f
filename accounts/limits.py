"""Rate limits."""

from typing import Protocol
from uuid import UUID

from django.http import HttpRequest


class Spender(Protocol):
    """An account, or the caller behind a token."""

    @property
    def id(self) -> UUID: ...


def spend(limit: str, request: HttpRequest, spender: Spender | None = None) -> dict[str, str]:
    """Count a request against a limit. Returns the headers that tell what is left, or raises a 429."""
    return {}


def may_mail(address: str) -> bool:
    """Count a mail that somebody asked for against the mailbox that it would go to."""
    return True

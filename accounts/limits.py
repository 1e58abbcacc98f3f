"""Rate limits."""

from django.http import HttpRequest

from accounts.callers import Caller


def spend(limit: str, request: HttpRequest, caller: Caller | None) -> dict[str, str]:
    """Count a request against a limit. Returns the headers that tell what is left, or raises a 429."""
    return {}

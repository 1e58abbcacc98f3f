"""Authentication by bearer token."""

from contextlib import suppress
from datetime import timedelta
from functools import cache
from hashlib import sha256
from typing import Any

from django.db import OperationalError
from django.utils import timezone
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request

from accounts.errors import bad_token, suspended
from accounts.models.token import Token
from accounts.throttling import limits
from api_schema.caller import Caller
from api_schema.errors import CHALLENGE, Refused
from api_schema.operations import operation_of
from bohnanza_lib.malformed import Malformed
from bohnanza_lib.sql import Query, as_time, as_uuid, one_row

# Plain SQL, because this runs for every request and the ORM would take several times as long.
_BY_DIGEST = """
    SELECT a.id, t.id AS token, t.scopes, t.expires_at, t.last_used_at, a.locale, a.is_staff, a.is_active
    FROM accounts_token t JOIN accounts_account a ON a.id = t.account_id WHERE t.digest = %s
"""
_LAST_USE_PRECISION = timedelta(hours=1)


class BearerTokenAuthentication(BaseAuthentication):
    """Sets `request.user` to the `Caller` whose token is in the `Authorization` header."""

    def authenticate(self, request: Request) -> tuple[Caller, None] | None:
        """Return the caller, if any. An operation with no scope ignores the header, so a revoked app can sign in."""
        authorization, view = request.META.get("HTTP_AUTHORIZATION"), (request.parser_context or {}).get("view")
        if not authorization or not operation_of(view).scope:
            return None
        try:
            return _find_caller(authorization, view), None
        except Refused:
            # DRF throttles only after authentication, so a bad token is counted here. A good token never touches
            # this count, and so cannot be locked out by others at the same address.
            limits.spend("anonymous", request)
            raise

    def authenticate_header(self, request: Request) -> str:
        return CHALLENGE["WWW-Authenticate"]


def digest(token: str) -> str:
    """Return the hash under which a token is stored. Tokens are long and random, so a fast hash is enough."""
    return sha256(token.encode()).hexdigest()


@cache
def token_statement(further: str) -> str:
    """Return the SQL that looks up a token by its digest, together with the SQL of a further `Query`, if any."""
    return (
        f"WITH caller AS ({_BY_DIGEST}) SELECT * FROM caller LEFT JOIN ({further}) q ON true" if further else _BY_DIGEST
    )


def _find_caller(authorization: str, view: Any) -> Caller:
    """Look up the token. The view's first query shares the statement, since a round trip costs more than either."""
    scheme, _, token = authorization.strip().partition(" ")
    further = Query("")
    with suppress(Malformed):  # the view reports that later
        further = (hasattr(view, "first_query") and view.first_query()) or further
    statement, params = token_statement(further.sql), [digest(token.strip()), *further.params]
    row = one_row(statement, params) if scheme.lower() == "bearer" else None
    if row is None:
        raise bad_token()
    account, token_id, scopes, expires_at, last_used_at, locale, is_staff, is_active, *first_row = row
    now = timezone.now()
    if expires_at and as_time(expires_at) <= now:
        raise bad_token()
    if not is_active:
        raise suspended()
    if not last_used_at or abs(now - as_time(last_used_at)) > _LAST_USE_PRECISION:
        with suppress(OperationalError):  # a full disk must not stop a request that only reads
            Token.objects.filter(id=token_id).update(last_used_at=now)
    if first_row:
        view.first_row = first_row
    return Caller(as_uuid(account), as_uuid(token_id), scopes.split(), locale, bool(is_staff))

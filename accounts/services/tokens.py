import secrets
from collections.abc import Iterable
from typing import get_args

from accounts.callers import digest
from accounts.models.account import Account
from accounts.models.token import Token
from api_schema.operations import Scope

ALL_SCOPES: tuple[Scope, ...] = get_args(Scope)


def issue_token(account: Account, name: str = "", scopes: Iterable[Scope] = ALL_SCOPES) -> tuple[Token, str]:
    secret = f"bhz_{secrets.token_urlsafe(32)}"
    granted = " ".join(scope for scope in ALL_SCOPES if scope in scopes)
    return Token.objects.create(account=account, digest=digest(secret), name=name, scopes=granted), secret

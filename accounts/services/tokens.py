import secrets
from collections.abc import Iterable
from typing import get_args

from django.contrib.auth.hashers import make_password

from accounts.callers import CHALLENGE, digest, suspended
from accounts.models.account import Account
from accounts.models.token import Token
from accounts.names import folded
from api_schema.operations import Scope
from api_schema.problems import Refused

ALL_SCOPES: tuple[Scope, ...] = get_args(Scope)


def issue_token(account: Account, name: str = "", scopes: Iterable[Scope] = ALL_SCOPES) -> tuple[Token, str]:
    secret = f"bhz_{secrets.token_urlsafe(32)}"
    granted = " ".join(scope for scope in ALL_SCOPES if scope in scopes)
    return Token.objects.create(account=account, digest=digest(secret), name=name, scopes=granted), secret


def check_credentials(name_or_address: str, password: str) -> Account:
    name = folded(name_or_address)
    accounts = Account.objects.filter(**{"email" if "@" in name else "folded_name": name})
    candidates = list(accounts.order_by("-email_confirmed", "created_at")[:5])
    if not candidates:
        make_password(password)  # takes as long as a wrong password does
    for account in candidates:
        if account.check_password(password):
            if not account.is_active:
                raise suspended()
            return account
    raise Refused(401, "bad_credentials", "The username or the password is wrong.", headers=CHALLENGE)

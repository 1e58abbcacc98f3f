from datetime import UTC, datetime
from typing import Annotated
from uuid import UUID

from msgspec import Meta, Struct

from accounts.endpoint import Endpoint
from accounts.models.token import Token
from accounts.profile import Password
from accounts.services.signing_in import check_credentials
from accounts.services.tokens import ALL_SCOPES, issue_token
from api_schema.operations import Scope, example, operation
from api_schema.paging import Page
from api_schema.problems import not_found
from api_schema.strict import Input
from api_schema.times import to_the_second


class SignIn(Input, frozen=True):
    username: str
    """Or the account's email address."""
    password: Password
    name: Annotated[str, Meta(max_length=100)] = ""
    """To know the token by."""
    scopes: Annotated[tuple[Scope, ...], Meta(min_length=1)] = ALL_SCOPES
    """`read` includes hands. By default, all three."""


class NewToken(Struct):
    id: UUID
    token: str
    """Shown only this once."""


class TokenInfo(Struct):
    id: UUID
    name: str
    scopes: list[str]
    created_at: datetime
    current: bool
    """This request was made with it."""


_ID = UUID("70ce70ce-0000-4000-8000-000000000001")
example(SignIn("ada", "three blue beans", "my phone"))
example(NewToken(_ID, "bhz_EXAMPLE"))
example(TokenInfo(_ID, "my phone", list(ALL_SCOPES), datetime(2027, 1, 5, 9, 30, tzinfo=UTC), True))


class Tokens(Endpoint):
    route, tag = "tokens", "Accounts"

    @operation("signIn", scope=None, status=201, errors={401: "bad_credentials", 403: "suspended"}, limit="sign_in")
    def post(self, body: SignIn) -> NewToken:
        """Sign in: get a new token."""
        token, secret = issue_token(check_credentials(body.username, body.password), body.name, body.scopes)
        return NewToken(token.id, secret)

    @operation("listTokens", scope="account")
    def get(self) -> Page[TokenInfo]:
        """List your tokens."""
        return Page(
            [
                TokenInfo(t.id, t.name, t.scopes.split(), to_the_second(t.created_at), t.id == self.caller.token_id)
                for t in Token.objects.filter(account=self.caller.id).order_by("created_at")
            ]
        )


class OneToken(Endpoint):
    route, tag = "tokens/<uuid:id>", "Accounts"

    @operation("revokeToken", scope="account", status=204)
    def delete(self, id: UUID) -> None:
        """Revoke a token."""
        if not Token.objects.filter(id=id, account=self.caller.id).delete()[0]:
            raise not_found()

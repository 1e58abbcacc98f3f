"""An operation is declared once, and both its checks and its part of the OpenAPI document follow from that."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_type_hints

Scope = Literal["read", "play", "account"]
F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")

EXAMPLES: dict[Any, Any] = {}


@dataclass(frozen=True)
class Operation:
    id: str
    scope: Scope | None
    anonymous: bool
    status: int
    errors: Mapping[int, str]
    limit: str
    idempotent: bool
    body: Any
    query: Any
    answer: Any
    also: Mapping[int, str] = field(default_factory=dict)


def operation(
    id: str,
    *,
    scope: Scope | None,
    anonymous: bool = False,
    status: int = 200,
    errors: Mapping[int, str] | None = None,
    also: Mapping[int, str] | None = None,
    limit: str = "account",
    idempotent: bool = False,
) -> Callable[[F], F]:
    """Declare an endpoint's method. Its `body` and `query` parameters and its return type give the shapes, and its
    docstring the summary and description.

    `scope` is what a token needs; with None, tokens are not looked at, and `anonymous` makes the token optional.
    `errors` has the operation's own codes by status, with spaces between them. `also` describes further statuses,
    which have no body. `limit` names the rate limit. `idempotent` takes an `Idempotency-Key`.
    """

    def declare(method: F) -> F:
        hints = get_type_hints(method, include_extras=True)
        shapes = hints.get("body"), hints.get("query"), hints["return"]
        declared = Operation(id, scope, anonymous, status, errors or {}, limit, idempotent, *shapes, also or {})
        method.operation = declared  # type: ignore[attr-defined]
        return method

    return declare


def example(value: T, shape: Any = None) -> T:
    """Give the document its example of a shape. Every body and every answer needs one."""
    EXAMPLES[shape or type(value)] = value
    return value

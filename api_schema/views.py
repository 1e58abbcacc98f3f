"""The base class of the API's views. The DRF classes that it runs are named in `bohnanza/settings/api.py`."""

from collections.abc import Callable
from functools import cached_property
from typing import Any, ClassVar
from uuid import UUID

from django.http import HttpResponse
from django.urls import register_converter
from django.urls.converters import UUIDConverter
from rest_framework.exceptions import MethodNotAllowed, NotAuthenticated
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from api_schema.caller import Caller
from api_schema.longpoll import Wait
from api_schema.operations import Operation
from api_schema.parsing import read
from bohnanza_lib.languages import preferred
from bohnanza_lib.sql import Query, Row


class AnyCaseUUIDConverter(UUIDConverter):
    """Matches `<id:…>` in a route: a UUID in either letter case, because Swift writes them in capitals."""

    regex = f"(?i:{UUIDConverter.regex})"


register_converter(AnyCaseUUIDConverter, "id")


class Endpoint(APIView):
    """A view whose handlers are decorated with `@operation`, take msgspec structs and return one.

    A handler may set `self.status`, add to `self.headers`, or set `self.wait` if it has nothing to report yet.
    """

    tag: ClassVar[str]  # the view's section in the OpenAPI document

    operation: Operation
    token: Caller | None = None
    status: int
    wait: Wait | None = None
    first_row: Row | None = None  # of `first_query`, if that was run with the look-up of a token

    def first_query(self) -> Query | None:
        """Return what the handler reads first, on a route that is busy enough to save a round trip for."""
        return None

    @property
    def caller(self) -> Caller:
        """Return the account that makes the request, or raise a 401 if the request has no token."""
        if self.token is None:
            raise NotAuthenticated
        return self.token

    @property
    def viewer(self) -> UUID | None:
        """Return the caller's id, or None if the request has no token."""
        return self.token.id if self.token else None

    @cached_property
    def language(self) -> str:
        """Return the language to answer in: that of `Accept-Language`, or else the account's."""
        return preferred(self.request.META.get("HTTP_ACCEPT_LANGUAGE", ""), self.token.locale if self.token else "en")

    @cached_property
    def query(self) -> Any:
        """Return the query string as the struct that the handler takes."""
        given = self.request.query_params.items() if self.request.META.get("QUERY_STRING") else ()
        return read({name: value for name, value in given if value}, self.operation.query, from_text=True)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {"Cache-Control": "no-store"}

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """Find the request's operation, then run DRF's checks, which read the scope and the limit from it."""
        method = str(request.method).lower()
        handler: Any = method in self.http_method_names and getattr(self, method, None)
        if not hasattr(handler, "operation"):
            self.headers["Allow"] = ", ".join(name for name in self.allowed_methods if name not in ("HEAD", "OPTIONS"))
            raise MethodNotAllowed(method)
        self.operation = handler.operation
        super().initial(request, *args, **kwargs)

    def perform_authentication(self, request: Request) -> None:
        self.token = request.user if isinstance(request.user, Caller) else None

    def check_permissions(self, request: Request) -> None:
        """Check the permissions, and count a refused request against its rate limit, which DRF alone would not."""
        try:
            super().check_permissions(request)
        except Exception:
            self.check_throttles(request)
            raise

    def run_handler(self, handler: Callable[..., Any], arguments: dict[str, Any]) -> HttpResponse:
        """Call a handler with the path's arguments, the parsed query and the parsed body, and wrap what it returns."""
        request, operation = self.request, self.operation
        if operation.query:
            arguments["query"] = self.query
        if operation.body:  # DRF calls no parser for an empty body
            arguments["body"] = request.data if request.stream else operation.read_body(b"")
        self.status = operation.status
        result = handler(self, **arguments)
        if result is None or self.status in operation.also:
            return Response(None, self.status)
        if isinstance(result, HttpResponse):
            return result
        # DRF's own response would keep the result in a cycle of references, for the garbage collector to go through.
        renderer = request.accepted_renderer
        return HttpResponse(renderer.render(result), renderer.media_type, self.status)

    def finalize_response(self, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        response.wait = self.wait  # read by `bohnanza.server`, which holds the request open
        return super().finalize_response(request, response, *args, **kwargs)

"""The middleware that runs before Django's own."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any
from uuid import UUID

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.template.response import SimpleTemplateResponse
from django.urls import Resolver404, ResolverMatch, get_resolver
from django.urls.converters import UUIDConverter
from whitenoise.middleware import WhiteNoiseMiddleware

from api_schema import errors
from api_schema.longpoll import EventStream
from bohnanza_lib.languages import preferred

View = Callable[[HttpRequest], HttpResponse]

_ID, _ANY_ID = re.compile(UUIDConverter.regex), str(UUID(int=0))


def api_shortcut(get_response: View) -> View:
    """Send a request under /api/ straight to its view, with or without a trailing slash.

    The API has no cookies, sessions or pages, so it skips the middleware that comes after this one.
    """
    resolve = lru_cache(256)(get_resolver().resolve)

    def route(path: str) -> tuple[ResolverMatch, dict[str, Any]]:
        """Return a path's route and arguments. Paths that differ only in their id share an entry of the cache."""
        if (id := _ID.search(path)) and "id" in (match := resolve(path.replace(id[0], _ANY_ID, 1))).kwargs:
            return match, match.kwargs | {"id": UUID(id[0])}
        return (match := resolve(path)), match.kwargs

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path_info.startswith("/api/"):
            return get_response(request)
        try:
            match, arguments = route(request.path_info.removesuffix("/"))
        except Resolver404:
            return errors.answer(errors.not_found(), preferred(request.headers.get("Accept-Language", "")))
        request.resolver_match = match
        response: HttpResponse = match.func(request, **arguments)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return middleware


class Compress(GZipMiddleware):
    """Compresses answers with gzip, except event streams, whose pieces must reach the client one by one."""

    def process_response(self, request: HttpRequest, response: HttpResponseBase) -> HttpResponseBase:
        if "HTTP_ACCEPT_ENCODING" not in request.META or isinstance(response, EventStream):
            return response
        return super().process_response(request, response)


class StaticFiles(WhiteNoiseMiddleware):  # type: ignore[misc]
    """Serves each static file under this release's STATIC_URL, and under /static/ for URLs that must last."""

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if request.path_info.startswith(settings.STATIC_URL):
            request.path_info = request.path_info.replace(settings.STATIC_URL, self.static_prefix, 1)
        response: HttpResponse = super().__call__(request)
        return response

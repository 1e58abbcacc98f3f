"""The API's routes: every `Endpoint` that has one, in the two `api` packages."""

import pkgutil
from collections.abc import Iterator
from importlib import import_module

from django.urls import path, register_converter
from django.urls.converters import UUIDConverter

from accounts.endpoint import Endpoint
from bohnanza.docs import openapi


class _Id(UUIDConverter):
    regex = f"(?i:{UUIDConverter.regex})"  # Swift writes a UUID in capitals


register_converter(_Id, "id")


def _endpoints(package: str) -> Iterator[type[Endpoint]]:
    for found in pkgutil.iter_modules(import_module(package).__path__, f"{package}."):
        for value in vars(import_module(found.name)).values():
            is_endpoint = isinstance(value, type) and issubclass(value, Endpoint)
            if is_endpoint and value.__module__ == found.name and "route" in vars(value):
                yield value


urlpatterns = [
    *(
        path(f"api/v1/{each.route.replace('<uuid:', '<id:')}", each.as_view())
        for each in (*_endpoints("games.api"), *_endpoints("accounts.api"))
    ),
    path("api/v1/openapi.json", openapi),
]

from django.db import Error
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import re_path

from api_schema import problems
from api_schema.sql import one_row


def alive(request: HttpRequest) -> HttpResponse:
    return JsonResponse({"status": "ok"})


def ready(request: HttpRequest) -> HttpResponse:
    """Moves need only the database."""
    try:
        one_row("SELECT 1 FROM games_game LIMIT 1", [])
    except Error:
        return problems.answer(problems.unavailable())
    return alive(request)


urlpatterns = [re_path(r"^healthz/?$", alive), re_path(r"^readyz/?$", ready)]

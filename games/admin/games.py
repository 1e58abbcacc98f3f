"""The host's pages of games. A host may be playing too, so each is shown as a spectator sees it."""

from contextlib import suppress
from typing import Any

from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse

from games.admin.site import NoAddOrDeleteAdmin
from games.models.game import Game
from games.selectors.games import game_view
from games.selectors.log import events_for_viewer
from games.store.damage import DamagedGame, Reading
from games.store.load import decode_lobby, load, read_events


@admin.register(Game)
class GameAdmin(NoAddOrDeleteAdmin):
    list_display = ["id", "players", "status", "public", "updated_at"]
    list_filter = ["status", "public"]
    search_fields = ["id__iexact"]
    search_help_text = "A game's id."
    ordering = ["-updated_at"]
    fields = ["id", "status", "public", "created_at", "updated_at"]

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Allow only these filters. By default any column can be filtered on, and some hold the seed."""
        return lookup in (
            "status",
            "public__exact",
            "members__account",
            "members__role",
            "tournament_table__tournament",
        )

    def players(self, game: Game) -> str:
        with suppress(DamagedGame), Reading(game.id, "lobby"):
            return ", ".join(player.name for player in decode_lobby(game.lobby).players)
        return "(damaged)"

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        row = context["original"]
        context["subtitle"] = self.players(row)
        context["chat"] = row.messages.exclude(author=None).select_related("author").order_by("number")
        try:
            record, _ = load(row.id)
            assert record
            context["game"] = game_view(record, None)
            context["log"] = events_for_viewer(read_events(row.id), record.lobby, None, "en")
        except DamagedGame as damage:
            self.message_user(request, f"This game is damaged: its {damage.part} cannot be read.", messages.ERROR)
        return super().render_change_form(request, context, *args, **kwargs)

"""The view that makes a move."""

from uuid import UUID

from api_schema.operations import example, operation
from bohnanza_lib.sql import Query
from games.api.base import GameEndpoint, Outcome
from games.api.examples import EVENTS, GAME, OFFER
from games.engine.actions import AnyAction
from games.services.play.moves import play
from games.store.load import load_query

# The codes of the 409s with which the rules refuse an action.
REFUSALS = """
    not_playing stale not_your_turn wrong_phase card_not_yours card_not_in_front must_plant_first planting_limit
    no_such_field field_occupied field_empty field_protected field_not_for_sale not_enough_coins active_seat_required
    no_such_seat empty_offer duplicate_card bean_not_in_game expiry_too_late offer_limit offer_closed offer_not_yours
    wrong_payment already_passed already_declined already_away not_away pause_not_allowed already_paused pause_limit
    not_paused away_limit discard_limit waiting_for_holiday cannot_undo
"""

example(OFFER, AnyAction)
example(Outcome(EVENTS, GAME))


class Actions(GameEndpoint):
    tag = "Play"

    def first_query(self) -> Query:
        return load_query(self.kwargs["id"], self.key)

    @operation("act", scope="play", idempotent=True, errors={403: "not_a_player", 409: REFUSALS})
    def post(self, id: UUID, body: AnyAction) -> Outcome:
        """Make a move.

        Post one of the game's `you.legal_actions` as it is, an `offer`, or `undo` while `you.can_undo`. The draw, the
        shuffle, the next turn and the end follow by themselves."""
        return self.outcome(play(id, self.caller.id, body, self.idempotency(body), row=self.first_row))

from uuid import UUID

from api_schema.operations import example, operation
from api_schema.strict import Input
from games.api.base import GameEndpoint
from games.api.examples import LOBBY
from games.projections.game import Game
from games.projections.summary import Summary
from games.selectors.games import by_invite_code
from games.selectors.lists import Listed
from games.services.lobby import join, leave
from games.services.opening import Entropy


class Joining(Input, frozen=True):
    invite_code: str | None = None
    """A private game needs it, unless you were invited by name."""
    entropy: Entropy | None = None
    """Your share of the seed: 1 to 64 ASCII letters or digits."""


example(Joining(LOBBY.invite_code, "k3"))


class Invite(GameEndpoint):
    route = "invites/<str:code>"

    @operation("getInvite", scope="read", anonymous=True)
    def get(self, code: str) -> Summary:
        """Look at a game before joining it."""
        return Listed(by_invite_code(code)).summary(self.viewer)


class Join(GameEndpoint):
    route = "games/<uuid:id>/join"

    @operation(
        "joinGame",
        scope="play",
        idempotent=True,
        errors={403: "bots_not_allowed seat_unavailable", 409: "already_joined not_open too_many_games"},
    )
    def post(self, id: UUID, body: Joining) -> Game:
        """Take a seat.

        Filling the last seat deals the cards."""
        return self.game(join(id, self.caller.id, body.invite_code, body.entropy, self.attempt(body)))


class Leave(GameEndpoint):
    route = "games/<uuid:id>/leave"

    @operation("leaveGame", scope="play", idempotent=True, errors={403: "not_a_player", 409: "not_open"})
    def post(self, id: UUID) -> Game:
        """Leave before the deal.

        The creator's leaving cancels the game. After the deal, the way out is the action `resign`."""
        return self.game(leave(id, self.caller.id, self.attempt()))

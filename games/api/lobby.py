"""The views of a game before the deal: joining, leaving, starting, removing a player, and rematches."""

from uuid import UUID

from api_schema.operations import example, operation
from api_schema.parsing import Input
from games.api.base import GameEndpoint
from games.api.examples import LOBBY
from games.projections.game import Game
from games.projections.summary import Summary
from games.selectors.games import by_invite_code
from games.selectors.lists import ListEntry
from games.services.lobby.create import Entropy
from games.services.lobby.join import join, leave
from games.services.lobby.manage import remove, start
from games.services.lobby.rematch import rematch
from games.store.save import awaited_column


class Joining(Input, frozen=True):
    invite_code: str | None = None
    """A private game needs it, unless you were invited by name."""
    entropy: Entropy | None = None
    """Your share of the seed: 1 to 64 ASCII letters or digits."""


class Starting(Input, frozen=True):
    house_bot: str = "steady"
    """Takes every empty seat. `GET /rules` lists them."""


class Removing(Input, frozen=True):
    player: UUID
    """The id of a player, of a house bot, or of an account that is invited by name."""
    new_code: bool = False
    """Also replace the invite code, so that the old one is of no use under another account."""


class Rematching(Input, frozen=True):
    entropy: Entropy | None = None
    """Your share of the seed: 1 to 64 ASCII letters or digits."""


example(Joining(LOBBY.invite_code, "k3"))
example(Starting())
example(Removing(LOBBY.players[2].id))
example(Rematching("k4"))

_CREATOR_ONLY = "not_a_player not_the_creator"


class Invite(GameEndpoint):
    @operation("getInvite", scope="read", anonymous=True)
    def get(self, code: str) -> Summary:
        """Look at a game before joining it."""
        record = by_invite_code(code)
        return ListEntry(record, awaited=awaited_column(record)).summary(self.viewer)


class Join(GameEndpoint):
    @operation(
        "joinGame",
        scope="play",
        idempotent=True,
        errors={403: "bots_not_allowed seat_unavailable", 409: "already_joined not_open too_many_games too_many_joins"},
    )
    def post(self, id: UUID, body: Joining) -> Game:
        """Take a seat, or accept an invitation.

        Filling the last seat deals the cards."""
        return self.game(join(id, self.caller.id, body.invite_code, body.entropy, self.idempotency(body)))


class Leave(GameEndpoint):
    @operation("leaveGame", scope="play", idempotent=True, errors={403: "not_a_player", 409: "not_open"})
    def post(self, id: UUID) -> Game:
        """Leave before the deal.

        The creator's leaving cancels the game. After the deal, the way out is the action `resign`."""
        return self.game(leave(id, self.caller.id, self.idempotency()))


class Start(GameEndpoint):
    @operation("startGame", scope="play", idempotent=True, errors={403: _CREATOR_ONLY, 409: "not_open"})
    def post(self, id: UUID, body: Starting) -> Game:
        """Fill the empty seats with house bots, and deal.

        For the creator. Invitations that are unanswered lapse."""
        return self.game(start(id, self.caller.id, body.house_bot, self.idempotency(body)))


class Remove(GameEndpoint):
    @operation(
        "removePlayer",
        scope="play",
        idempotent=True,
        errors={403: _CREATOR_ONLY, 409: "not_open not_in_game cannot_remove_creator"},
    )
    def post(self, id: UUID, body: Removing) -> Game:
        """Remove a player before the deal, or take back an invitation.

        For the creator. That account cannot join again until the creator invites it by name."""
        return self.game(remove(id, self.caller.id, body.player, body.new_code, self.idempotency(body)))


class Rematch(GameEndpoint):
    @operation(
        "rematch",
        scope="play",
        idempotent=True,
        errors={
            403: "not_a_player seat_unavailable",
            409: "not_over not_open too_many_games too_many_rematches too_many_joins",
        },
    )
    def post(self, id: UUID, body: Rematching) -> Game:
        """Play again with the same table.

        The first player to ask opens a private game with the same settings and house bots, and the others are invited.
        Whoever asks later joins it. The answer is the new game."""
        return self.game(rematch(id, self.caller.id, body.entropy, self.idempotency(body)))

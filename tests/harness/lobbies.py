"""Games that are not dealt yet, and what their players are told."""

from accounts.models.account import Account
from accounts.models.outbox import Notice


def a_lobby(creator, *joiners, seats=4, **settings):
    """The path of an open game."""
    game = creator.post("/games", {"seats": seats, **settings})
    for joiner in joiners:
        assert joiner.post(f"/games/{game['id']}/join", {"invite_code": game["invite_code"]}).status == 200
    return f"/games/{game['id']}"


def people(api, *names):
    """Accounts with a confirmed address each, such as ada@example.com."""
    players = [api.sign_up(name, email=f"{name}@example.com") for name in names]
    Account.objects.filter(username__in=names).update(email_confirmed=True)
    return players


def names(game):
    return [player["name"] for player in game["players"]]


def in_feed(player):
    """The player's open and running games, by path."""
    return {f"/games/{game['id']}": game for game in player.get("/me/changes")["games"]}


def notices(player):
    return list(Notice.objects.filter(channel__account=player.id).order_by("id").values_list("kind", flat=True))


def texts(player, game, **query):
    return [message["text"] for message in player.get(f"{game}/chat", **query)["messages"]]

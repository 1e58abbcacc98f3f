"""Standing orders."""

from games.bots.orders import default_orders
from games.bots.proxies import Proxies
from games.projections.lobby import Lobby


def proxies_at_deal(lobby: Lobby) -> Proxies:
    people = [player for player in lobby.players if player.kind == "human"]
    return Proxies(orders={p.seat: default_orders(p.kind) for p in people if p.seat is not None})

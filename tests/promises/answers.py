"""What the frozen club's members can read. It is stored with the club, and asked for again by later releases."""

from tests.promises import losses

UNDER_WAY = {"playing", "duel", "deputies", "undone"}  # of the club's games


def answers(member, club):
    """What a member can read of the club and that does not change with the time of asking."""
    games, player = club["games"], f"/players/{member.get('/me')['id']}"
    paths = ["/me", "/tokens", "/me/blocks", "/me/record", "/me/opponents", *club.get("tournaments", {}).values()]
    paths += [player, f"{player}/ratings", f"{player}/ratings?variant=duel"]
    paths += [f"/queue/{ticket['id']}" for ticket in member.get("/queue")["tickets"]]
    for name, game in games.items():
        if name in UNDER_WAY:
            parts = ["/events", "/orders", "/orders/reasons", "/chat"]
        else:
            parts = ["", "/export"] if name == "finished" else ["", "/orders", "/ratings", "/invitations"]
        paths += [f"/games/{game}{part}" for part in parts]
    read = {path: answer.json for path in paths if (answer := member.get(path)).status == 200}
    views = {name: view for name in games.keys() & UNDER_WAY if (view := member.look(games[name])).status == 200}
    positions = {name: {"hand": view["you"]["hand"], "table": view["table"]} for name, view in views.items()}
    return read | positions.pop("playing") | positions


def lost_answers(member, club):
    """What the member could read when the club was frozen, and can no longer."""
    return list(losses.from_data(club["answers"][member.token], answers(member, club)))

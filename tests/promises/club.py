"""The club that a release is frozen with: the harness's, and something of every later kind of stored data."""

from django.core.management import call_command

from games.services.ladder.ratings import rate_next
from games.services.ladder.records import count_next
from tests.harness.club import a_club
from tests.harness.tables import flip, plain_move, play_out, seat
from tests.harness.tournaments import resign, under_way, work


def a_full_club(api):
    """Return its members, and the ids of its games and tournaments with the requests that may be retried."""
    members, games = a_club(api)
    ada, bo, cy = members
    retries = []

    def post_with_key(member, path, body):
        request = {"path": path, "body": body, "key": f"key {len(retries)}"}
        answer = member.post(**request)
        assert answer.status < 300, answer
        retries.append({"token": member.token, "request": request, "status": answer.status})
        return answer

    post_with_key(ada, "/queue", {"seats": 2})
    games["finished duel"] = duel = bo.post("/queue", {"seats": 2})["game"]
    first = next(member for member in (ada, bo) if member.look(duel)["you"]["seat"] == 0)
    post_with_key(first, f"/games/{duel}/actions", plain_move(first.look(duel)))
    play_out(duel, [ada, bo])
    games["rated"] = cy.post("/queue", {"seats": 3, "house_bots_after": 0})["game"]
    play_out(games["rated"], [cy])
    rate_next()
    count_next()

    league = under_way(ada, members, format="league", rounds=1, deputies=True, run_outs=1)
    play_out(ada.get(league)["games"][0]["id"], members)
    work()
    call_command("compact", days=0, verbosity=0)  # the games that end from here on stay unpacked

    swiss = under_way(bo, members, name="콩 대회", seats=2, rounds=3)
    resign(bo.get(swiss)["games"][0], members)
    work()
    season = post_with_key(ada, f"{league}/next", {})["id"]
    tournaments = {"finished": league, "playing": swiss, "open": f"/tournaments/{season}"}

    games["duel"] = seat([ada, bo])
    flip(games["duel"], ada)
    games["deputies"] = seat(members, deputies=True, holidays="wait", seed="deputies")
    brief = {"seek": ["red"], "avoid": ["blue"], "keep": ["soy"], "stance": "generous"}
    assert bo.patch(f"/games/{games['deputies']}/orders", {"deputy": brief}).status == 200
    flip(games["deputies"], ada)
    assert bo.get(f"/games/{games['deputies']}/orders/reasons")["results"]
    games["invitations"] = lobby = post_with_key(bo, "/games", {"seats": 4, "deputies": True})["id"]
    assert bo.patch(f"/games/{lobby}/orders", {"deputy": brief}).status == 200
    for whom in ("ada", "eve@beans.example"):
        post_with_key(bo, f"/games/{lobby}/invitations", {"to": whom})
    post_with_key(bo, "/queue", {"seats": 3, "deputies": True})
    return members, {"games": games, "tournaments": tournaments, "retries": retries}

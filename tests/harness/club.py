"""A small club with something of everything, for the tests of backups and upgrades."""

from tests.harness.tables import flip, play_out, seat


def a_club(api):
    """Its members, and its games by what they are doing."""
    ada, bo, cy = members = [
        api.sign_up("ada", email="ada@beans.example", time_zone="Europe/Berlin"),
        api.sign_up("콩순이", locale="ko"),
        api.sign_up("cy", bot=True),
    ]
    games = {"finished": seat([ada], house_bots=["steady", "steady", "random"], seed="club")}
    play_out(games["finished"], [ada])
    games["playing"] = seat(members, rules="modern")
    flip(games["playing"], ada)
    assert ada.act(games["playing"], "offer", want=["blue"], key="an offer").status == 200
    assert bo.patch(f"/games/{games['playing']}/orders", {"plant": "always"}).status == 200
    games["open"] = cy.post("/games", {"seats": 5, "visibility": "public"})["id"]
    games["cancelled"] = bo.post("/games", {"seats": 3})["id"]
    assert bo.post(f"/games/{games['cancelled']}/leave").status < 300
    dee = api.sign_up("dee")
    for answer in (
        bo.post(f"/games/{games['playing']}/chat", {"text": "파란 콩 있어요\t\\N 🫘"}),
        cy.post(f"/games/{games['open']}/invitations", {"to": "ada"}),
        ada.post("/queue", {"seats": 4, "pace": "daily"}),
        ada.put(f"/me/blocks/{dee.id}"),
        ada.post("/reports", {"account": dee.id, "reason": "spam"}),
    ):
        assert answer.status < 300, answer
    return members, games

from datetime import timedelta

import pytest

from games.engine.actions import Accept, Away, Back, Flip, Harvest, MakeOffer, Pause, Resign, Resume
from games.engine.decide import decide
from tests.games.positions import NOW, a_game, after, kinds, refusal

HOUR = timedelta(hours=1)
PAUSED = after(a_game(), (1, Pause()))
DESERTED = after(a_game(house={3: "steady"}, fields={1: "red"}), (0, Away()), (1, Away()), (2, Away()))


@pytest.mark.parametrize(
    ("state", "action", "code"),
    [
        (a_game(public=True), Pause(), "pause_not_allowed"),
        (PAUSED, Pause(), "already_paused"),
        (after(a_game(), *[(0, Pause()), (1, Resume())] * 3), Pause(), "pause_limit"),
        (a_game(), Resume(), "not_paused"),
        (a_game(), Back(), "not_away"),
        (DESERTED, Away(), "already_away"),
    ],
)
def test_each_refusal_names_its_rule(state, action, code):
    assert refusal(state, 0, action) == code


def test_a_game_paused_with_five_hours_left_resumes_with_five():
    state = a_game(face_up="red red")
    pause_at, resume_at = state.deadline - 5 * HOUR, NOW + 200 * HOUR
    state = after(state, (0, MakeOffer(give=(1,), expires_in=3600)), (1, Pause()), now=pause_at)
    assert (state.paused, state.deadline, state.offers[0].expires_at) == (True, None, None)
    move = decide(state, 2, Resume(), resume_at)
    assert (move.state.deadline, move.state.offers[0].expires_at) == (resume_at + 5 * HOUR, resume_at + HOUR)
    assert move.events[0].seconds == (resume_at - pause_at).total_seconds()


def test_what_began_in_a_pause_gets_its_full_time():
    state = after(a_game(hands={0: ""}), (1, Pause()), now=NOW + 47 * HOUR)
    state = after(state, (0, Flip()), (0, MakeOffer(want=("red",))), now=NOW + 50 * HOUR)
    assert (state.deadline, state.offers[0].expires_at) == (None, None)
    state = after(state, (0, Resume()), now=NOW + 100 * HOUR)
    assert (state.deadline, state.offers[0].expires_at) == (NOW + 136 * HOUR, NOW + 130 * HOUR)


def test_a_pause_does_not_revive_an_offer_that_has_expired():
    state = after(a_game(face_up="red red"), (0, MakeOffer(give=(1,), expires_in=60)))
    assert refusal(after(state, (1, Pause()), now=NOW + HOUR), 1, Accept(1), NOW + HOUR) == "offer_closed"


def test_the_last_player_to_leave_pauses_the_game():
    last = decide(after(a_game(seats=3), (0, Away()), (1, Away())), 2, Resign(), NOW).events[-1]
    assert (kinds([last]), last.by, last.seat) == (["paused"], "rules", None)


@pytest.mark.parametrize(("action", "then"), [(Back(), []), (Resume(), []), (Harvest(0), ["harvested"])])
def test_any_action_brings_its_player_back_and_the_game_with_them(action, then):
    assert kinds(decide(DESERTED, 1, action, NOW).events) == ["seat_back", "resumed", *then]


def test_coming_back_does_not_end_another_players_pause():
    state = after(PAUSED, *[(seat, Away()) for seat in range(4)], (0, Back()))
    assert state.paused

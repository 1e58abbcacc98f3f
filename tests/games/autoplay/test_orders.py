from typing import get_args

import pytest

from games.autoplay.order_shapes import Why
from games.autoplay.orders.follow import EXPLANATIONS
from games.autoplay.state import REASONS_KEPT, Reason
from games.engine.actions import Away, Decline, MakeOffer, Pass, Plant, Withdraw
from tests.games.autoplay.by_mail import ByMail, done
from tests.games.positions import beans_of, fields_of, kinds

FAIR = {"get": ["grown"], "pay": ["not_grown"]}


@pytest.mark.parametrize(
    ("plant", "set_aside", "then"),
    [
        ("ask", "red", "red*2 -"),
        ("when_free", "soy red soy", "red*3 soy*2"),
        ("when_free", "red soy wax", "red*2 -"),
        ("always", "red soy wax", "wax soy"),
    ],
)
def test_plant(plant, set_aside, then):
    game = ByMail(fields={2: "red*2"}, set_aside={2: set_aside})
    game.order(2, plant=plant)
    assert fields_of(game.state, 2) == then


@pytest.mark.parametrize(
    ("open_turn", "hand", "fields", "then", "phase"),
    [
        ("when_free", "red red red", "-", "red*2 -", "trade"),
        ("when_free", "red soy", "-", "red -", "trade"),
        ("when_free", "red soy", "soy", "soy*2 red", "trade"),
        ("when_free", "", "-", "- -", "trade"),
        ("when_free", "red", "soy*2 wax*2", "soy*2 wax*2", "plant"),
        ("always", "red", "soy*2 wax*2", "red wax*2", "trade"),
    ],
)
def test_open_turn(open_turn, hand, fields, then, phase):
    game = ByMail(hands={0: hand}, fields={0: fields})
    game.order(0, open_turn=open_turn)
    assert (fields_of(game.state, 0), game.state.phase) == (then, phase)


def test_next_turn_waits_for_the_turn_runs_up_to_the_first_refusal_and_is_cleared():
    game = ByMail(set_aside={0: "red"}, hands={1: "soy wax"})
    plan = [{"type": "plant", "card": 201, "field": 1}, {"type": "buy_field"}, {"type": "flip"}]
    assert game.order(1, next_turn=plan) == []
    events = game.act(0, Plant(11, 0))
    assert (done(events, "orders"), game.autoplay.orders[1].next_turn) == (["planted"], ())
    seq = events[-1].seq
    assert game.autoplay.reasons == {
        1: (Reason(seq, "next_turn", 0), Reason(seq, "next_turn_refused", 1, "not_enough_coins"))
    }


def test_next_turn_runs_at_once_in_ones_turn_before_others_answer_and_before_open_turn():
    game = ByMail(hands={0: "soy soy"})
    game.order(1, pass_="always")
    plan = [{"type": "plant", "card": 101, "field": 1}, {"type": "flip"}, {"type": "offer", "want": ["팥"]}]
    events = game.order(0, next_turn=plan, open_turn="always")
    assert done(events, "orders") == ["planted", "flipped", "offer_made", "passed"]


def trading(hand="blue wax green", **orders):
    game = ByMail(face_up="red soy", hands={0: "red chili", 1: hand}, fields={0: "wax green", 1: "red blue"})
    game.order(1, **orders)
    return game


@pytest.mark.parametrize(
    ("rule", "give", "want", "accepted"),
    [
        (FAIR, (1,), "wax", True),
        (FAIR, (1,), "", True),
        (FAIR, (1, 101), "wax green", True),
        (FAIR, (), "wax", False),
        (FAIR, (1, 2), "", False),
        (FAIR, (1,), "blue", False),
        (FAIR, (1,), "stink", False),
        (FAIR, (1,), "wax green", False),
        ({**FAIR, "max_pay": 2}, (1,), "wax green", True),
        ({"get": ["Sojabohne"], "pay": ["blue"]}, (2,), "blue", True),
    ],
)
def test_trades(rule, give, want, accepted):
    events = trading(trades=[rule]).act(0, MakeOffer(give=give, want=tuple(want.split())))
    assert done(events, "orders") == ["traded"] * accepted


def test_orders_leave_alone_an_offer_that_the_player_declined():
    game = trading()
    game.act(0, MakeOffer(give=(1,)))
    game.act(1, Decline(1))
    assert game.order(1, trades=[FAIR]) == []


def test_orders_weigh_three_offers_from_a_proposer_in_a_turn_even_when_they_are_changed():
    game = trading(trades=[FAIR])
    for offer, bean in enumerate(("stink", "garden", "cocoa"), 1):
        game.act(0, MakeOffer(1, (1,), (bean,)))
        game.act(0, Withdraw(offer))
    assert kinds(game.act(0, MakeOffer(1, (1,), ("wax",)))) == ["offer_made"]
    assert game.order(1, trades=[FAIR, FAIR]) == []


@pytest.mark.parametrize(
    ("pass_", "to", "passes"), [("always", 1, 1), ("unless_offered", 1, 0), ("unless_offered", None, 1)]
)
@pytest.mark.parametrize("hand", ["blue", "stink"])
def test_a_pass_does_not_depend_on_the_hand_and_declines_nothing(pass_, to, passes, hand):
    game = trading(hand, trades=[FAIR], pass_=pass_)
    assert done(game.act(0, MakeOffer(to, (1,), ("blue",))), "orders") == ["passed"] * passes
    assert game.state.offers[0].declined == ()


@pytest.mark.parametrize(("hand", "give"), [("blue soy green wax", ("green",)), ("blue soy", ())])
def test_a_bid_pays_with_the_frontmost_bean_that_the_active_seat_grows_or_asks_for_a_gift(hand, give):
    game = trading(hand, trades=[{**FAIR, "bid": True}])
    assert [(offer.to, offer.give, offer.want) for offer in game.state.offers] == [(0, give, ("red",))]
    assert done(game.act(0, Decline(1)), "orders") == []


def test_trades_and_pass_lapse_after_until_turn():
    for until_turn, acts in ((1, ["traded", "passed"]), (0, [])):
        game = trading(trades=[FAIR], pass_="always", until_turn=until_turn)
        assert done(game.act(0, MakeOffer(give=(1,))), "orders") == acts


@pytest.mark.parametrize(
    ("end_trading", "phase"), [("ask", "trade"), ("when_settled", "trade"), ("when_passed", "plant_received")]
)
def test_once_all_have_passed_the_first_to_ask_gets_the_gift_and_trading_may_end(end_trading, phase):
    game = trading(pass_="always")
    game.order(0, give_away=["soy"], end_trading=end_trading)
    for seat, bean in ((2, "red"), (3, "soy"), (2, "soy")):
        game.act(seat, MakeOffer(0, want=(bean,)))
    assert done(game.act(2, Pass()), "orders") == []
    game.act(3, Pass())
    assert ([beans_of(seat.set_aside) for seat in game.state.seats[1:]], game.state.phase) == (["", "", "soy"], phase)


def test_a_gift_never_comes_out_of_the_hand():
    game = trading(pass_="always")
    game.order(0, give_away=["not_grown"])
    game.act(2, MakeOffer(0, want=("red", "chili")))
    game.act(2, Pass())
    assert kinds(game.act(3, Pass())) == ["passed"]


def test_an_away_seats_orders_come_before_the_clock_and_do_not_bring_it_back():
    game = trading(trades=[FAIR])
    game.act(1, Away())
    events = game.act(0, MakeOffer(give=(1,)))
    assert (done(events, "orders"), done(events, "clock"), game.state.seats[1].away) == (["traded"], ["passed"], True)


def test_only_the_latest_reasons_are_kept():
    game = trading(pass_="always")
    for offer in range(1, 30):
        passed = game.act(0, MakeOffer(give=(1,)))[-1]
        game.act(0, Withdraw(offer))
    assert (len(game.autoplay.reasons[1]), game.autoplay.reasons[1][-1]) == (REASONS_KEPT, Reason(passed.seq, "pass"))


def test_every_reason_has_its_sentence():
    assert set(EXPLANATIONS) == set(get_args(Why))

"""Which offers to accept, to counter and to make."""

from collections import Counter
from collections.abc import Sequence
from heapq import nlargest
from itertools import combinations, combinations_with_replacement, product
from math import prod
from typing import NamedTuple

from games.bots.shrewd.market import Market
from games.engine import actions as a
from games.engine.beans import Bean
from games.engine.rule_sets import MAX_OFFERS_A_TURN
from games.engine.state import Card
from games.projections.hand import View

OWN_TURN, OTHERS_TURN = 2, 1  # offers in a turn; one more may be a counter-offer
MARGIN = 0.03  # the least gain for which it trades
WORTH_ASKING = 0.3  # the least that it must expect of an offer to trouble anybody with it unasked
CHOICES = 3  # the best cards to give, and beans to get, from which it builds offers
WEIGHED = 5  # of those offers, how many it weighs in full


class Deal(NamedTuple):
    hope: float
    to: int | None
    give: tuple[Card, ...]
    want: tuple[Bean, ...]

    def offer(self, counters: int | None = None) -> a.MakeOffer:
        return a.MakeOffer(self.to, tuple([card.id for card in self.give]), self.want, counters=counters)


def trade(view: View) -> a.Action:
    you, made = view.you, MAX_OFFERS_A_TURN - view.you.offers_left
    limit = OWN_TURN if you.seat == view.table.active else OTHERS_TURN
    if made >= limit and not view.table.offers:
        return a.Pass()
    market = Market(view)
    offers = {offer.id: offer for offer in view.table.offers}
    best, most, spurned = None, MARGIN, None
    for action in you.legal_actions:
        if type(action) is a.Accept:
            offer, give = offers[action.offer], [card for card in market.cards if card.id in action.give]
            if (gain := market.gain(give, offer.give) - market.envy(offer.proposer, give)) > most:
                best, most = action, gain
            elif you.seat not in offer.declined:
                spurned = offer
    if best:
        return best
    for own in you.offers:  # a trade since may have turned it into a loss
        if market.gain([card for card in market.cards if card.id in own.give], offers[own.id].want) < 0:
            return a.Withdraw(own.id)

    def is_new(deal: Deal) -> bool:
        """Nobody takes an offer that gives no more, and asks no less, than one that is open to them."""
        return not any(
            offers[own.id].to in (None, deal.to)
            and {card.id for card in deal.give} <= set(own.give)
            and Counter(offers[own.id].want) <= Counter(deal.want)
            for own in you.offers
        )

    if spurned and made <= limit:
        for deal in filter(is_new, _deals(market, [spurned.proposer], MARGIN)):
            if any(card.bean in spurned.want for card in deal.give):
                return deal.offer(counters=spurned.id)
    if made < limit:
        # It has no memory, so it goes down the list by the number of its offers: the better ones have been made.
        for deal in filter(is_new, _deals(market, you.can_offer_to, WORTH_ASKING)[made:]):
            return deal.offer()
    return a.Pass()


def _deals(market: Market, rivals: Sequence[int], least: float) -> list[Deal]:
    """The offers worth making, the most hopeful first."""
    # Weighing an offer in full is slow, so they are first ranked by the sum of their cards' separate gains.
    gives = {give: sum([market.gain((card,), ()) for card in give]) for give in _gives(market, rivals)}
    wants = {want: sum([market.gain((), (bean,)) for bean in want]) for want in _wants(market)}
    ideas = []
    for (give, relief), (want, use) in product(gives.items(), wants.items()):
        if relief + use > least and len(want) <= len(give) + 1 and not any(card.bean in want for card in give):
            chances = {rival: chance for rival in rivals if (chance := market.chance(rival, give, want)) > 0.1}
            if chances:
                ideas.append(((relief + use) * max(chances.values()), give, want, chances))
    deals = [_addressed(market, *idea[1:]) for idea in nlargest(WEIGHED, ideas, key=lambda idea: idea[0])]
    return sorted([deal for deal in deals if deal.hope > least], key=lambda deal: -deal.hope)


def _gives(market: Market, rivals: Sequence[int]) -> list[tuple[Card, ...]]:
    sought = {bean for rival in rivals for bean in market.crops[rival]}
    if any(len(market.crops[rival]) < len(market.table.seats[rival].fields) for rival in rivals):
        sought |= {card.bean for card in market.cards[:3]}
    firsts = {card.bean: card for card in reversed(market.cards) if card.bean in sought}
    spare = sorted(firsts.values(), key=lambda card: -market.gain((card,), ()))[:CHOICES]
    pairs = [tuple([card for card in market.cards if card.bean == first.bean][:2]) for first in spare]
    return [(), *combinations(spare, 1), *combinations(spare, 2), *[pair for pair in pairs if len(pair) == 2]]


def _wants(market: Market) -> list[tuple[Bean, ...]]:
    in_sight = [*market.crops[market.me.seat], *[card.bean for card in market.table.face_up + market.hand[:2]]]
    gains = {bean: market.gain((), (bean,)) for bean in dict.fromkeys(in_sight)}
    needs = sorted([bean for bean in gains if gains[bean] > 0], key=lambda bean: -gains[bean])[:CHOICES]
    return [(), *combinations(needs, 1), *combinations_with_replacement(needs, 2)]


def _addressed(market: Market, give: tuple[Card, ...], want: tuple[Bean, ...], chances: dict[int, float]) -> Deal:
    """To the best partner, or to everybody if whoever is likely to take it is welcome to."""
    gains = {rival: market.gain(give, want) - market.envy(rival, give) for rival in chances}
    hopes: dict[int | None, float] = {rival: chances[rival] * gains[rival] for rival in chances}
    if len(gains) > 1 and min(gains.values()) > MARGIN:
        hopes[None] = (1 - prod([1 - chance for chance in chances.values()])) * sum(gains.values()) / len(gains)
    to = max(hopes, key=hopes.__getitem__)
    return Deal(hopes[to], to, give, want)

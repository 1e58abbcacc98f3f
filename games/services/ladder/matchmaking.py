"""Seating the players in the queue who can share a table.

Tickets that could sit together do not stay, so a queue grows long only with those that cannot. A join looks at
just the newest tickets, and costs the same however many wait. The sweep finds the tables that this misses, and has the
database leave out most of a crowd. Both choose with no lock, and then lock only the tickets of one table.
"""

from collections.abc import Iterator
from datetime import datetime
from itertools import cycle, islice
from math import ceil
from time import monotonic
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, F, Min, Q, QuerySet, Window
from django.db.models.functions import Coalesce, RowNumber
from django.utils import timezone

from accounts.blocks import blocked_pairs
from games.engine.rule_sets import DEFAULT_RULES, RULE_SETS
from games.models.ladder import FIRST_RATING, RATINGS, Ticket, variant_for
from games.selectors.ladder.queue import PACES, waiting
from games.services.ladder.grouping import Candidate, tables
from games.services.lobby.create import deal_table
from games.services.lobby.settings import GameSettings

FILLERS = ("shrewd", "steady")  # they take the empty seats in turn
NEWEST = 30  # the tickets that a join looks at
OLDEST = 100  # the tickets that a sweep adds to those, for people and for bots, with bots allowed and without
OLDEST_OF_ONE_OWNER = 10
TICKETS_A_SECOND = 1000  # finding the oldest reads the whole line, so a longer line is read less often
SWEEP_SECONDS = 0.5  # after this a sweep deals no more than one table for each line

_OWNER = Coalesce("account__owner", "account")


class Line(NamedTuple):
    """What tickets must have in common to sit together."""

    seats: int
    pace: str
    deputies: bool

    @property
    def tickets(self) -> Q:
        # `deputies=False` would become `NOT deputies`, for which SQLite uses no index.
        return Q(seats=self.seats, pace=self.pace, deputies__in=[self.deputies])


def seat_ticket(ticket: Ticket) -> None:
    """Deal a game for a new ticket, if the newest tickets of its line make a table with it."""
    line, now = Line(ticket.seats, ticket.pace, ticket.deputies), timezone.now()
    for table in _tables(line, _newest(line, now), now):
        if any(seated.id == ticket.id for seated in table):
            _deal(line, table)


def sweep_queue() -> None:
    """Expire old tickets, and seat those that no request did.

    Their range of ratings has widened, their time for house bots has come, they arrived at the same moment or behind a
    crowd, or a block or a holiday has ended.
    """
    now, until = timezone.now(), monotonic() + SWEEP_SECONDS
    if lapsed := list(Ticket.objects.filter(status="waiting", expires_at__lte=now).values_list("id", flat=True)[:500]):
        Ticket.objects.filter(id__in=lapsed, status="waiting").update(status="expired")
    lines = Ticket.objects.filter(status="waiting").values_list(*Line._fields)
    counted = lines.annotate(tickets=Count("id"), first_house_bots_at=Min("house_bots_at"))
    for *wishes, tickets, _ in counted.filter(Q(tickets__gte=F("seats")) | Q(first_house_bots_at__lte=now)):
        line = Line(*wishes)
        candidates = _newest(line, now)
        if tickets > NEWEST and int(now.timestamp()) % ceil(tickets / TICKETS_A_SECOND) == 0:
            candidates |= _oldest(line, now)
        for table in _tables(line, candidates, now):
            _deal(line, table)
            if monotonic() > until:
                break


def _newest(line: Line, now: datetime) -> set[Candidate]:
    # The limit comes before the accounts are looked at, or a crowd on holiday would have to be read through.
    newest = Ticket.objects.filter(line.tickets, status="waiting").order_by("-created_at").values_list("id", flat=True)
    return _candidates(line, waiting(now).filter(id__in=list(newest[:NEWEST])))


def _oldest(line: Line, now: datetime) -> set[Candidate]:
    """Return the oldest tickets of each sort, and of those whose time for house bots has come."""
    tickets = waiting(now).filter(line.tickets)
    found = _candidates(line, tickets.filter(house_bots_at__lte=now), OLDEST)
    for is_bot, bots_allowed in tickets.order_by().values_list("account__bot", "bots_allowed").distinct():
        alike = tickets.filter(account__bot=is_bot, bots_allowed=bots_allowed)
        numbered = alike.annotate(nth=Window(RowNumber(), partition_by=_OWNER, order_by="created_at"))
        chosen = numbered.filter(nth__lte=OLDEST_OF_ONE_OWNER).values_list("id", flat=True)[:OLDEST]
        found |= _candidates(line, Ticket.objects.filter(id__in=list(chosen)))
    return found


def _candidates(line: Line, tickets: QuerySet[Ticket], most: int | None = None) -> set[Candidate]:
    rating = RATINGS[variant_for(RULE_SETS[DEFAULT_RULES][line.seats])]._meta.model_name
    points = Coalesce(f"account__{rating}__points", FIRST_RATING)
    rows = tickets.annotate(owner=_OWNER, is_bot=F("account__bot"), points=points).values_list(*Candidate._fields)
    return {Candidate(*row) for row in rows[:most]}


def _tables(line: Line, tickets: set[Candidate], now: datetime) -> Iterator[list[Candidate]]:
    blocks = blocked_pairs([ticket.account_id for ticket in tickets])
    return tables(tickets, line.seats, blocks, PACES[line.pace].widens_every, now)


@transaction.atomic
def _deal(line: Line, table: list[Candidate]) -> None:
    """Deal a game for these tickets, unless one of them is no longer waiting."""
    ids = [ticket.id for ticket in table]
    # Tickets are always locked in the same order, which prevents deadlocks.
    locked = waiting(timezone.now()).filter(id__in=ids).select_related("account").select_for_update(of=["self"])
    accounts = [ticket.account for ticket in locked]
    if len(accounts) < len(table):
        return
    empty_seats = line.seats - len(accounts)
    wanted = GameSettings(
        line.seats,
        visibility="public",
        bots_allowed=empty_seats > 0 or any(account.bot for account in accounts),
        seating="by_time_zone" if line.deputies and line.pace == "daily" else "random",
        clock=PACES[line.pace].clock,
        deputies=line.deputies,
    )
    game = deal_table(accounts, wanted, islice(cycle(FILLERS), empty_seats))
    Ticket.objects.filter(id__in=ids).update(status="matched", game=game.id)

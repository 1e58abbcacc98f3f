"""How far behind the background work is. It is read from the database, so every server gives the same figures."""

from collections.abc import Iterator
from datetime import datetime

from django.db import Error
from django.db.models import Min
from django.utils import timezone
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from accounts.models.outbox import Notice
from games.models.game import Game


class Backlog(Collector):
    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            gauges = list(_gauges())
        except Error:
            gauges = []
        for name, meaning, value in [("database_up", "Whether the database answers.", bool(gauges)), *gauges]:
            yield GaugeMetricFamily(f"bohnanza_{name}", meaning, value)


def _gauges() -> Iterator[tuple[str, str, float]]:
    games, notices = Game.objects.filter(due_at__isnull=False), Notice.objects.all()
    game_due, notice_due = (rows.aggregate(first=Min("due_at"))["first"] for rows in (games, notices))
    yield "games_under_way", "Games that are open or playing.", games.count()
    yield "sweeper_late_seconds", "How long the most overdue game has waited for the sweeper.", _since(game_due)
    yield "outbox_notices", "Notices that have not been delivered.", notices.count()
    yield "outbox_late_seconds", "How long the most overdue notice has waited for a worker.", _since(notice_due)


def _since(time: datetime | None) -> float:
    return max((timezone.now() - time).total_seconds(), 0) if time else 0

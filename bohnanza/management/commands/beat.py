from typing import Any

from django.core.management.base import BaseCommand

from bohnanza import background


class Command(BaseCommand):
    help = "Run Celery's beat, which starts a sweep every second."

    def handle(self, *args: Any, **options: Any) -> None:
        background.run(workers=False, beat=True)

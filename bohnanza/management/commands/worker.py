from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from bohnanza import background


class Command(BaseCommand):
    help = "Run Celery workers for the clocks and for the deliveries."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--beat", action="store_true", help="run beat too")

    def handle(self, *args: Any, beat: bool, **options: Any) -> None:
        background.run(workers=True, beat=beat)

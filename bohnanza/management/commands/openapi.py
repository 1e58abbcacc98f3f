from typing import Any

from django.core.management.base import BaseCommand

from bohnanza.docs import document


class Command(BaseCommand):
    help = "Print the OpenAPI document."

    def handle(self, *args: Any, **options: Any) -> None:
        self.stdout.write(document())

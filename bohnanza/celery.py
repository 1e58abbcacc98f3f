import os
import pkgutil
from importlib import import_module

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "bohnanza.settings")


def configured() -> Celery:
    celery = Celery("bohnanza", set_as_current=False)
    celery.config_from_object("django.conf:settings", namespace="CELERY")
    return celery


app = configured()
app.set_default()
app.conf.beat_schedule = {}
app.conf.imports = [
    module.name
    for package in ("accounts.tasks", "games.tasks")
    for module in pkgutil.iter_modules(import_module(package).__path__, f"{package}.")
]

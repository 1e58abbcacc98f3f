from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

from bohnanza import environment
from bohnanza.settings.core import DATA_DIR


def _database() -> dict[str, Any]:
    url = environment.url("DATABASE_URL", "postgresql", "postgres")
    if not url:
        options = {"transaction_mode": "IMMEDIATE", "timeout": 20, "init_command": "PRAGMA synchronous = FULL"}
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "bohnanza.sqlite3", "OPTIONS": options}
    given: dict[str, Any] = environ.Env.db_url_config(url)
    if not given.get("NAME"):
        raise ImproperlyConfigured("DATABASE_URL must end in the name of a database: postgresql://USER@HOST:PORT/NAME.")
    # A dead server must be noticed in seconds, so that requests get a 503 and do not pile up.
    quick = {"connect_timeout": 2, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
    return given | {"ENGINE": "bohnanza.postgresql", "OPTIONS": quick | given.get("OPTIONS", {})}


DATABASES = {"default": _database() | {"CONN_MAX_AGE": None}}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

"""Logs and metrics."""

from bohnanza import environment
from bohnanza.monitoring import logs

LOGGING = logs.configuration()
METRICS_TOKEN = environment.secret("BOHNANZA_METRICS_TOKEN", 16)

"""When the service was running."""

from django.db import models


class Heartbeat(models.Model):
    """One row."""

    at = models.DateTimeField()  # the last sweep
    # After an outage, the running games are extended in the order of their ids. This is the last that was.
    extended_to = models.UUIDField(null=True)


class Gap(models.Model):
    """An outage: a time without a heartbeat."""

    began = models.DateTimeField(unique=True)
    ended = models.DateTimeField()

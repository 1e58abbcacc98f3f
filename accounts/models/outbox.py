from uuid import uuid4

from django.db import models

from accounts.models.account import Account


class Channel(models.Model):
    """One way to reach an account: its mail, a webhook or a device."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    account = models.ForeignKey(Account, models.CASCADE, related_name="channels")
    kind = models.CharField(max_length=16)  # mail, webhook, push
    enabled = models.BooleanField(default=True)


class Notice(models.Model):
    """Something to tell through one channel. It is written in the transaction of the move that it is about."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="notices")
    kind = models.CharField(max_length=32)
    game_id = models.UUIDField(null=True)
    version = models.IntegerField(db_default=0)
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)

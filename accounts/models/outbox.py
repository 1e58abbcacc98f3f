from uuid import uuid4

from django.db import models
from django.db.models import Q
from django.utils import timezone

from accounts.models.account import Account
from accounts.models.token import Token


class Channel(models.Model):
    """One way to reach an account: its mail, a webhook or a device."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    account = models.ForeignKey(Account, models.CASCADE, related_name="channels")
    kind = models.CharField(max_length=16)  # mail, webhook, push
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    address = models.TextField(default="")  # a URL or a Firebase device id. Mail uses the account's address
    format = models.CharField(max_length=16, default="")
    secret = models.TextField(default="")  # signs a webhook, or encrypts for a browser
    name = models.CharField(max_length=100, default="")
    token = models.ForeignKey(Token, models.CASCADE, null=True, related_name="channels")
    # A browser that turned push on in the pages has this in place of a token, so signing out deletes its device.
    session = models.ForeignKey("sessions.Session", models.CASCADE, null=True, related_name="+")

    lane = models.CharField(max_length=300, default="mail")  # the host that receives its deliveries
    free_at = models.DateTimeField(default=timezone.now)  # until then, it is leased to a worker or paused
    paused_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)  # when `free_at` was set
    sent_at = models.DateTimeField(null=True)
    failures = models.IntegerField(default=0)  # consecutive failed deliveries
    failing_since = models.DateTimeField(null=True)  # for mail, when the waiting mail was first refused

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["account"], condition=Q(kind="mail"), name="one_mail_channel"),
            models.UniqueConstraint(fields=["address"], condition=Q(kind="push"), name="one_owner_of_a_device"),
        ]


def unexpired() -> Q:
    """Return the condition that a channel does not belong to a token that has expired."""
    return Q(token__expires_at=None) | Q(token__expires_at__gt=timezone.now())


class Notice(models.Model):
    """A message that waits to be sent on one channel. It is saved in the same transaction as its move."""

    # There is no database constraint, because a move could then fail when a channel is deleted at the same moment.
    # `delete_expired` removes the notices of deleted channels.
    channel = models.ForeignKey(Channel, models.CASCADE, related_name="notices", db_constraint=False)
    kind = models.CharField(max_length=32)
    game_id = models.UUIDField(null=True)
    tournament_id = models.UUIDField(null=True)  # set instead of `game_id`
    version = models.IntegerField(db_default=0)
    created_at = models.DateTimeField()
    due_at = models.DateTimeField(db_index=True)
    attempts = models.IntegerField(db_default=0)
    # A random part of the message id, because row ids repeat after a restore. Release 1.0.0 left it empty.
    nonce = models.CharField(max_length=12, db_default="")
    push_wait_ends = models.DateTimeField(null=True)  # until then, this mail waits for its push to be answered


class Delivery(models.Model):
    """One of the latest attempts at a webhook, for its owner to look at."""

    channel = models.ForeignKey(Channel, models.CASCADE, related_name="deliveries", db_constraint=False)
    message_id = models.CharField(max_length=64)
    kind = models.CharField(max_length=32)
    game_id = models.UUIDField(null=True)
    attempt = models.IntegerField()
    at = models.DateTimeField()
    milliseconds = models.IntegerField()
    status = models.IntegerField(null=True)
    error = models.CharField(max_length=32)


class Letter(models.Model):
    """A mail that waits to be sent to any address. It may hold a secret link, so it is deleted once sent."""

    id = models.UUIDField(primary_key=True, default=uuid4)
    address = models.CharField(max_length=254)
    content = models.JSONField()
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now, db_index=True)
    failing_since = models.DateTimeField(null=True)  # when it was first refused


class Relay(models.Model):
    """One row, which says when the relay or provider last accepted a mail."""

    accepted_at = models.DateTimeField()

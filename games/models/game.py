"""A game, its events, its idempotency keys and its members."""

from django.conf import settings
from django.db import models
from django.db.models import Q

NOBODY = "nobody"  # in `Game.awaited`: house bots play the game to its end, and no person or tournament waits for it


class Game(models.Model):
    """One game. `games.store` reads and writes it, and `games.store.records.Record` is its decoded form."""

    id = models.UUIDField(primary_key=True)
    revision = models.IntegerField()  # counts every write, also those that add no event
    stamp = models.BigIntegerField()  # the last write's place in the feed: see `games.store.feed_cursor`
    status = models.CharField(max_length=16)
    public = models.BooleanField()
    # `Lobby.pace`, for the list of open games. It is nullable so that SQLite could add it without a rebuild.
    pace = models.CharField(max_length=8, null=True)  # noqa: DJ001
    invite_code = models.CharField(max_length=32, unique=True)
    awaited = models.TextField()  # for counting in SQL: "paused" if it is, then the ids of the accounts it waits on
    lobby = models.TextField()  # `Lobby` as JSON
    proxies = models.TextField()  # `AutoplayState` as JSON: orders, holidays and timers
    snapshot = models.BinaryField(null=True)
    snapshot_format = models.SmallIntegerField()
    created_at = models.DateTimeField()
    updated_at = models.DateTimeField()  # the last change that players can see
    saved_at = models.DateTimeField()  # the last write of any kind
    due_at = models.DateTimeField(null=True)  # when the sweeper has something to do
    packable_since = models.DateTimeField(null=True)  # when a dealt game ended; null again once it is packed

    class Meta:
        indexes = [
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="game_due"),
            models.Index(fields=["status", "updated_at", "id"], condition=Q(public=True), name="game_listed"),
            models.Index(fields=["packable_since"], condition=Q(packable_since__isnull=False), name="game_packable"),
        ]

    def __str__(self) -> str:
        return f"Game {self.id.hex[:8]}"


class StoredEvent(models.Model):
    """One event in a game's log. The database refuses to change it, and to delete it unless the log is packed."""

    pk = models.CompositePrimaryKey("game", "seq")
    game = models.ForeignKey(Game, models.PROTECT, related_name="events", db_index=False)
    seq = models.IntegerField()
    body = models.TextField()
    reasons = models.TextField(null=True)  # noqa: DJ001 (private, and no part of the event: see `games.store.reasons`)

    class Meta:
        db_table = "games_event"


class PackedLog(models.Model):
    """All the events of a game that is over, in place of its `StoredEvent` rows. The database refuses any change."""

    game = models.OneToOneField(Game, models.PROTECT)
    bodies = models.BinaryField()  # joined by NUL, and compressed with bzip2
    reasons = models.TextField(null=True)  # noqa: DJ001 (those of the events' rows that are worth keeping)


class Receipt(models.Model):
    """An idempotency key, with the events that its request led to. For other writes, `game` is the subject's id."""

    pk = models.CompositePrimaryKey("account", "key")
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, db_index=False, db_constraint=False)
    key = models.CharField(max_length=255)
    digest = models.CharField(max_length=32)
    game = models.ForeignKey(Game, models.PROTECT, db_index=False, db_constraint=False)
    after_seq = models.IntegerField()
    last_seq = models.IntegerField()

    class Meta:
        indexes = [models.Index(fields=["game"], name="receipt_game")]


class KeyPage(models.Model):
    """Some of an account's receipts for packed games: see `games.store.packed_keys`."""

    pk = models.CompositePrimaryKey("account", "first")
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, db_index=False, db_constraint=False)
    first = models.BigIntegerField()  # the lowest hash that belongs here; the range ends where the next page's begins
    entries = models.BinaryField()


class Member(models.Model):
    """An account's part in a game, copied from the lobby so that it can be queried. A move writes nothing here."""

    class Role(models.TextChoices):
        INVITED = "invited"
        JOINED = "joined"
        GONE = "gone"  # the row is kept, so that the feed can report that the account left

    class Pending(models.TextChoices):
        HOLIDAY = "holiday"  # booked, changed or ended
        DESERTED = "deserted"  # its player abandoned another public game
        ERASED = "erased"
        RENAMED = "renamed"
        HOURS = "hours"  # its time zone or its notice settings have changed

    game = models.ForeignKey(Game, models.PROTECT, related_name="members", db_index=False)
    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.PROTECT, related_name="memberships", db_index=False)
    role = models.CharField(max_length=8, choices=Role)
    unread = models.IntegerField(default=0)  # chat messages
    muted = models.BooleanField(default=False, db_default=False)  # the game's chat and nudges cause no notice
    # Null while the account is in a game that is open or playing, whose own row then says when it last changed.
    ended_at = models.DateTimeField(null=True)
    stamp = models.BigIntegerField(null=True)
    ended_as = models.CharField(max_length=16, blank=True)  # the game's last status, for those who were in it then
    # A change of the account that the game has yet to take in, and when a worker sees to it.
    pending = models.CharField(max_length=8, choices=Pending, null=True)  # noqa: DJ001
    due_at = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "account"], name="member_once")]
        indexes = [
            models.Index(fields=["account", "stamp"], name="member_feed"),
            models.Index(fields=["account", "ended_as", "ended_at", "game"], name="member_history"),
            models.Index(fields=["due_at"], condition=Q(due_at__isnull=False), name="member_due"),
        ]

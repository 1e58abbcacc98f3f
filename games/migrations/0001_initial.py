import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Game",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("revision", models.IntegerField()),
                ("stamp", models.BigIntegerField()),
                ("status", models.CharField(max_length=16)),
                ("public", models.BooleanField()),
                ("invite_code", models.CharField(max_length=32, unique=True)),
                ("awaited", models.TextField()),
                ("lobby", models.TextField()),
                ("proxies", models.TextField()),
                ("snapshot", models.BinaryField(null=True)),
                ("snapshot_format", models.SmallIntegerField()),
                ("created_at", models.DateTimeField()),
                ("updated_at", models.DateTimeField()),
                ("saved_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("began", models.DateTimeField(unique=True)),
                ("ended", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField()),
                ("extended_to", models.UUIDField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.CharField(blank=True, db_index=True, max_length=254)),
                ("declined", models.BooleanField(default=False)),
                ("created_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Ladder",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("results", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("invited", "Invited"), ("joined", "Joined"), ("gone", "Gone")], max_length=8
                    ),
                ),
                ("unread", models.IntegerField(default=0)),
                ("ended_at", models.DateTimeField(null=True)),
                ("stamp", models.BigIntegerField(null=True)),
                ("ended_as", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.IntegerField()),
                ("text", models.TextField()),
                ("offer", models.IntegerField(null=True)),
                ("version", models.IntegerField()),
                ("at", models.DateTimeField()),
                ("hidden", models.BooleanField(default=False)),
                ("key", models.CharField(blank=True, max_length=255)),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("board", models.CharField(max_length=8)),
                ("mu", models.FloatField(default=25)),
                ("sigma", models.FloatField(default=8.333333333333334)),
                ("points", models.IntegerField(default=1000)),
                ("games", models.IntegerField(default=0)),
                ("wins", models.IntegerField(default=0)),
                ("deadlines_met", models.IntegerField(default=0)),
                ("deadlines_missed", models.IntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Receipt",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "account", "key", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "account",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="games.game",
                    ),
                ),
                ("key", models.CharField(max_length=255)),
                ("digest", models.CharField(max_length=32)),
                ("after_seq", models.IntegerField()),
                ("last_seq", models.IntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="StoredEvent",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "game", "seq", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                (
                    "game",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="games.game",
                    ),
                ),
                ("seq", models.IntegerField()),
                ("body", models.TextField()),
            ],
            options={
                "db_table": "games_event",
            },
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("status", models.CharField(default="waiting", max_length=16)),
                ("seats", models.SmallIntegerField()),
                ("pace", models.CharField(max_length=16)),
                ("bots_allowed", models.BooleanField()),
                ("house_bots_at", models.DateTimeField(null=True)),
                ("created_at", models.DateTimeField()),
                ("expires_at", models.DateTimeField()),
                ("key", models.CharField(blank=True, max_length=255)),
                ("digest", models.CharField(blank=True, max_length=32)),
            ],
        ),
        migrations.CreateModel(
            name="Result",
            fields=[
                (
                    "game",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="result",
                        serialize=False,
                        to="games.game",
                    ),
                ),
                ("ended_at", models.DateTimeField()),
                ("number", models.BigIntegerField(default=4611686018427387904)),
                ("pending", models.BooleanField(default=True)),
                ("changes", models.JSONField(default=list)),
            ],
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="game_due"),
        ),
        migrations.AddIndex(
            model_name="game",
            index=models.Index(
                condition=models.Q(("public", True)), fields=["status", "updated_at", "id"], name="game_listed"
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="game",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="invitations", to="games.game"
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="invitee",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="invitations",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="invitation",
            name="inviter",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="invitations_sent",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="account",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="memberships",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="member",
            name="game",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="members", to="games.game"
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="author",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="messages",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="message",
            name="game",
            field=models.ForeignKey(
                db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="messages", to="games.game"
            ),
        ),
        migrations.AddField(
            model_name="rating",
            name="account",
            field=models.OneToOneField(
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="rating",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="account",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="tickets", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="ticket",
            name="game",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="+",
                to="games.game",
            ),
        ),
        migrations.AddIndex(
            model_name="result",
            index=models.Index(
                condition=models.Q(("pending", True)), fields=["number", "ended_at", "game"], name="result_next"
            ),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(fields=["account", "stamp"], name="member_feed"),
        ),
        migrations.AddIndex(
            model_name="member",
            index=models.Index(fields=["account", "ended_as", "ended_at", "game"], name="member_history"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("game", "account"), name="member_once"),
        ),
        migrations.AddConstraint(
            model_name="message",
            constraint=models.UniqueConstraint(fields=("game", "number"), name="message_once"),
        ),
        migrations.AddIndex(
            model_name="rating",
            index=models.Index(fields=["board", "points", "id"], name="rating_board"),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("status", "waiting")), fields=("seats", "pace", "account"), name="ticket_waits_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True), fields=("account", "key"), name="ticket_key_once"
            ),
        ),
    ]

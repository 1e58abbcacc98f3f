"""Copying the templates and their players in SQL. Copies are numbered, and their ids follow from their numbers."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from functools import partial
from hashlib import md5
from typing import Any, NamedTuple
from uuid import UUID

import msgspec
from msgspec.structs import replace

from benchmarks.capacity.model import PHONE_EVERY, SEATS
from benchmarks.capacity.templates import Template
from benchmarks.rig.copies import Database, connect_to_copy, copy_rows

EVENTS_KEPT = 240  # a mail reads this far back to tell of the last round
KEYS_KEPT_FOR = 30  # the number of last events whose idempotency keys are copied

_COPIES = """
    CREATE TABLE copies AS SELECT md5('game' || n - 1)::uuid AS id, n - 1 AS n, template, version
    FROM unnest(%s::uuid[], %s::integer[]) WITH ORDINALITY AS given(template, version, n) ORDER BY id
"""

_WAITING_MAIL = """
    INSERT INTO accounts_notice (channel_id, kind, game_id, created_at, due_at, push_wait_ends)
    SELECT c.id, 'your_move', game, now(), to_timestamp(due), to_timestamp(due)
    FROM unnest(%s::float[], %s::uuid[], %s::uuid[]) AS given(due, game, account)
    JOIN accounts_channel c ON c.account_id = account AND c.kind = 'mail'
"""


class WaitingMail(NamedTuple):
    """A mail whose push was sent before the run."""

    due: float
    game: int
    account: int


def game_id(game: int) -> UUID:
    return UUID(md5(f"game{game}".encode()).hexdigest())


def account_id(account: int) -> UUID:
    return UUID(md5(f"account{account}".encode()).hexdigest())


def token(account: int) -> str:
    return f"bhz_capacity{account}"


def account_at(game: int, seat: int, games: int) -> int:
    """Return the number of the account in a seat. There are as many accounts as games, so each plays in four."""
    return (game * SEATS + seat) % games


def copy_accounts(database: Database, player: Any, count: int) -> None:
    """Copy a player with its token, its mail channel and any device. Each copy has a confirmed address of its own."""
    each = f"(SELECT md5('account' || n)::uuid AS id, n FROM generate_series(0, {count - 1}) n)"
    name, owned = "'farmer' || c.n", f"account_id = '{player.id}'"
    personal = {"username": name, "folded_name": name, "email": f"{name} || '@example.com'", "email_confirmed": "true"}
    copy_rows(database, "accounts_account", each=each, where=f"id = '{player.id}'", id="c.id", **personal)
    digest, token_id = "encode(sha256(('bhz_capacity' || c.n)::bytea), 'hex')", "md5('token' || c.n)::uuid"
    copy_rows(database, "accounts_token", each=each, where=owned, digest=digest, id=token_id, account_id="c.id")
    own = {"id": "gen_random_uuid()", "account_id": "c.id"}
    copy_rows(database, "accounts_channel", each=each, where=f"{owned} AND kind = 'mail'", **own)
    phone = f"{owned} AND kind = 'push' AND c.n % {PHONE_EVERY} = 0"
    copy_rows(
        database, "accounts_channel", each=each, where=phone, address="t.address || c.n", token_id=token_id, **own
    )


def copy_games(database: Database, players: Sequence[Any], games: Sequence[Template]) -> None:
    """Make game number n a copy of `games[n]`, with copied accounts in the seats of `players`."""
    database.execute(_COPIES, [[game.id for game in games], [game.state.version for game in games]])
    numbers = [f"(c.n * {SEATS} + {seat}) % {len(games)}" for seat in range(SEATS)]
    names = {"replace(t.id::text, '-', '')": "replace(c.id::text, '-', '')", "t.invite_code": "md5(c.id::text)"}
    account = "CASE t.account_id"
    for player, number in zip(players, numbers, strict=True):
        names[f"'{UUID(player.id).hex}'"] = f"md5('account' || {number})"
        names[f"'\"{player.name}\"'"] = f"'\"farmer' || {number} || '\"'"
        account += f" WHEN '{player.id}' THEN md5('account' || {number})::uuid"
    renamed = {column: _replacing(f"t.{column}", names) for column in ("lobby", "awaited", "invite_code")}
    copy_rows(database, "games_game", each="copies", where="id = c.template", id="c.id", **renamed)
    own = {"game_id": "c.id", "account_id": f"{account} END"}
    copy_rows(database, "games_member", each="copies", where="game_id = c.template", **own)
    recent = f"game_id = c.template AND last_seq > c.version - {KEYS_KEPT_FOR}"
    copy_rows(database, "games_receipt", each="copies", where=recent, key="gen_random_uuid()", **own)
    with ThreadPoolExecutor() as threads:  # events take most of the time, so each core copies half
        list(threads.map(partial(_copy_events, database.info.dsn), ["id::text < '8'", "id::text >= '8'"]))
    database.execute("DROP TABLE copies")


def _copy_events(url: str, half: str) -> None:
    each = f"(SELECT * FROM copies WHERE {half})"
    recent = f"game_id = c.template AND seq > c.version - {EVENTS_KEPT}"
    with connect_to_copy(url) as database:
        copy_rows(database, "games_event", each=each, where=recent, game_id="c.id")


def _replacing(text: str, pairs: dict[str, str]) -> str:
    for old, new in pairs.items():
        text = f"replace({text}, {old}, {new})"
    return text


def set_deadlines(database: Database, games: Sequence[Template], deadlines: Mapping[int, int], began: int) -> None:
    """Bring these games' deadlines forward to so many seconds after `began`, in their snapshots and for the sweeper."""
    times = {number: datetime.fromtimestamp(began + at, UTC) for number, at in deadlines.items()}
    rows = [
        (msgspec.msgpack.encode(replace(games[number].state, deadline=time)), time, game_id(number))
        for number, time in times.items()
    ]
    with database.transaction():
        database.cursor().executemany("UPDATE games_game SET snapshot = %s, due_at = %s WHERE id = %s", rows)


def queue_waiting_mail(database: Database, mails: Sequence[WaitingMail], began: int) -> None:
    """Put the mails in the outbox, unless the server is a release that sends a mail together with its push."""
    if database.execute("SELECT FROM pg_attribute WHERE attname = 'push_wait_ends'").rowcount:
        times, games = [began + mail.due for mail in mails], [game_id(mail.game) for mail in mails]
        database.execute(_WAITING_MAIL, [times, games, [account_id(mail.account) for mail in mails]])

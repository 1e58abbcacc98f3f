import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from unittest.mock import patch

import pytest
import time_machine
from django.db import connection, transaction

from games.selectors import feed
from games.store import feed_cursor
from tests.harness.tables import a_table, plain_move, seat


class Follower:
    """What a phone knows, from the feed alone."""

    def __init__(self, player):
        self.player, self.query, self.games = player, {}, {}

    def sync(self):
        answer = self.player.get("/me/changes", **self.query)
        self.query = {"after": answer["cursor"]}
        self.games |= {game["id"]: game for game in answer["games"]}
        return [game["id"] for game in answer["games"]] + (self.sync() if answer["more"] else [])


def test_the_feed_begins_with_games_under_way_and_goes_on_with_changes(api):
    playing, (ada, bo, _) = a_table(api)
    lobby, gone = (bo.post("/games", {"seats": 3})["id"] for _ in range(2))
    bo.post(f"/games/{gone}/leave")
    phone = Follower(bo)
    assert phone.sync() == [playing, lobby]
    assert phone.sync() == []

    ada.post(f"/games/{playing}/actions", plain_move(ada.look(playing)))
    bo.post(f"/games/{lobby}/leave")

    assert phone.sync() == [playing, lobby]
    assert phone.games[lobby]["status"] == "cancelled"
    assert phone.sync() == []


def test_a_game_that_one_has_left_comes_a_last_time(api):
    ada, bo = api.sign_up(), api.sign_up()
    game = ada.post("/games", {"seats": 4, "visibility": "public"})["id"]
    bo.post(f"/games/{game}/join")
    phone = Follower(bo)
    phone.sync()
    bo.post(f"/games/{game}/leave")
    assert phone.sync() == [game]
    assert [player["id"] for player in phone.games[game]["players"]] == [ada.id]
    api.sign_up().post(f"/games/{game}/join")
    assert phone.sync() == []


def test_many_changes_come_in_pages(api, monkeypatch):
    monkeypatch.setattr(feed, "PAGE", 2)
    ada = api.sign_up()
    phone = Follower(ada)
    phone.sync()
    games = [ada.post("/games", {"seats": 3})["id"] for _ in range(5)]
    assert ada.get("/me/changes", **phone.query)["more"]
    assert phone.sync() == games


@contextmanager
def as_the_feed_is_read(write):
    """`write` comes after the feed has noted what is committed, and before it looks at any game."""

    def overtaken(*row):
        snapshot = feed_cursor.committed(*row)
        write()
        return snapshot

    with patch.object(feed, "committed", overtaken):
        yield


@pytest.mark.parametrize("ends", [False, True])
def test_a_game_that_changes_again_while_the_feed_is_read_is_in_that_answer(api, ends):
    ada = api.sign_up()
    phone = Follower(ada)
    phone.sync()
    game = ada.post("/games", {"seats": 3, "visibility": "public"})["id"]
    player, route = (ada, "leave") if ends else (api.sign_up(), "join")

    with as_the_feed_is_read(lambda: player.post(f"/games/{game}/{route}")):
        assert phone.sync() == [game]

    assert phone.games[game]["status"] == ("cancelled" if ends else "open")
    assert (phone.sync(), phone.sync()) == ([game], [])


def test_a_cursor_does_not_pass_writes_that_began_after_its_snapshot():
    """One of them may be in the answer while another, with a lower stamp, has yet to commit."""
    seen = feed_cursor.Seen(5).advanced(feed_cursor.Seen(10, holes=(7,)), upto=12)
    assert [stamp for stamp in range(5, 14) if stamp in seen] == [5, 6, 8, 9]


def test_a_forged_or_ancient_cursor_is_refused(api):
    ada, bo = api.sign_up(), api.sign_up()
    cursor = ada.get("/me/changes")["cursor"]
    assert ada.get("/me/changes", after="12").blamed == "after"
    assert bo.get("/me/changes", after=cursor).blamed == "after"
    with time_machine.travel(datetime.now(UTC) + timedelta(days=91)):
        assert ada.get("/me/changes", after=cursor).refusal == (410, "cursor_expired")


@pytest.mark.parametrize("page", [2, 500])
def test_no_change_is_skipped_under_eight_writers_that_commit_out_of_order(api, monkeypatch, page):
    """Each game changes once, so a skipped change would never be made good by a later one."""
    monkeypatch.setattr(feed, "PAGE", page)
    ada = api.sign_up()
    games = [seat([ada], house_bots=["steady"] * 2) for _ in range(40)]
    moves = {game: plain_move(ada.look(game)) for game in games}
    phone, done = Follower(ada), threading.Event()
    phone.sync()

    def move(game):
        with transaction.atomic():
            version = ada.post(f"/games/{game}/actions", moves[game])["game"]["version"]
            # Not a wait: each writer holds its transaction open for another time, so that commits overtake each other.
            time.sleep(random.Random(games.index(game)).random() / (10 if connection.vendor == "postgresql" else 500))
        connection.close()
        return version

    def follow():
        while not done.is_set():
            phone.sync()
        phone.sync()
        connection.close()

    with ThreadPoolExecutor(1) as reader, ThreadPoolExecutor(8) as writers:
        following = reader.submit(follow)
        try:
            versions = list(writers.map(move, games))
        finally:
            done.set()
    following.result()
    assert [phone.games[game]["version"] for game in games] == versions

"""Long polls and streams, through the front of a real server."""

import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
import urllib3

from tests.harness.tables import a_table, plain_move, play_out, seat


@pytest.fixture
def meanwhile():
    """Start a request that should wait, and check that it does."""
    with ThreadPoolExecutor(64) as pool:

        def start(call, *arguments, **more):
            future = pool.submit(call, *arguments, **more)
            time.sleep(0.4)
            assert not future.done(), future.result()
            return future

        yield start


def open_stream(server, player, path, **headers):
    headers["Authorization"] = f"Bearer {player.token}"
    return urllib3.request("GET", f"{server.url}/api/v1{path}", headers=headers, preload_content=False, timeout=20)


def messages(stream):
    fields = {}
    for line in stream:
        name, _, value = line.decode().rstrip("\n").partition(": ")
        if name:
            fields[name] = value
        elif fields:
            yield fields.pop("id"), json.loads(fields.pop("data"))


def test_a_move_at_one_server_wakes_the_waiters_at_another(serve, parts, meanwhile):
    first, second = serve(**parts), serve(**parts)
    game, (ada, bo, cy) = a_table(first.api)
    version, cursor = ada.look(game)["version"], cy.get("/me/changes")["cursor"]
    events = meanwhile(bo.via(second).get, f"/games/{game}/events", after=version, wait=60)
    feed = meanwhile(cy.via(second).get, "/me/changes", after=cursor, wait=60)

    ada.post(f"/games/{game}/actions", plain_move(ada.look(game)))

    assert [event["type"] for event in events.result(20)["events"]] == ["planted"]
    assert [(seen["id"], seen["version"]) for seen in feed.result(20)["games"]] == [(game, version + 1)]


def test_a_change_in_the_lobby_ends_the_wait(server, meanwhile):
    ada, bo = server.api.sign_up(), server.api.sign_up()
    game = ada.post("/games", {"seats": 3})
    waiting = meanwhile(ada.get, f"/games/{game['id']}/events", wait=60)
    bo.post(f"/games/{game['id']}/join", {"invite_code": game["invite_code"]})
    assert waiting.result(20).json == {"events": [], "version": 0, "more": False}


def test_a_wait_ends_empty_when_its_time_is_up(server, meanwhile):
    game, (ada, *_) = a_table(server.api)
    version = ada.look(game)["version"]
    assert meanwhile(ada.get, f"/games/{game}/events", after=version, wait=1).result(20)["events"] == []


def test_waiters_hold_no_thread_and_do_not_hold_up_a_shutdown(serve):
    server = serve()
    game, (ada, *_) = a_table(server.api)
    version = ada.look(game)["version"]
    with ThreadPoolExecutor(30) as pool:
        waiting = [pool.submit(ada.get, f"/games/{game}/events", after=version, wait=60) for _ in range(30)]
        time.sleep(2)
        assert ada.look(game).status == 200
        assert not any(future.done() for future in waiting)
        assert server.stop() == 0
        assert [future.result(5)["events"] for future in waiting] == [[]] * 30
    assert server.log.count("\n") == 1, server.log


def test_a_stream_of_events_resumes_and_ends_with_the_game(server):
    ada = server.api.sign_up()
    game = seat([ada], house_bots=["steady", "steady"])
    stream = open_stream(server, ada, f"/games/{game}/events/stream?after=1", **{"Last-Event-ID": "3"})
    assert stream.headers["Content-Type"] == "text/event-stream"
    version = play_out(game, [ada])["version"]

    received = list(messages(stream))

    assert [int(id) for id, _ in received] == list(range(4, version + 1))
    assert [event for _, event in received[:500]] == ada.get(f"/games/{game}/events", after=3)["events"]
    assert ada.get(f"/games/{game}/events/stream", after=version).status == 204


def test_the_feed_as_a_stream_resumes_from_its_last_id(server):
    game, (ada, bo, _) = a_table(server.api)
    stream = open_stream(server, bo, "/me/changes/stream")
    received = messages(stream)
    first_id, first = next(received)
    ada.post(f"/games/{game}/actions", plain_move(ada.look(game)))
    _, second = next(received)
    stream.close()

    assert second["games"][0]["version"] == first["games"][0]["version"] + 1
    resumed = open_stream(server, bo, "/me/changes/stream", **{"Last-Event-ID": first_id})
    assert next(messages(resumed))[1]["games"] == second["games"]
    resumed.close()

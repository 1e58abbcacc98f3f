import time
from datetime import datetime, timedelta

from redis import Redis

from tests.harness.programs import eventually
from tests.harness.tables import a_table


def by_the_clock(player, game):
    return [event for event in player.get(f"/games/{game}/events")["events"] if event["by"] == "clock"]


def test_a_deadline_that_passes_while_the_server_is_down_is_put_off(serve):
    server = serve()
    swept, players = a_table(server.api, clock={"move_seconds": 2})
    eventually(lambda: by_the_clock(players[0], swept))
    game, (ada, *_) = a_table(server.api, clock={"move_seconds": 10})
    deadline = datetime.fromisoformat(ada.look(game)["table"]["deadline"])
    server.kill()
    time.sleep(11)
    server.start()
    extended = eventually(lambda: by_the_clock(ada, game))[0]
    assert (extended["type"], extended["seconds"] > 10) == ("clock_extended", True)
    assert datetime.fromisoformat(extended["deadline"]) == deadline + timedelta(seconds=extended["seconds"])


def test_two_sweepers_meet_one_deadline_while_redis_is_flushed(serve, postgres, redis):
    parts = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    server, _ = serve(**parts), serve(**parts)
    game, (ada, *_) = a_table(server.api, clock={"move_seconds": 4})
    with Redis.from_url(redis.url) as broker:
        for _ in range(10):
            broker.flushall()
            time.sleep(0.5)
    eventually(lambda: by_the_clock(ada, game), 60)
    time.sleep(2)
    acted = [event["type"] for event in by_the_clock(ada, game) if event["type"] != "clock_extended"]
    assert acted == ["planted", "flipped", "passed"]

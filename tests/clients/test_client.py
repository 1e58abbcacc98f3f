"""The kit's client, through a relay that mistreats its requests on their way to a real server."""

import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import pytest
import urllib3
from bohnanza_kit import Client, Problem, Unreachable


@pytest.fixture
def relay(server):
    """Each POST takes the next of `mishaps`: "lose" the answer, or a status and headers to answer instead."""

    class Relay(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            mishap = relay.mishaps.pop(0) if relay.mishaps and self.command == "POST" else None
            if isinstance(mishap, tuple):
                return self.answer(*mishap, b"<h1>Oh no</h1>")
            real = urllib3.request(self.command, server.url + self.path, body=body, headers=dict(self.headers))
            return None if mishap == "lose" else self.answer(real.status, {}, real.data)

        do_POST = do_GET

        def answer(self, status, headers, body):
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay:
        Thread(target=relay.serve_forever, args=(0.01,)).start()
        relay.mishaps = []
        relay.client = Client(f" http://127.0.0.1:{relay.server_port}/api/v1/", server.api.sign_up(bot=True).token)
        relay.game = relay.client.request(
            "POST", "/games", {"seats": 3, "house_bots": ["steady"] * 2, "seating": "joined"}
        )
        yield relay
        relay.shutdown()


def plant(relay):
    return relay.client.act(relay.game["id"], relay.game["you"]["legal_actions"][0])


def test_an_action_whose_answer_is_lost_happens_once(relay):
    relay.mishaps = ["lose", (502, {})]
    assert plant(relay)["version"] == relay.game["version"] + 1


def test_it_waits_as_long_as_it_is_asked_to(relay):
    relay.mishaps, began = [(429, {"Retry-After": "1"})], time.monotonic()
    assert plant(relay)["version"] == relay.game["version"] + 1
    assert time.monotonic() - began >= 1


@pytest.mark.parametrize(("mishap", "error"), [("lose", Unreachable), ((503, {"Retry-After": "60"}), Problem)])
def test_its_patience_can_have_an_end(relay, mishap, error):
    relay.mishaps, relay.client.patience = [mishap], 0
    with pytest.raises(error, match=relay.client.server):
        plant(relay)


def test_a_malformed_request_is_told_its_field(relay):
    with pytest.raises(Problem, match=r"want: There is no such bean.*\(malformed\)"):
        relay.client.act(relay.game["id"], {"type": "offer", "want": ["pinto"]})

"""A client as the docs ask for: it retries with the same key, at either server, and notes what it was told."""

import time
from random import Random
from typing import Any, NamedTuple
from uuid import uuid4

import msgspec
import urllib3

from benchmarks.chaos.rig import PATIENCE_SECONDS


class Exchange(NamedTuple):
    began: float
    ended: float
    status: int  # 0 if the connection failed
    says_when_to_retry: bool
    is_move: bool


class Refusal(Exception):
    """Its argument is the problem's code."""


class Client:
    def __init__(self, servers: list[str], dice: Random) -> None:
        self.servers, self.dice = servers, dice
        self.pool = urllib3.PoolManager(retries=False, timeout=60)
        self.exchanges: list[Exchange] = []
        self.replays = 0

    def ask(self, token: str, path: str, body: object = None, key: str = "") -> Any:
        """Send a GET, or with a body a POST, whose idempotency key is a new one unless it is given."""
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        if body is not None:
            headers |= {"Content-Type": "application/json", "Idempotency-Key": key or uuid4().hex}
        until = time.monotonic() + PATIENCE_SECONDS
        while (response := self._once(path, body, headers)) is None or response.status >= 500:
            if time.monotonic() > until:
                raise TimeoutError(f"{path} was not answered in {PATIENCE_SECONDS} s")
            time.sleep(0.2 if response else 0.02)  # less than Retry-After asks, to see more of each outage
        self.replays += "Idempotent-Replayed" in response.headers
        answer = msgspec.json.decode(response.data)
        if response.status >= 400:
            raise Refusal(answer["code"])
        return answer

    def _once(self, path: str, body: object, headers: dict[str, str]) -> urllib3.BaseHTTPResponse | None:
        url, began = f"{self.dice.choice(self.servers)}/api/v1{path}", time.monotonic()
        method, data = ("GET", None) if body is None else ("POST", msgspec.json.encode(body))
        try:
            response = self.pool.request(method, url, body=data, headers=headers)
        except urllib3.exceptions.HTTPError:
            response = None
        told = (response.status, "Retry-After" in response.headers) if response else (0, False)
        self.exchanges.append(Exchange(began, time.monotonic(), *told, path.endswith("/actions")))
        return response

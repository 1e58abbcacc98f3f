"""An HTTP client that takes little of the cores that it shares with the server."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import closing
from time import perf_counter

import uvloop
from msgspec import Struct

_LENGTH = re.compile(rb"content-length: (\d+)", re.IGNORECASE)


def request(method: str, path: str, token: str, body: bytes = b"", key: str = "") -> bytes:
    lines = [f"{method} /api/v1{path} HTTP/1.1", "Host: 127.0.0.1", f"Authorization: Bearer {token}"]
    lines += [
        "Content-Type: application/json",
        f"Content-Length: {len(body)}",
        *[f"Idempotency-Key: {key}"] * bool(key),
    ]
    return "\r\n".join([*lines, "", ""]).encode() + body


class Run(Struct):
    seconds: float
    latencies: list[float]  # in the order of the requests, one connection after another

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds

    def milliseconds(self, share: float) -> float:
        return sorted(self.latencies)[int(len(self.latencies) * share)] * 1000


def run(port: int, connections: Sequence[Sequence[bytes]]) -> Run:
    """All connections at once. Each sends its next request when it has the whole answer to the last."""

    async def all_at_once() -> Run:
        began = perf_counter()
        latencies = await asyncio.gather(*(_in_turn(port, requests) for requests in connections))
        return Run(perf_counter() - began, [latency for each in latencies for latency in each])

    return uvloop.run(all_at_once())


async def _in_turn(port: int, requests: Sequence[bytes]) -> list[float]:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    latencies = []
    with closing(writer):
        for each in requests:
            sent = perf_counter()
            writer.write(each)
            await answer_from(reader)
            latencies.append(perf_counter() - sent)
    return latencies


async def answer_from(reader: asyncio.StreamReader) -> None:
    head = await reader.readuntil(b"\r\n\r\n")
    length = _LENGTH.search(head)
    body = await reader.readexactly(int(length[1])) if length else b""
    assert head.startswith(b"HTTP/1.1 20"), head + body

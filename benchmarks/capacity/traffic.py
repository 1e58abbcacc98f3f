"""Sending the planned requests on time, however slow the answers are, and taking the mail that they cause."""

import asyncio
import time
from collections import deque
from contextlib import suppress

from benchmarks.capacity.model import GRACE_SECONDS
from benchmarks.capacity.plan import Call

_CONNECTIONS = 128


class Sender:
    """Sends each call when it is due. One that must wait for a connection is timed from when it was due."""

    def __init__(self, port: int, began: float) -> None:
        self.port, self.began = port, began
        self.ready = asyncio.Queue[Call]()
        # Two moves of one game must not overtake each other. These are the games with a move under way.
        self.next_moves: dict[int, deque[Call]] = {}

    async def send(self, calls: list[Call]) -> None:
        async with asyncio.TaskGroup() as group:
            connections = [group.create_task(self._keep_sending()) for _ in range(_CONNECTIONS)]
            for call in calls:
                while (early := self.began + call.at - time.time()) > 0:
                    await asyncio.sleep(max(early, 0.001))  # uvloop would round a shorter sleep to none
                self._release(call)
            with suppress(TimeoutError):
                await asyncio.wait_for(self.ready.join(), GRACE_SECONDS)
            for connection in connections:
                connection.cancel()

    def _release(self, call: Call) -> None:
        if call.moves_in is not None:
            if call.moves_in in self.next_moves:
                self.next_moves[call.moves_in].append(call)
                return
            self.next_moves[call.moves_in] = deque()
        self.ready.put_nowait(call)

    async def _keep_sending(self) -> None:
        """Send calls over one connection. If it breaks, its call is left with no status, and another is opened."""
        reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
        try:
            while True:
                call = await self.ready.get()
                if reader.at_eof() or reader.exception():
                    writer.close()
                    reader, writer = await asyncio.open_connection("127.0.0.1", self.port)
                with suppress(ConnectionError, asyncio.IncompleteReadError):
                    writer.write(call.request)
                    head = await reader.readuntil(b"\r\n\r\n")
                    await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
                    call.answered_at, call.status = time.time() - self.began, int(head[9:12])
                self._finish(call)
        finally:
            writer.close()

    def _finish(self, call: Call) -> None:
        if call.moves_in is not None:
            if waiting := self.next_moves[call.moves_in]:
                self.ready.put_nowait(waiting.popleft())
            else:
                del self.next_moves[call.moves_in]
        self.ready.task_done()


class MailSink:
    """An SMTP server that only notes when each mail arrives. aiosmtpd would take a good part of a core."""

    def __init__(self, began: float) -> None:
        self.began, self.arrivals = began, list[float]()

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(ConnectionError, asyncio.IncompleteReadError, asyncio.CancelledError):
            writer.write(b"220 sink\r\n")
            while line := (await reader.readline()).upper():
                if line.startswith(b"DATA"):
                    writer.write(b"354 Go on\r\n")
                    await reader.readuntil(b"\r\n.\r\n")
                    self.arrivals.append(time.time() - self.began)
                writer.write(b"221 Bye\r\n" if line.startswith(b"QUIT") else b"250 OK\r\n")
        writer.close()

"""Sending the planned requests on time, however slow the answers are."""

import asyncio
import time
from collections import deque
from collections.abc import Sequence
from contextlib import closing, suppress
from itertools import cycle

from benchmarks.capacity.model import GRACE_SECONDS
from benchmarks.capacity.plan import Call

_CONNECTIONS = 128
_CALLS_A_CONNECTION = 100  # it then connects anew, so that a server that has come back gets its share


class Sender:
    """Sends each call when it is due. One that must wait for a connection is timed from when it was due.

    With several servers, a call whose connection breaks is sent again to the next, as a client would with the same key.
    """

    def __init__(self, ports: Sequence[int], began: float) -> None:
        self.ports, self.may_retry, self.began = cycle(ports), len(ports) > 1, began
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
        """Send calls over one connection after another, to the servers in turn."""
        while True:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                reader, writer = await asyncio.open_connection("127.0.0.1", next(self.ports))
                with closing(writer):
                    for _ in range(_CALLS_A_CONNECTION):
                        await self._exchange(await self.ready.get(), reader, writer)

    async def _exchange(self, call: Call, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        try:
            if writer.is_closing():
                raise ConnectionError
            writer.write(call.request)
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(head.partition(b"content-length: ")[2].partition(b"\r")[0]))
            call.answered_at, call.status = time.time() - self.began, int(head[9:12])
        finally:
            if call.status is None and self.may_retry:
                call.retries += 1
                self.ready.put_nowait(call)
            else:
                self._finish(call)
            self.ready.task_done()

    def _finish(self, call: Call) -> None:
        if call.moves_in is not None:
            if waiting := self.next_moves[call.moves_in]:
                self.ready.put_nowait(waiting.popleft())
            else:
                del self.next_moves[call.moves_in]

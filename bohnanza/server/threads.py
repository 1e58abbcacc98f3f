"""The threads that run Django for the event loop.

`loop.run_in_executor` would do the same, but its two linked futures and their locks take a twentieth of a move's time.
"""

import asyncio
import threading
from collections.abc import Callable
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

Given = TypeVar("Given")
Result = TypeVar("Result")


class Threads(Generic[Given, Result]):
    """Calls one blocking function in a few threads, in the order in which it was asked for."""

    def __init__(self, function: Callable[[Given], Result], count: int) -> None:
        self.function = function
        self.queue = SimpleQueue[tuple[Given, asyncio.Future[Result]]]()
        for _ in range(count):
            threading.Thread(target=self._work, name="django", daemon=True).start()

    def call(self, argument: Given) -> asyncio.Future[Result]:
        future: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self.queue.put((argument, future))
        return future

    def _work(self) -> None:
        while True:
            argument, future = self.queue.get()
            try:
                future.get_loop().call_soon_threadsafe(_finish, future, future.set_result, self.function(argument))
            except Exception as error:
                future.get_loop().call_soon_threadsafe(_finish, future, future.set_exception, error)


def _finish(future: asyncio.Future[Any], set_outcome: Callable[[Any], None], outcome: object) -> None:
    if not future.cancelled():
        set_outcome(outcome)

"""One thread for all local model work, most urgent first.

llama.cpp and torch each spin on every core, so running two at once is far slower than taking
turns. Long work calls `Lane.give_way` between steps, which runs anything more urgent on the spot.
"""

import asyncio
import heapq
import itertools
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import Future
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

from graphmem.inference.footprint import return_freed_memory
from graphmem.inference.interfaces import Urgency

T = TypeVar("T")

# Models give way to requests, and to Neo4j.
NICENESS = 5
_SECONDS_BETWEEN_TIDYING, _LONGEST_TURN_SECONDS = 10, 2


class _AbandonedError(Exception):
    """Nobody waits for this work any more."""


@dataclass(order=True)
class _Work:
    urgency: Urgency
    arrival: int
    call: Callable[[], Any] = field(compare=False)
    result: Future[Any] = field(compare=False, default_factory=Future)
    abandoned: bool = field(compare=False, default=False)


class Lane:
    def __init__(self) -> None:
        self._waiting: list[_Work] = []
        self._running: list[_Work] = []
        self._changed = threading.Condition()
        self._arrivals = itertools.count()
        self._closed = False
        self._thread = threading.Thread(target=self._serve, name="models", daemon=True)
        self._thread.start()

    def start(self, call: Callable[[], object], urgency: Urgency) -> None:
        """For work that delivers its results by itself."""
        self._queue(call, urgency)

    async def run(self, call: Callable[[], T], urgency: Urgency) -> T:
        work = self._queue(call, urgency)
        try:
            result: T = await asyncio.wrap_future(work.result)
        except asyncio.CancelledError:
            work.abandoned = True
            raise
        return result

    async def run_each(self, calls: Iterable[Callable[[], T]], urgency: Urgency) -> list[T]:
        """In turns with other work of that urgency. A turn lasts as long as the wait for it."""
        left, results = deque(calls), list[T]()

        def turn(asked: float) -> None:
            now = time.monotonic()
            until = now + min(now - asked, _LONGEST_TURN_SECONDS)
            results.append(left.popleft()())
            while left and time.monotonic() < until:
                results.append(left.popleft()())

        while left:
            await self.run(partial(turn, time.monotonic()), urgency)
        return results

    @property
    def is_here(self) -> bool:
        """Whether the caller is work that runs in this lane."""
        return threading.current_thread() is self._thread

    def give_way(self) -> None:
        """From inside running work: let more urgent work pass, and stop if no one is waiting."""
        current = self._running[-1]
        while work := self._take_more_urgent_than(current.urgency):
            self._perform(work)
        if current.abandoned or self._closed:
            raise _AbandonedError

    def close(self, timeout: float) -> None:
        """Wait for the current step: exiting in the middle of native code can crash."""
        with self._changed:
            self._closed = True
            self._changed.notify()
        self._thread.join(timeout)

    def _queue(self, call: Callable[[], object], urgency: Urgency) -> _Work:
        work = _Work(urgency, next(self._arrivals), call)
        with self._changed:
            heapq.heappush(self._waiting, work)
            self._changed.notify()
        return work

    def _take_more_urgent_than(self, urgency: Urgency) -> _Work | None:
        with self._changed:
            if self._waiting and self._waiting[0].urgency < urgency:
                return heapq.heappop(self._waiting)
        return None

    def _serve(self) -> None:
        if sys.platform == "linux":  # Elsewhere it would lower the whole process.
            os.nice(NICENESS)
        tidy_at = 0.0
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._waiting or self._closed)
                if self._closed:
                    return
                work = heapq.heappop(self._waiting)
            self._perform(work)
            if time.monotonic() > tidy_at:
                return_freed_memory()
                tidy_at = time.monotonic() + _SECONDS_BETWEEN_TIDYING

    def _perform(self, work: _Work) -> None:
        if not work.result.set_running_or_notify_cancel():
            return
        self._running.append(work)
        try:
            work.result.set_result(work.call())
        except Exception as error:
            work.result.set_exception(error)
        finally:
            self._running.pop()

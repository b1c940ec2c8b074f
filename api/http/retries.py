"""Telling a retried batch from one that was really sent twice.

Honcho's SDKs send no Idempotency-Key, and repeat a POST after a time-out, a lost connection or a
5xx. So a batch counts as a retry only if an identical one went without its reply a moment ago.
"""

import asyncio
import contextlib
import time
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from graphmem.db.graph import Graph
from graphmem.domain.ids import new_id
from graphmem.errors import UnavailableError
from graphmem.store.tenancy import receipts

from .disconnects import client_leaves_before
from .errors import AnyRequest, status_of

T = TypeVar("T")

PARKED_SECONDS = receipts.PARKED_SECONDS
MAX_PARKED = 1_000
_SDK_HEADER = "X-Honcho-Host"
# Another client that leaves sooner never meant to wait, and so will not try again.
_SHORTEST_TIME_OUT = 0.5


class _Parked(NamedTuple):
    fingerprint: str
    key: str
    expiry: float


class ParkedKeys:
    """The keys of requests whose reply was lost. Each serves one identical request.

    A key waits here until the graph has it, where every process finds it.
    """

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._parked: deque[_Parked] = deque(maxlen=MAX_PARKED)
        self._moving: dict[asyncio.Task[None], str] = {}
        self._process = new_id()

    def park(self, fingerprint: str, key: str) -> None:
        self._parked.append(_Parked(fingerprint, key, self._clock() + PARKED_SECONDS))

    def take(self, fingerprint: str) -> str | None:
        while self._parked and self._parked[0].expiry < self._clock():
            self._parked.popleft()
        for parked in self._parked:
            if parked.fingerprint == fingerprint:
                self._parked.remove(parked)
                return parked.key
        return None

    async def write_once(
        self,
        request: AnyRequest,
        fingerprint: str,
        write: Callable[[str], Awaitable[T]],
        graph: Graph,
    ) -> T:
        """Run `write` to its end with a key that this request's retry, if any, will get too."""
        arrived = self._clock()
        parked = await self._take_anywhere(graph, fingerprint)
        key = parked or f"random:{new_id()}"
        is_sdk = _SDK_HEADER in request.headers
        if is_sdk:
            await self._note_under_way(graph, fingerprint, key)
        writing = asyncio.ensure_future(write(key))
        # The key is parked as the client leaves, since the retry may overtake the commit.
        if await client_leaves_before(request, writing):
            is_lost = is_sdk or bool(parked) or self._clock() - arrived >= _SHORTEST_TIME_OUT
        else:
            is_lost = _failed_on_our_side(writing)
        if is_lost:
            self.park(fingerprint, key)
            self._meanwhile(fingerprint, self._move_to(graph, self._parked[-1]))
        elif is_sdk:
            self._meanwhile(fingerprint, _note_answered(graph, fingerprint, key))
        return await asyncio.shield(writing)

    def _meanwhile(self, fingerprint: str, work: Coroutine[None, None, None]) -> None:
        moving = asyncio.create_task(work)
        self._moving[moving] = fingerprint
        moving.add_done_callback(self._moving.pop)

    async def _note_under_way(self, graph: Graph, fingerprint: str, key: str) -> None:
        """In case this process dies between the commit and the reply."""
        try:
            await receipts.park(graph, fingerprint, key, self._process)
        except UnavailableError:
            self.park(fingerprint, key)
            raise

    async def _take_anywhere(self, graph: Graph, fingerprint: str) -> str | None:
        """No copy may stay behind, or it would swallow a batch that is really new."""
        while moving := [task for task, its in self._moving.items() if its == fingerprint]:
            await asyncio.wait(moving)
        if (key := self.take(fingerprint)) is None:
            return await receipts.take_parked(graph, fingerprint, self._process)
        try:  # A move that failed may have committed.
            await receipts.unpark(graph, fingerprint, key)
        except UnavailableError:
            self.park(fingerprint, key)
            raise
        return key

    async def _move_to(self, graph: Graph, parked: _Parked) -> None:
        with contextlib.suppress(UnavailableError):
            await receipts.park(graph, parked.fingerprint, parked.key)
            if parked in self._parked:
                self._parked.remove(parked)


@dataclass(frozen=True)
class Once:
    """Gives a write the key of its receipt, which is the same when the request is a retry."""

    request: AnyRequest
    parked: ParkedKeys
    idempotency_key: str | None
    graph: Graph

    async def write(
        self,
        fingerprint: str,
        write: Callable[[str], Awaitable[T]],
        identifies_itself: bool = False,
    ) -> T:
        if self.idempotency_key:
            return await write(f"client:{self.idempotency_key}")
        if identifies_itself:
            return await write(f"stamped:{fingerprint}")
        return await self.parked.write_once(self.request, fingerprint, write, self.graph)


async def _note_answered(graph: Graph, fingerprint: str, key: str) -> None:
    with contextlib.suppress(UnavailableError):
        await receipts.unpark(graph, fingerprint, key)


def _failed_on_our_side(finished: asyncio.Future[T]) -> bool:
    """The commit may have gone through all the same, with only Neo4j's answer lost."""
    error = finished.exception()
    return error is not None and status_of(error) >= 500

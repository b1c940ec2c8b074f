"""Telling a retried batch from one that was really sent twice.

Honcho's SDKs send no Idempotency-Key, and repeat a POST after a time-out, a lost connection or a
5xx. So a batch counts as a retry only if an identical one went without its reply a moment ago.
"""

import asyncio
import time
from collections import deque
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from graphmem.ids import new_id

from .disconnects import client_leaves_before
from .errors import AnyRequest, status_of

T = TypeVar("T")

PARKED_SECONDS = 120
MAX_PARKED = 1_000


class _Parked(NamedTuple):
    fingerprint: str
    key: str
    expiry: float


class ParkedKeys:
    """The keys of requests whose reply was lost. Each serves one identical request."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._parked: deque[_Parked] = deque(maxlen=MAX_PARKED)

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
        self, request: AnyRequest, fingerprint: str, write: Callable[[str], Awaitable[T]]
    ) -> T:
        """Run `write` to its end with a key that this request's retry, if any, will get too."""
        key = self.take(fingerprint) or f"random:{new_id()}"
        writing = asyncio.ensure_future(write(key))
        # The key is parked as the client leaves, since the retry may overtake the commit.
        if await client_leaves_before(request, writing) or _failed_on_our_side(writing):
            self.park(fingerprint, key)
        return await asyncio.shield(writing)


@dataclass(frozen=True)
class Once:
    """Gives a write the key of its receipt, which is the same when the request is a retry."""

    request: AnyRequest
    parked: ParkedKeys
    idempotency_key: str | None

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
        return await self.parked.write_once(self.request, fingerprint, write)


def _failed_on_our_side(finished: asyncio.Future[T]) -> bool:
    """The commit may have gone through all the same, with only Neo4j's answer lost."""
    error = finished.exception()
    return error is not None and status_of(error) >= 500

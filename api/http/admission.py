"""Overload. Each workspace has its own turnstile, so that a busy one waits behind itself."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager

from litestar.exceptions import ServiceUnavailableException, TooManyRequestsException
from litestar.middleware import ASGIMiddleware
from litestar.types import ASGIApp, Receive, Scope, Send

from graphmem.settings import Settings

# Well inside the 60 seconds after which Honcho's SDKs give up.
_PATIENCE_SECONDS = 30


class Admission(ASGIMiddleware):
    def __init__(self) -> None:
        self._turnstiles: dict[Hashable, asyncio.Semaphore] = {}
        self._present: Counter[Hashable] = Counter()
        self._total = 0

    async def handle(self, scope: Scope, receive: Receive, send: Send, next_app: ASGIApp) -> None:
        workspace = scope["path_params"].get("workspace_id")
        if workspace is None:
            return await next_app(scope, receive, send)
        settings: Settings = scope["litestar_app"].state.engine.settings
        # Chats and searches take turns on the models. Waiting for the queue takes no work.
        lane = scope["path_template"].rpartition("/")[2]
        lane = {"recall": "search", "prose": "chat"}.get(lane, lane)
        lanes = {"chat": settings.workspace_chats, "wait": settings.workspace_waiting}
        lanes["search"] = settings.workspace_searches
        key = scope["auth"].organization, workspace, lane if lane in lanes else None
        async with self._turn(key, lanes.get(lane, settings.workspace_requests), settings):
            return await next_app(scope, receive, send)

    @asynccontextmanager
    async def _turn(self, key: Hashable, at_once: int, settings: Settings) -> AsyncIterator[None]:
        if self._present[key] >= at_once + settings.workspace_waiting:
            raise _too_many(at_once)
        if self._total >= settings.max_requests:
            raise ServiceUnavailableException("The server has as many requests as it can hold.")
        turnstile = self._turnstiles.setdefault(key, asyncio.Semaphore(at_once))
        self._present[key] += 1
        self._total += 1
        try:
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    await turnstile.acquire()
            except TimeoutError:
                raise _too_many(at_once) from None
            try:
                yield
            finally:
                turnstile.release()
        finally:
            self._total -= 1
            self._present[key] -= 1
            if not self._present[key]:
                del self._present[key], self._turnstiles[key]


def _too_many(at_once: int) -> TooManyRequestsException:
    return TooManyRequestsException(
        f"This workspace is served {at_once} such requests at a time, and too many are waiting. "
        "Nothing was written."
    )

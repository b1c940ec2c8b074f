"""The order of a session's jobs, of which one worker may run several at once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from graphmem.queue.jobs import Job


class Turns:
    """Jobs must be entered in the order in which they were claimed."""

    def __init__(self) -> None:
        self.claiming = asyncio.Lock()
        self._running: dict[str, tuple[tuple[object, ...], asyncio.Event]] = {}

    @contextmanager
    def entered(self, job: Job) -> Iterator[None]:
        ended = asyncio.Event()
        self._running[job.token] = (job.kind, job.workspace, job.session), ended
        try:
            yield
        finally:
            del self._running[job.token]
            ended.set()

    async def wait_for_earlier(self, job: Job) -> None:
        tokens = [*self._running]
        earlier = (
            [self._running[it] for it in tokens[: tokens.index(job.token)]]
            if job.token in tokens
            else []
        )
        for place, ended in earlier:
            if place == (job.kind, job.workspace, job.session):
                await ended.wait()

"""The order of a session's jobs, of which one worker may run several at once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile

from graphmem.queue.jobs import Job, Kind


class Turns:
    """Jobs must be entered in the order in which they were claimed."""

    def __init__(self) -> None:
        self.claiming = asyncio.Lock()
        self._running: dict[str, tuple[Job, asyncio.Event]] = {}

    def busy(self, kind: Kind) -> list[list[str]]:
        """The workspace and session of each running job."""
        running = (job for job, _ in self._running.values() if job.kind == kind)
        return [[it.workspace, it.session] for it in running if it.session]

    @contextmanager
    def entered(self, job: Job) -> Iterator[None]:
        ended = asyncio.Event()
        self._running[job.token] = job, ended
        try:
            yield
        finally:
            del self._running[job.token]
            ended.set()

    async def wait_for_earlier(self, job: Job) -> None:
        running = [*self._running.values()] if job.token in self._running else []
        for other, ended in takewhile(lambda it: it[0].token != job.token, running):
            if (other.kind, other.workspace, other.session) == (
                job.kind,
                job.workspace,
                job.session,
            ):
                await ended.wait()

"""Whose turn it is among the jobs that one worker runs at once."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import takewhile

from graphmem.queue.jobs import Job, Kind


@dataclass
class _Running:
    """It has `passed` once it has ended, or has turned out to be long."""

    job: Job
    is_long: bool = False
    passed: asyncio.Event = field(default_factory=asyncio.Event)
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class Turns:
    """Jobs must be entered in the order in which they were claimed."""

    def __init__(self) -> None:
        self.claiming = asyncio.Lock()
        self._running: dict[str, _Running] = {}
        self._filling: set[Kind] = set()

    def busy(self, kind: Kind) -> list[list[str]]:
        """The workspace and session of each running job."""
        jobs = (it.job for it in self._of(kind))
        return [[it.workspace, it.session] for it in jobs if it.session]

    def with_long_jobs(self, kind: Kind) -> set[str]:
        """Each of these workspaces makes room for one job of another."""
        return {it.job.workspace for it in self._of(kind) if it.is_long}

    def join_group(self, kind: Kind, slots: int) -> bool:
        """Whether a job may start. A group is open from when half the slots are free."""
        slow = self.with_long_jobs(kind)
        if sum(it.job.workspace not in slow for it in self._of(kind)) <= slots // 2:
            self._filling.add(kind)
        return kind in self._filling

    @contextmanager
    def entered(self, job: Job) -> Iterator[None]:
        running = self._running[job.token] = _Running(job)
        try:
            yield
        finally:
            del self._running[job.token]
            self._filling.discard(job.kind)
            running.passed.set()
            running.ended.set()

    async def wait_for_earlier(self, job: Job) -> None:
        """For those of its session."""
        running = self._of(job.kind) if job.token in self._running else []
        for earlier in takewhile(lambda it: it.job.token != job.token, running):
            if (earlier.job.workspace, earlier.job.session) == (job.workspace, job.session):
                await earlier.ended.wait()

    def mark_long(self, job: Job) -> None:
        if own := self._running.get(job.token):
            own.is_long = True
            own.passed.set()

    async def give_way(self, job: Job, slots: int) -> None:
        """Between the steps of a long job: with no slot to spare, another workspace goes first."""
        self.mark_long(job)
        running, slow = self._of(job.kind), self.with_long_jobs(job.kind)
        others = [it for it in running if it.job.workspace not in slow]
        if others and len(running) > slots:
            await others[0].passed.wait()

    def _of(self, kind: Kind) -> list[_Running]:
        return [it for it in self._running.values() if it.job.kind == kind]

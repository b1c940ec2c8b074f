"""Taking jobs off the queue. Any number of workers can share one graph."""

import asyncio
import contextlib
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from graphmem.derive import deriver
from graphmem.engine import Engine
from graphmem.errors import GraphmemError, UnavailableError
from graphmem.inference.interfaces import Models
from graphmem.jobs import housekeeping, indexing, queue
from graphmem.jobs.queue import Job, Kind, Result

log = logging.getLogger(__name__)

Handler = Callable[[Engine, Models, Job], Awaitable[Result | None]]

HANDLERS: dict[Kind, Handler] = {
    "derive": deriver.derive,
    "embed": indexing.embed,
    "reembed": indexing.reembed,
}
_POLL_SECONDS = 1.0
_SWEEP_SECONDS = 600.0
_RELEASE_SECONDS = 2.0
_LONGEST_DELAY_SECONDS = 600.0


async def work(engine: Engine) -> None:
    """Run until cancelled. Each kind of job has its own loop, so that none waits for another."""
    try:
        models = await engine.loaded_models(patience=None)
    except UnavailableError:
        await asyncio.Event().wait()  # The jobs keep for a worker that has models.
        raise
    async with asyncio.TaskGroup() as loops:
        for kind in HANDLERS:
            step = partial(work_once, engine, models, kind)
            loops.create_task(_repeat(step, engine.listen_for_jobs(), _POLL_SECONDS))
        tidy = partial(housekeeping.tidy, engine.graph, models.embedder.name)
        loops.create_task(_repeat(tidy, asyncio.Event(), _SWEEP_SECONDS))


async def work_once(engine: Engine, models: Models, kind: Kind) -> bool:
    """Do the job that has been due longest, and say whether there was one."""
    job = await queue.claim(engine.graph, kind, engine.settings.job_lease_seconds)
    if job:
        await perform(engine, models, job)
    return job is not None


async def perform(engine: Engine, models: Models, job: Job) -> None:
    graph = engine.graph
    if job.attempts > engine.settings.job_attempts:
        return await queue.fail(graph, job, "Its worker died or stalled at every attempt.")
    heartbeat = asyncio.create_task(_keep_lease(engine, job))
    try:
        await queue.finish(graph, job, await HANDLERS[job.kind](engine, models, job))
    except asyncio.CancelledError:
        with contextlib.suppress(UnavailableError, TimeoutError):
            await asyncio.wait_for(queue.release(graph, job), _RELEASE_SECONDS)
        raise
    except Exception as error:
        await _record_failure(engine, job, error)
    finally:
        heartbeat.cancel()


async def _record_failure(engine: Engine, job: Job, error: Exception) -> None:
    expected = isinstance(error, GraphmemError)
    cause = str(error) if expected else f"{type(error).__name__}: {error}"
    log.warning("A %s job failed: %s", job.kind, cause, exc_info=not expected)
    if job.attempts >= engine.settings.job_attempts:
        await queue.fail(engine.graph, job, cause)
    else:
        delay = engine.settings.job_retry_seconds * 2 ** (job.attempts - 1)
        await queue.postpone(engine.graph, job, min(delay, _LONGEST_DELAY_SECONDS), cause)


async def _keep_lease(engine: Engine, job: Job) -> None:
    seconds = engine.settings.job_lease_seconds
    while True:
        await asyncio.sleep(seconds / 4)
        with contextlib.suppress(UnavailableError):
            await queue.renew(engine.graph, job, seconds)


async def _repeat(step: Callable[[], Awaitable[bool]], news: asyncio.Event, pause: float) -> None:
    """`step` says whether there may be more to do at once."""
    while True:
        news.clear()
        try:
            if await step():
                continue
        except Exception as error:
            log.warning("The worker will try again: %s", error)
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(pause):
                await news.wait()

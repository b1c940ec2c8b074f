"""Taking jobs off the queue. Any number of workers can share one graph."""

import asyncio
import contextlib
import logging
import math
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from functools import partial

from graphmem import log_context
from graphmem.coding.skills import drafts
from graphmem.derive import deriver
from graphmem.dream import dreamer, schedule
from graphmem.engine import Engine
from graphmem.errors import GraphmemError, UnavailableError
from graphmem.forget import erasure
from graphmem.queue import jobs
from graphmem.queue.jobs import Job, Kind, Result
from graphmem.revise import reviser
from graphmem.store import upkeep
from graphmem.store.messages import code_links
from graphmem.store.tenancy import usage, webhook_events
from graphmem.summarise import summariser
from graphmem.webhooks import delivery
from graphmem.worker import indexer

log = logging.getLogger(__name__)


class _LeaseLostError(Exception):
    pass


@dataclass(frozen=True)
class Handler:
    run: Callable[[Engine, Job], Awaitable[Result | None]]
    needs_models: bool = False
    at_once: int = 1


HANDLERS: dict[Kind, Handler] = {
    "derive": Handler(deriver.derive, needs_models=True),
    "revise": Handler(reviser.revise, needs_models=True),
    "embed": Handler(indexer.embed, needs_models=True),
    "reembed": Handler(indexer.reembed, needs_models=True),
    "summarise": Handler(summariser.summarise),
    "dream": Handler(dreamer.dream, needs_models=True),
    "link": Handler(lambda engine, job: code_links.link_remarks(engine.graph, job)),
    "distil": Handler(drafts.distil),
    "erase": Handler(erasure.erase),
    "deliver": Handler(delivery.deliver, at_once=8),
}
_MOST_BESIDE_LONG_JOBS = 8
_POLL_SECONDS = 1.0
_SWEEP_SECONDS = 600.0
_DREAM_SECONDS = 60.0
_RELEASE_SECONDS = 2.0
_LONGEST_DELAY_SECONDS = 600.0


async def work(engine: Engine) -> None:
    """Run until cancelled. Each kind of job has its own loops, so that none waits for another."""
    counts = {kind: it.at_once for kind, it in HANDLERS.items()}
    most = max(engine.settings.endpoint_slots, engine.settings.local_slots or 1)
    counts |= {"derive": most + _MOST_BESIDE_LONG_JOBS, "embed": 1 + _MOST_BESIDE_LONG_JOBS}
    bells = {kind: [asyncio.Event() for _ in range(count)] for kind, count in counts.items()}
    async with asyncio.TaskGroup() as loops:
        look = partial(_ring_for_due_jobs, engine, bells)
        loops.create_task(_repeat(look, engine.listen_for_jobs(), _POLL_SECONDS))
        loops.create_task(_keep_house(engine))
        loops.create_task(
            _repeat(partial(_look_for_dreams, engine), asyncio.Event(), _DREAM_SECONDS)
        )
        for kind in HANDLERS:
            for number, bell in enumerate(bells[kind]):
                loops.create_task(_repeat(partial(_work_in_slot, engine, kind, number), bell, None))


async def _work_in_slot(engine: Engine, kind: Kind, number: int) -> bool:
    return _has_room(engine, kind, number) and await work_once(engine, kind)


def _has_room(engine: Engine, kind: Kind, number: int) -> bool:
    """A job that the model has no slot for stays in the queue, where a newer one can pass it."""
    turns, slots = engine.turns, _slots(engine, kind)
    # Jobs that start one by one are never at the same prompt, and so share no passes.
    in_groups = kind == "derive" and engine.models and engine.models.reads_in_batches
    if in_groups and not turns.join_group(kind, slots):
        return False
    return number < slots + len(turns.with_long_jobs(kind))


def _slots(engine: Engine, kind: Kind) -> int:
    if kind == "derive" and engine.models:
        return engine.models.reading_slots
    return HANDLERS[kind].at_once


async def _claim(engine: Engine, kind: Kind) -> Job | None:
    turns, lease = engine.turns, engine.settings.job_lease_seconds
    async with turns.claiming:
        busy, last = turns.busy(kind), engine.served_last.get(kind, "")
        skipped = turns.with_long_jobs(kind) if len(busy) >= _slots(engine, kind) else ()
        avoided = busy if kind == "derive" else []
        return await jobs.claim(engine.graph, kind, lease, last, avoided, skipped)


async def work_once(engine: Engine, kind: Kind) -> bool:
    """Do the job whose turn it is, and say whether there was one."""
    reindexer = engine.reindexer if HANDLERS[kind].needs_models else None
    model = await reindexer.model_in_step() if reindexer else None
    if reindexer and not model:
        return False  # Its vectors would replace those of the graph's model.
    if job := await _claim(engine, kind):
        engine.served_last[kind] = job.workspace
        former = log_context.job_id.set(job.id)
        try:
            with engine.turns.entered(job):
                await perform(engine, job)
        finally:
            log_context.job_id.reset(former)
        if reindexer and model:
            await reindexer.mend(job.workspace, model)
        engine.announce_jobs()
    return job is not None


async def perform(engine: Engine, job: Job) -> None:
    graph = engine.graph
    if job.attempts > _attempts_allowed(engine, job):
        cause = "Its worker died or stalled at every attempt."
        return await jobs.fail(graph, job, cause, webhook_events.after(job))
    heartbeat = asyncio.create_task(_keep_lease(engine, job))
    try:
        async with usage.metered(graph, job.workspace, job.sender, job.kind):
            result = await _result(engine, job, heartbeat)
        await jobs.finish(graph, job, result, webhook_events.after(job))
    except _LeaseLostError:
        log.info("A %s job was stopped: it was deleted, or another worker has it.", job.kind)
    except asyncio.CancelledError:
        with contextlib.suppress(UnavailableError, TimeoutError):
            async with asyncio.timeout(_RELEASE_SECONDS):
                await jobs.release(graph, job)
        raise
    except Exception as error:
        await _record_failure(engine, job, error)
    finally:
        heartbeat.cancel()


async def _result(engine: Engine, job: Job, heartbeat: asyncio.Task[None]) -> Result | None:
    """Work for the models can take minutes, so it stops when it could no longer be stored."""
    handler = HANDLERS[job.kind]
    working = asyncio.ensure_future(handler.run(engine, job))
    if handler.needs_models:
        heartbeat.add_done_callback(lambda _: working.cancel())
    try:
        return await working
    except asyncio.CancelledError:
        if (own := asyncio.current_task()) and own.cancelling():
            raise
        raise _LeaseLostError from None


async def _ring_for_due_jobs(engine: Engine, bells: Mapping[Kind, list[asyncio.Event]]) -> bool:
    """Jobs that need a model keep until this worker, or another, has one."""
    kinds = [kind for kind in bells if engine.models or not HANDLERS[kind].needs_models]
    for kind in await jobs.due_kinds(engine.graph, kinds):
        for bell in bells[kind]:
            bell.set()
    return False


async def _keep_house(engine: Engine) -> None:
    with contextlib.suppress(UnavailableError):
        await engine.loaded_models(patience=None)
    await _repeat(partial(upkeep.tidy, engine.graph), asyncio.Event(), _SWEEP_SECONDS)


async def _look_for_dreams(engine: Engine) -> bool:
    if engine.models:
        await schedule.schedule_due(engine.graph, engine.settings)
    return False


def _attempts_allowed(engine: Engine, job: Job) -> float:
    settings = engine.settings
    if job.kind == "erase":
        return math.inf  # It was promised, and a deleted workspace has no route to retry it by.
    return settings.webhook_attempts if job.kind == "deliver" else settings.job_attempts


async def _record_failure(engine: Engine, job: Job, error: Exception) -> None:
    expected = isinstance(error, GraphmemError)
    cause = str(error) if expected else f"{type(error).__name__}: {error}"
    log.warning(
        "A %s job failed: %s",
        job.kind,
        cause if expected else type(error).__name__,
        exc_info=not expected,
    )
    if job.attempts >= _attempts_allowed(engine, job):
        await jobs.fail(engine.graph, job, cause, webhook_events.after(job))
    else:
        delay = engine.settings.job_retry_seconds * 2 ** min(job.attempts - 1, 30)
        await jobs.postpone(engine.graph, job, min(delay, _LONGEST_DELAY_SECONDS), cause)


async def _keep_lease(engine: Engine, job: Job) -> None:
    """Until it is lost."""
    seconds, is_held = engine.settings.job_lease_seconds, True
    while is_held:
        await asyncio.sleep(seconds / 4)
        with contextlib.suppress(UnavailableError):
            is_held = await jobs.renew(engine.graph, job, seconds)


async def _repeat(
    step: Callable[[], Awaitable[bool]], news: asyncio.Event, pause: float | None
) -> None:
    """`step` says whether there may be more to do at once. With no `pause`, only news starts it."""
    more = pause is not None
    while True:
        if not more:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await news.wait()
        news.clear()
        try:
            more = await step()
        except Exception as error:
            log.warning("The worker will try again: %s", error)
            more = False

"""An engine at work: its graph, its models and its worker, started and stopped in order."""

import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from graphmem.engine import Engine
from graphmem.errors import GraphmemError
from graphmem.inference.lane import Lane
from graphmem.inference.loading import load_models
from graphmem.jobs.worker import work
from graphmem.settings import Settings
from graphmem.store.connecting import open_graph
from graphmem.store.graph import Connection

from .tasks import forever, in_background, in_thread

log = logging.getLogger(__name__)

_LAST_STEP_SECONDS = 5


@asynccontextmanager
async def opened_engine(settings: Settings, connection: Connection) -> AsyncIterator[Engine]:
    """An engine that takes writes. Its models load in the background."""
    engine = Engine(await open_graph(connection), settings)
    lane = Lane()
    try:
        async with in_background(_supply_models(engine, lane)):
            yield engine
    finally:
        lane.close(_LAST_STEP_SECONDS)
        await engine.graph.close()


async def work_if_wanted(engine: Engine) -> None:
    await (work(engine) if engine.settings.worker else forever())


async def _supply_models(engine: Engine, lane: Lane) -> None:
    try:
        models = await in_thread(partial(load_models, engine.settings, lane))
    except Exception as error:
        expected = isinstance(error, GraphmemError)
        cause = str(error) if expected else f"{type(error).__name__}: {error}"
        log.error("The models did not load. %s", cause, exc_info=not expected)
        engine.do_without_models(cause)
    else:
        engine.use_models(models)
        names = [models.deriver.name, models.answerer.name, models.embedder.name]
        log.info("Models ready: %s.", ", ".join(dict.fromkeys([*names, models.verifier.name])))

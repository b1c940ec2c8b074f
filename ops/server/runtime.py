"""An engine at work: its graph, its models and its worker."""

import asyncio
import gc
import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from functools import partial

from graphmem.access import keyring
from graphmem.context import importance
from graphmem.db.graph import Neo4jAddress
from graphmem.db.startup import open_graph
from graphmem.engine import Engine
from graphmem.errors import GraphmemError, ModelError, SetupError
from graphmem.inference.interfaces import Embedder, Generator, Models, Urgency
from graphmem.inference.lane import Lane
from graphmem.inference.loader import load_embedder, load_models
from graphmem.inference.prompts import Prompt, load_prompt
from graphmem.inference.tasks import (
    advise,
    amounts,
    answer,
    check,
    deduce,
    events,
    fill,
    infer,
    plan,
    read,
    relate,
    search,
    voice,
    worth,
)
from graphmem.network import is_loopback
from graphmem.settings import Settings
from graphmem.settings.routes import LEVEL_ROLES
from graphmem.store.messages import batches
from graphmem.worker.reindexer import Reindexer
from graphmem.worker.runner import work

from ..system.tasks import forever, in_background, in_thread
from .settings_file import keep_embedding_model

log = logging.getLogger(__name__)

_LAST_STEP_SECONDS = 5
_FIRST_PROMPTS = (plan.PROMPT, answer.PROMPT)
_LESS_USED_PROMPTS = (
    *(check.PROMPT, amounts.PROMPT, events.INTERVAL_PROMPT, events.ORDER_PROMPT),
    *(deduce.PROMPT, infer.SOUND_PROMPT, advise.PROMPT, fill.PROMPT, search.PROMPT),
)


class ModelSupply:
    """The models, loaded in a thread. That can begin before there is an engine to give them to."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lane = Lane()
        self._loading: asyncio.Task[Models | str] | None = None

    def begin(self) -> asyncio.Task[Models | str]:
        self._loading = self._loading or asyncio.create_task(self._models_or_problem())
        return self._loading

    async def deliver_to(self, engine: Engine) -> None:
        outcome = await self.begin()
        if isinstance(outcome, str):
            engine.do_without_models(outcome)
            return
        engine.use_models(outcome)
        gc.freeze()  # Or each full collection would hold up a request to walk all of torch.
        roles = (outcome.deriver, outcome.answerer, *outcome.routes.values())
        models = (*roles, outcome.embedder, outcome.verifier, outcome.reranker)
        log.info("Models ready: %s.", ", ".join(dict.fromkeys(it.name for it in models if it)))
        with suppress(ModelError):
            await importance.examples_for(outcome.embedder, self._settings.cache)
        reading = map(load_prompt, (read.PROMPT, voice.PROMPT, worth.PROMPT))
        await _prepare(outcome.deriver, [*reading, *relate.prompts()])
        await _prepare(outcome.answerer, map(load_prompt, _LESS_USED_PROMPTS))
        for level, role in LEVEL_ROLES.items():
            if role in self._settings.routes:
                prompts = map(load_prompt, _FIRST_PROMPTS + _LESS_USED_PROMPTS)
                await _prepare(outcome.answerer_at(level), prompts)

    async def embedder(self, model: str) -> Embedder:
        return await in_thread(partial(load_embedder, model, self._settings, self._lane))

    def close(self) -> None:
        if self._loading:
            self._loading.cancel()
        self._lane.close(_LAST_STEP_SECONDS)

    async def _models_or_problem(self) -> Models | str:
        try:
            models = await in_thread(partial(load_models, self._settings, self._lane))
            for prompt in _FIRST_PROMPTS:
                await models.answerer.prepare(load_prompt(prompt))
            return models
        except Exception as error:
            expected = isinstance(error, GraphmemError)
            problem = str(error) if expected else f"{type(error).__name__}: {error}"
            log.error("The models did not load. %s", problem, exc_info=not expected)
            return problem


async def _prepare(generator: Generator, prompts: Iterable[Prompt]) -> None:
    with suppress(ModelError):
        for prompt in prompts:
            await generator.prepare(prompt, Urgency.BACKGROUND)


@asynccontextmanager
async def opened_engine(
    settings: Settings, connection: Neo4jAddress, supply: ModelSupply | None, leads: bool = True
) -> AsyncIterator[Engine]:
    """An engine that takes writes, and gets its models once they have loaded.

    If it `leads`, its embedding model becomes the graph's. Otherwise it takes the graph's.
    """
    engine = Engine(await open_graph(connection), settings)
    try:
        await batches.warm_writes(engine.graph)
        duties = []
        if supply:
            keep = partial(keep_embedding_model, settings)
            engine.reindexer = Reindexer(engine, supply.embedder, keep)
            duties = [supply.deliver_to(engine), engine.reindexer.run(leads)]
        async with in_background(*duties):
            yield engine
    finally:
        await engine.graph.close()


async def check_exposure(engine: Engine) -> None:
    host = engine.settings.host
    if not is_loopback(host) and not await keyring.is_required(engine):
        raise SetupError(
            f"Listening on {host} would open the memory to anyone, since there are no keys. "
            "Run `graphmem keys create --admin` first."
        )


async def work_if_wanted(engine: Engine) -> None:
    await (work(engine) if engine.settings.worker else forever())

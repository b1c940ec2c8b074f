"""What all parts of a running graphmem share: the graph, the settings and, once loaded, models."""

import asyncio
import contextlib
from typing import Protocol

from graphmem.db.graph import Graph
from graphmem.errors import UnavailableError
from graphmem.inference.interfaces import Models
from graphmem.queue.turns import Turns
from graphmem.settings import Settings

# Inside the 60 seconds after which Honcho's SDKs give up.
_PATIENCE_SECONDS = 45


class Reindexing(Protocol):
    """What changes the embedding model while the server runs."""

    wanted: str | None
    problem: str | None
    warning: str | None

    async def begin(self, model: str | None) -> None: ...
    async def model_in_step(self) -> str | None: ...
    async def mend(self, workspace: str, model: str) -> None: ...


class Engine:
    """Writes need no model, so an engine starts without them."""

    def __init__(self, graph: Graph, settings: Settings, models: Models | None = None) -> None:
        self.graph = graph
        self.settings = settings
        self.models: Models | None = None
        self.model_problem: str | None = None
        self.reindexer: Reindexing | None = None
        # By kind of job, the workspace whose turn it was.
        self.served_last: dict[str, str] = {}
        self.turns = Turns()
        self._settled = asyncio.Event()
        self._listeners: list[asyncio.Event] = []
        if models:
            self.use_models(models)

    def use_models(self, models: Models) -> None:
        self.models = models
        self._settled.set()

    def do_without_models(self, problem: str) -> None:
        self.model_problem = problem
        self._settled.set()

    async def loaded_models(self, patience: float | None = _PATIENCE_SECONDS) -> Models:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(patience):
                await self._settled.wait()
        if self.models is None:
            raise UnavailableError(self.model_problem or "The models are still loading.")
        return self.models

    def announce_jobs(self) -> None:
        """Spare this process's workers the wait for their next poll."""
        for listener in self._listeners:
            listener.set()

    def listen_for_jobs(self) -> asyncio.Event:
        self._listeners.append(asyncio.Event())
        return self._listeners[-1]

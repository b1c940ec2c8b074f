"""What the server is, and whether it is up."""

import asyncio
from typing import Any

from litestar import MediaType, Response, Router, get
from prometheus_client import generate_latest

from graphmem import __version__
from graphmem.domain.types import Json
from graphmem.engine import Engine
from graphmem.errors import UnavailableError
from graphmem.inference import inventory, usage
from graphmem.queue import status

from ..http.dependencies import TheEngine, TheGraph
from ..http.errors import AnyRequest
from ..http.reach import Reach, reads
from . import explorer

# A probe should not sit through the driver's retries.
_PROBE_SECONDS = 5


@get("/", opt=reads(Reach.PUBLIC))
async def describe(request: AnyRequest) -> Response[Json]:
    """A web browser gets the explorer instead."""
    links = {"health": "/health", "ready": "/ready", "openapi": "/openapi.json", "docs": "/docs"}
    reply: Response[Any] = Response({"name": "graphmem", "version": __version__, "links": links})
    if request.headers.get("Accept", "").startswith(MediaType.HTML):
        reply = explorer.file("index.html")
    reply.set_header("Vary", "Accept")
    return reply


@get("/health", opt=reads(Reach.PUBLIC))
async def health(graph: TheGraph) -> Json:
    """200 while writes are accepted, which takes Neo4j but no model."""
    try:
        if not graph.gate.is_closed:
            async with asyncio.timeout(_PROBE_SECONDS):
                await graph.ping()
    except TimeoutError:
        if not graph.gate.is_closed:
            raise UnavailableError("Neo4j does not answer.") from None
    return {"status": "ok"}


@get("/ready", opt=reads(Reach.PUBLIC))
async def ready(engine: TheEngine) -> Response[Json]:
    """200 once the models serve too."""
    return Response(_readiness(engine), status_code=200 if engine.models else 503)


@get("/v3/server", opt=reads(Reach.ADMIN))
async def describe_server(engine: TheEngine) -> Json:
    """The body of `/ready`, with the machine, the downloads, the backlog and the models' usage."""
    machine = await asyncio.to_thread(inventory.take, engine.settings)
    work = {"usage": _usage(engine), "backlog": await status.backlog(engine.graph)}
    return {"version": __version__, **_readiness(engine), **machine, **work}


def _usage(engine: Engine) -> list[Json]:
    return engine.models.usage() if engine.models else []


def _readiness(engine: Engine) -> Json:
    if (models := engine.models) is None:
        state = "failed" if engine.model_problem else "loading"
        return {"status": state, "detail": engine.model_problem or "The models are still loading."}
    names = {
        "derive": models.deriver.name,
        "chat": models.answerer.name,
        "embed": models.embedder.name,
        "entail": models.verifier.name,
        **({"rerank": models.reranker.name} if models.reranker else {}),
    }
    return {"status": "ready", "models": names}


@get("/metrics", media_type="text/plain; version=0.0.4", opt=reads(Reach.ADMIN))
async def metrics(request: AnyRequest, engine: TheEngine) -> str:
    """In Prometheus's text format."""
    lines = ["# TYPE graphmem_ready gauge", f"graphmem_ready {int(engine.models is not None)}"]
    lines.append("# TYPE graphmem_jobs gauge")
    for (kind, state), jobs in (await status.totals(engine.graph)).items():
        lines.append(f'graphmem_jobs{{kind="{kind}",state="{state}"}} {jobs}')
    of_requests = generate_latest(request.app.state.observer.registry).decode()
    return "\n".join([*lines, *usage.as_metrics(_usage(engine)), of_requests])


router = Router(
    "/", route_handlers=[describe, health, ready, describe_server, metrics], tags=["server"]
)

"""What the server is, and whether it is up."""

import asyncio

from litestar import Response, Router, get

from graphmem import __version__
from graphmem.errors import UnavailableError
from graphmem.jobs import status
from graphmem.records import Json

from ..dependencies import TheEngine, TheGraph
from ..reach import Reach, reads

# A probe should not sit through the driver's retries.
_PROBE_SECONDS = 5


@get("/", opt=reads(Reach.PUBLIC))
async def describe() -> Json:
    links = {"health": "/health", "ready": "/ready", "openapi": "/openapi.json", "docs": "/docs"}
    return {"name": "graphmem", "version": __version__, "links": links}


@get("/health", opt=reads(Reach.PUBLIC))
async def health(graph: TheGraph) -> Json:
    """200 while writes are accepted, which takes Neo4j but no model."""
    try:
        await asyncio.wait_for(graph.ping(), _PROBE_SECONDS)
    except TimeoutError:
        raise UnavailableError("Neo4j does not answer.") from None
    return {"status": "ok"}


@get("/ready", opt=reads(Reach.PUBLIC))
async def ready(engine: TheEngine) -> Response[Json]:
    """200 once the models serve too."""
    if (models := engine.models) is None:
        state = "failed" if engine.model_problem else "loading"
        detail = engine.model_problem or "The models are still loading."
        return Response({"status": state, "detail": detail}, status_code=503)
    names = {
        "derive": models.deriver.name,
        "chat": models.answerer.name,
        "embed": models.embedder.name,
        "entail": models.verifier.name,
        **({"rerank": models.reranker.name} if models.reranker else {}),
    }
    return Response({"status": "ready", "models": names})


@get("/metrics", media_type="text/plain; version=0.0.4", opt=reads(Reach.ADMIN))
async def metrics(engine: TheEngine) -> str:
    """In Prometheus's text format."""
    lines = ["# TYPE graphmem_ready gauge", f"graphmem_ready {int(engine.models is not None)}"]
    lines.append("# TYPE graphmem_jobs gauge")
    for (kind, state), jobs in (await status.totals(engine.graph)).items():
        lines.append(f'graphmem_jobs{{kind="{kind}",state="{state}"}} {jobs}')
    return "\n".join([*lines, ""])


router = Router("/", route_handlers=[describe, health, ready, metrics], tags=["server"])

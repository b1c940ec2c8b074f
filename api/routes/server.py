"""What the server is, and whether it is up."""

import asyncio

from litestar import Response, Router, get

from graphmem import __version__
from graphmem.errors import UnavailableError
from graphmem.records import Json

from ..dependencies import TheEngine, TheGraph

# A probe should not sit through the driver's retries.
_PROBE_SECONDS = 5


@get("/")
async def describe() -> Json:
    links = {"health": "/health", "ready": "/ready", "openapi": "/openapi.json"}
    return {"name": "graphmem", "version": __version__, "links": links}


@get("/health")
async def health(graph: TheGraph) -> Json:
    """200 while writes are accepted, which takes Neo4j but no model."""
    try:
        await asyncio.wait_for(graph.ping(), _PROBE_SECONDS)
    except TimeoutError:
        raise UnavailableError("Neo4j does not answer.") from None
    return {"status": "ok"}


@get("/ready")
async def ready(engine: TheEngine) -> Response[Json]:
    """200 once the models serve too."""
    if (models := engine.models) is None:
        status = "failed" if engine.model_problem else "loading"
        detail = engine.model_problem or "The models are still loading."
        return Response({"status": status, "detail": detail}, status_code=503)
    names = {
        "derive": models.deriver.name,
        "chat": models.answerer.name,
        "embed": models.embedder.name,
        "entail": models.verifier.name,
    }
    return Response({"status": "ready", "models": names})


router = Router("/", route_handlers=[describe, health, ready], tags=["server"])

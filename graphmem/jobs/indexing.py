"""Giving messages and observations their vectors. Doing it twice does no harm."""

from graphmem.engine import Engine
from graphmem.inference.interfaces import Models, Urgency
from graphmem.jobs.queue import Job
from graphmem.language.dates import spelled
from graphmem.language.names import display_name
from graphmem.records import Json

_BATCH = 64
# Well past what an embedding model reads; the rest would only be tokenised and thrown away.
_CHARACTERS = 4000


async def embed(engine: Engine, job: Job) -> None:
    models = await engine.loaded_models()
    kind = "messages" if job.messages else "observations"
    ids = job.messages or job.details["observations"]
    rows = await engine.graph.read(f"vectors.{kind}", workspace=job.workspace, ids=ids)
    await _store(engine, models, job, kind, [row["item"] for row in rows], Urgency.INDEXING)


async def reembed(engine: Engine, job: Job) -> None:
    """Replace the vectors that another model made."""
    models = await engine.loaded_models()
    wanted = {"workspace": job.workspace, "model": models.embedder.name, "limit": _BATCH}
    for kind in ("observations", "messages"):
        after = ""
        while rows := await engine.graph.read(f"vectors.stale_{kind}", after=after, **wanted):
            items = [row["item"] for row in rows]
            await _store(engine, models, job, kind, items, Urgency.BACKGROUND)
            after = items[-1]["id"]


async def _store(
    engine: Engine, models: Models, job: Job, kind: str, items: list[Json], urgency: Urgency
) -> None:
    texts = [_passage(item) if kind == "messages" else item["content"] for item in items]
    vectors = await models.embedder.embed_passages([text[:_CHARACTERS] for text in texts], urgency)
    await engine.graph.write(
        f"vectors.set_for_{kind}",
        workspace=job.workspace,
        model=models.embedder.name,
        items=[{"id": item["id"], "vector": v} for item, v in zip(items, vectors, strict=True)],
    )


def _passage(message: Json) -> str:
    speaker = display_name(message["peer"], message["name"])
    return f"{speaker} ({spelled(message['created_at'].date())}): {message['content']}"

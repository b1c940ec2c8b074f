"""Queueing a dream, and its first step: labelling beliefs afresh for their card."""

from graphmem import configuration
from graphmem.context.labels import card_fields
from graphmem.engine import Engine
from graphmem.errors import LimitError
from graphmem.jobs import queue
from graphmem.jobs.queue import Job
from graphmem.records import Workspace
from graphmem.store import sessions
from graphmem.store.graph import Graph, Transaction

_BATCH = 1000
# One who posts and then asks for a dream expects it to read what was posted.
_PATIENCE_SECONDS = 3600


async def schedule(
    graph: Graph,
    workspace: Workspace,
    observer: str,
    observed: str,
    session: str | None,
    only_card: bool = False,
) -> None:
    """Unless the same dream is waiting or running."""
    held = await sessions.find(graph, workspace, session) if session else None
    layers = held.configuration if held else {}, workspace.configuration
    if not configuration.resolve("dream", "enabled", True, *layers):
        raise LimitError("Dreams are switched off (dream.enabled is false).")
    job = queue.new(
        "dream", workspace.uid, observer=observer, observed=observed, only_card=only_card
    )

    async def work(tx: Transaction) -> None:
        if not await tx.run("jobs.same_dream", workspace=workspace.uid, details=job["details"]):
            whose = {"sender": observed, "observers": [observer]}
            await queue.add_after_backlog(tx, job | whose, _PATIENCE_SECONDS)

    await graph.writing(work)


async def dream(engine: Engine, job: Job) -> None:
    graph, after = engine.graph, ""
    pair = {"workspace": job.workspace, "reader": job.details["observer"], **job.details}
    while rows := await graph.read("cards.labelled", after=after, limit=_BATCH, **pair):
        labels = [
            {
                "id": row["id"],
                "fields": card_fields(
                    row["content"], row["attribution"], row["dated"], row["kind"]
                ),
            }
            for row in rows
        ]
        await graph.write("cards.relabel", workspace=job.workspace, labels=labels)
        after = rows[-1]["id"]

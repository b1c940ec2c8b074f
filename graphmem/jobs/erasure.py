"""The job that erases a deleted session or workspace. It can stop anywhere and run again."""

from functools import partial

from graphmem.engine import Engine
from graphmem.jobs.queue import Job, Result
from graphmem.records import Json
from graphmem.store.graph import Graph, Transaction
from graphmem.store.queries import query

BATCH = 500

# Each label, with a property that completes one of its indexes.
_IN_SESSION = {"Summary": "last_seq", "Observation": "session"}
_IN_WORKSPACE = {
    "Job": "state",
    "Receipt": "key",
    "Passage": "session",
    **dict.fromkeys(["Webhook", "Trace", "Summary", "Card", "Observation", "Message"], "id"),
    **dict.fromkeys(["Entity", "Scope", "Session", "Peer"], "id"),
}


async def erase(engine: Engine, job: Job) -> Result:
    graph, session = engine.graph, job.details.get("of")
    place = {"workspace": job.workspace, "session": session, "job": job.id, "limit": BATCH}
    if session:
        await _erase_nodes(graph, "erasing.of_session", _IN_SESSION, place)
        while await graph.writing(partial(_erase_messages, place)):
            pass
        # Any trace may hold words of the session, in a question or in a search that followed it.
        await _erase_nodes(graph, "erasing.of_workspace", {"Trace": "id"}, place)
        await _erase_nodes(graph, "entities.drop_unmentioned", {"Entity": "id"}, place)
    else:
        await _erase_nodes(graph, "erasing.of_workspace", _IN_WORKSPACE, place)

    async def erase_the_shell(tx: Transaction) -> None:
        await tx.run("erasing.session" if session else "erasing.workspace", **place)

    return erase_the_shell


async def _erase_nodes(graph: Graph, name: str, labels: dict[str, str], place: Json) -> None:
    for label, key in labels.items():
        text = query(name, label=label, key=key)
        batch = partial(Transaction.run_text, text=text, parameters=place)
        while (await graph.writing(batch))[0]["removed"]:
            pass


async def _erase_messages(place: Json, tx: Transaction) -> bool:
    [batch] = await tx.run("erasing.lock_learned", **place)
    await tx.run("erasing.messages", ids=batch["messages"], **place)
    await tx.run("erasing.reconsider", ids=batch["observations"], **place)
    return bool(batch["messages"])

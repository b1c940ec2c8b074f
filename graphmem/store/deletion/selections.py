"""Forgetting many messages and conclusions at once, as a preview listed them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from graphmem.db.graph import Graph, Row, Transaction
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.errors import NotFoundError
from graphmem.store.beliefs import conclusions
from graphmem.store.deletion import cascade, impact
from graphmem.store.deletion.impact import Impact
from graphmem.store.messages.messages import COPIED
from graphmem.store.tenancy import audit
from graphmem.truth.subgraph import Loss


async def prospect(
    graph: Graph, workspace: Workspace, messages: Iterable[str], beliefs: Iterable[str]
) -> Impact:
    """Ids that name nothing are passed over, so that a request can be repeated."""
    wanted = {"messages": sorted(messages), "conclusions": sorted(beliefs), "copied": COPIED}
    [found] = await graph.read("topics.existing", workspace=workspace.uid, **wanted)
    held = {it["id"]: it["node"] for it in found["beliefs"]}
    loss = Loss(frozenset(found["messages"]), beliefs=frozenset(held))
    return await graph.reading(lambda tx: impact.of(tx, workspace.uid, loss, held.values()))


async def forget(graph: Graph, workspace: Workspace, loss: Loss) -> None:
    async def erase(ids: list[str], tx: Transaction) -> list[str]:
        for message in ids:
            await audit.record(tx, workspace.uid, "forgot", "message", message)
        return await cascade.erase_messages(tx, workspace.uid, ids)

    ids = sorted(loss.messages)
    for start in range(0, len(ids), cascade.BATCH):
        touched = await graph.writing(partial(erase, ids[start : start + cascade.BATCH]))
        await graph.write("traces.drop_those_that_read", workspace=workspace.uid, ids=touched)
    for belief in sorted(loss.beliefs):
        with suppress(NotFoundError):  # Most have gone with their messages.
            await conclusions.delete(graph, workspace, belief)


async def near_topic(graph: Graph, kind: str, wanted: Json) -> list[Row]:
    """The `observations`, `messages` or `replies` that are nearest to a topic. No lens applies."""
    return await graph.read(f"topics.{kind}", **wanted)

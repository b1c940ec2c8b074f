"""Forgetting many messages and conclusions at once, as a preview listed them."""

from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from graphmem.errors import NotFoundError
from graphmem.records import Workspace
from graphmem.store import audit, conclusions, forgetting, reach
from graphmem.store.graph import Graph, Transaction
from graphmem.store.messages import COPIED
from graphmem.store.reach import Prospect
from graphmem.truth.web import Loss


async def prospect(
    graph: Graph, workspace: Workspace, messages: Iterable[str], beliefs: Iterable[str]
) -> Prospect:
    """Ids that name nothing are passed over, so that a request can be repeated."""
    wanted = {"messages": sorted(messages), "conclusions": sorted(beliefs), "copied": COPIED}
    [found] = await graph.read("topics.existing", workspace=workspace.uid, **wanted)
    held = {it["id"]: it["node"] for it in found["beliefs"]}
    loss = Loss(frozenset(found["messages"]), beliefs=frozenset(held))
    return await graph.reading(lambda tx: reach.of(tx, workspace.uid, loss, held.values()))


async def forget(graph: Graph, workspace: Workspace, loss: Loss) -> None:
    async def erase(ids: list[str], tx: Transaction) -> list[str]:
        for message in ids:
            await audit.record(tx, workspace.uid, "forgot", "message", message)
        return await forgetting.erase_messages(tx, workspace.uid, ids)

    ids = sorted(loss.messages)
    for start in range(0, len(ids), forgetting.BATCH):
        touched = await graph.writing(partial(erase, ids[start : start + forgetting.BATCH]))
        await graph.write("traces.drop_those_that_read", workspace=workspace.uid, ids=touched)
    for belief in sorted(loss.beliefs):
        with suppress(NotFoundError):  # Most have gone with their messages.
            await conclusions.delete(graph, workspace, belief)

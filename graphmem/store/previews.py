"""What a deletion would take and give back, in words."""

from dataclasses import dataclass

from graphmem.records import Forgotten, Level, Message, Workspace
from graphmem.store.graph import Graph
from graphmem.store.messages import as_message
from graphmem.store.reach import Prospect

MOST_LISTED = 200


@dataclass(frozen=True)
class Affected:
    """An observation, and those who would lose or regain their belief in it."""

    content: str
    level: Level
    observer_ids: list[str]


@dataclass(frozen=True)
class Preview:
    """`totals` are the lengths of the three lists before they were cut."""

    counts: Forgotten
    messages: list[Message]
    lost: list[Affected]
    restored: list[Affected]
    totals: dict[str, int]


async def of(graph: Graph, workspace: Workspace, prospect: Prospect) -> Preview:
    change, ids = prospect.change, sorted(prospect.loss.messages)
    going = {belief.id for belief in change.lost}
    lost = [
        Affected(node.content, node.level, sorted(losers))
        for node in sorted(change.before.nodes.values(), key=lambda it: (it.depth, it.content))
        if (losers := {belief.observer for belief in node.beliefs if belief.id in going})
    ]
    restored = [Affected(node.content, node.level, again) for node, again in change.restored]
    rows = await graph.read(
        "forgetting.listed", workspace=workspace.uid, ids=ids, limit=MOST_LISTED
    )
    messages = [as_message(row["item"]) for row in rows]
    totals = {"messages": len(ids), "lost": len(lost), "restored": len(restored)}
    return Preview(prospect.counts, messages, lost[:MOST_LISTED], restored[:MOST_LISTED], totals)

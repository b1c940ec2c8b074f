"""Copying a whole graph into an empty database. Nothing may write to either meanwhile."""

from graphmem.errors import SetupError
from graphmem.store.graph import Graph

_BATCH = 1000


async def copy(source: Graph, target: Graph) -> tuple[int, int]:
    """Returns how many nodes and edges there are."""
    new_ids: dict[str, str] = {}
    async for rows in source.batches("copying.nodes", _BATCH):
        added = await target.write("copying.add_nodes", rows=rows)
        new_ids |= {row["former"]: row["id"] for row in added}
    async for rows in source.batches("copying.edges", _BATCH):
        edges = [row | {end: new_ids[row[end]] for end in ("source", "target")} for row in rows]
        await target.write("copying.add_edges", rows=edges)
    [before], [after] = await source.read("copying.count"), await target.read("copying.count")
    if before != after:
        raise SetupError(f"The copy has {after}, and the graph {before}. The graph is unchanged.")
    return after["nodes"], after["edges"]

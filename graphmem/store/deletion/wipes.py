"""What a wipe of Neo4j's files asks of the running graph."""

from graphmem.db.graph import Graph, Row, Transaction


async def age(graph: Graph) -> float | None:
    """Seconds since the oldest deletion that has not been wiped."""
    [oldest] = await graph.read("wipes.age")
    return oldest["seconds"] or None


async def layout(graph: Graph) -> tuple[str, list[Row]]:
    """The format of Neo4j's store, and its indexes."""
    [found] = await graph.read("wipes.store")
    return found["store"], await graph.read("wipes.indexes")


async def clear(tx: Transaction) -> None:
    await tx.run("wipes.clear")


async def pad_log(graph: Graph, padding: bytes | None) -> None:
    await graph.write("wipes.pad_log", padding=padding)

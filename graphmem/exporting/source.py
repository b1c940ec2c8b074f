"""A workspace's nodes and edges, as the lines of an export."""

from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass

from graphmem.exporting import schema
from graphmem.exporting.lines import Edge, Key, Node, written
from graphmem.store.graph import Row, Transaction
from graphmem.store.metadata import decoded
from graphmem.store.queries import query

_BATCH = 500


@dataclass(frozen=True)
class Source:
    """Everything comes in the order of its ids, which is the same in any copy."""

    tx: Transaction
    workspace: str

    async def everything(self) -> AsyncIterator[Node | Edge]:
        """Messages may be posted meanwhile, so each label is listed before those that it needs."""
        ids = {label: await self._ids(label) for label in reversed(schema.NODES)}
        for label in schema.NODES:
            listed, ids[label] = ids[label], set()
            async for node in self.nodes(label, listed):
                ids[label].add(node.key.id)
                yield node
        for label in schema.NODES:
            async for edge in self.edges(label, ids[label]):
                if all(end.id in ids[end.label] for end in (edge.source, edge.target)):
                    yield edge

    async def nodes(self, label: str, ids: Iterable[str]) -> AsyncIterator[Node]:
        has_json = dict in schema.NODES[label].values()
        async for row in self._rows("exporting.nodes", label, ids):
            stored = row["fields"]
            fields = {
                name: value
                for name, value in stored.items()
                if value is not None and schema.is_carried(label, name)
            }
            yield Node(Key(label, stored["id"]), decoded(fields) if has_json else fields)

    async def edges(self, label: str, ids: Iterable[str]) -> AsyncIterator[Edge]:
        """Those that lead from these nodes, or to them from a peer."""
        async for row in self._rows("exporting.edges", label, () if label == "Peer" else ids):
            own = Key(label, row["id"])
            found = [
                Edge(Key("Peer", peer), kind, own, schema.carried_by_edge(its))
                for kind, peer, its in row["from_peers"]
            ]
            found += [
                Edge(own, kind, Key(its_label, other), its)
                for kind, labels, other, its in row["outgoing"]
                for its_label in labels
            ]
            for edge in sorted((it for it in found if it.shape in schema.EDGES), key=written):
                yield edge

    async def _ids(self, label: str) -> set[str]:
        text = query("exporting.ids", label=label)
        [row] = await self.tx.run_text(text, {"workspace": self.workspace})
        return set(row["ids"])

    async def _rows(self, name: str, label: str, ids: Iterable[str]) -> AsyncIterator[Row]:
        text, ordered = query(name, label=label), sorted(ids)
        for start in range(0, len(ordered), _BATCH):
            wanted = {"workspace": self.workspace, "ids": ordered[start : start + _BATCH]}
            for row in await self.tx.run_text(text, wanted):
                yield row

"""Reading what the reader of a lens believes about one peer."""

from dataclasses import asdict, dataclass, field
from typing import Any

from graphmem.records import Conclusion, Json, Lens
from graphmem.store.graph import Graph, Row
from graphmem.store.queries import query

_SHELVED = ("newest", "most_frequent", "most_telling", "for_card")
_FORMER_NAMES = {"for_own_card": "for_card"}


@dataclass(frozen=True)
class Pair:
    """An observer and the peer it observes. `condition` and `values` are a compiled filter."""

    lens: Lens
    about: str
    condition: str = "true"
    values: Json = field(default_factory=dict)

    async def rows(self, graph: Graph, order: str, limit: int, **parameters: Any) -> list[Row]:
        """`order` names a query in beliefs.cypher."""
        lens, order = self.lens, _FORMER_NAMES.get(order, order)
        # A shelf has today's counts of hearings.
        if lens.reader and order in _SHELVED and (lens.as_of is None or order == "newest"):
            text = query(f"shelves.{order}", filter=self.condition)
            parameters["shelf"] = f"{lens.workspace}/{lens.reader}/{self.about}"
        else:
            whose = "beliefs.of_reader" if lens.reader else "beliefs.of_anyone"
            text = query(f"beliefs.{order}", held=query(whose, filter=self.condition))
        parameters |= asdict(lens) | self.values | {"about": self.about, "limit": limit}
        return await graph.reading(lambda tx: tx.run_text(text, parameters))

    async def first(
        self, graph: Graph, order: str, limit: int, **parameters: Any
    ) -> list[Conclusion]:
        rows = await self.rows(graph, order, limit, **parameters)
        return [Conclusion(**row["item"]) for row in rows]

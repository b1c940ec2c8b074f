"""Reading what the reader of a lens believes about one peer."""

from collections.abc import Collection
from dataclasses import asdict, dataclass, field
from typing import Any

from graphmem.db.graph import Graph, Row
from graphmem.db.queries import query
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.digests import DatedBelief
from graphmem.domain.lens import Lens
from graphmem.domain.types import Json

_MOST_FOR_A_BRIEFING = 300
_INDEXED = ("newest", "most_frequent", "most_telling", "for_card")


@dataclass(frozen=True)
class Pair:
    """An observer and the peer it observes. `condition` and `values` are a compiled filter."""

    lens: Lens
    about: str
    condition: str = "true"
    values: Json = field(default_factory=dict)

    async def rows(self, graph: Graph, order: str, limit: int, **parameters: Any) -> list[Row]:
        """`order` names a query in beliefs.cypher."""
        lens = self.lens
        # The indexes have today's counts of assertions.
        if lens.reader and order in _INDEXED and (lens.as_of is None or order == "newest"):
            return await self.from_index(graph, order, limit, **parameters)
        whose = "beliefs.of_reader" if lens.reader else "beliefs.of_anyone"
        text = query(f"beliefs.{order}", held=query(whose, filter=self.condition))
        return await self._read(graph, text, limit, parameters)

    async def from_index(self, graph: Graph, name: str, limit: int, **parameters: Any) -> list[Row]:
        """`name` is that of a query in belief_index.cypher."""
        text = query(f"belief_index.{name}", filter=self.condition)
        shelf = f"{self.lens.workspace}/{self.lens.reader}/{self.about}"
        return await self._read(graph, text, limit, parameters | {"shelf": shelf})

    async def has_more_than(self, graph: Graph, count: int) -> bool:
        """Beliefs that have ended or are out of sight count too."""
        if not self.lens.reader:
            return False
        [row] = await self.from_index(graph, "size", count + 1)
        return bool(row["size"] > count)

    async def first(
        self, graph: Graph, order: str, limit: int, **parameters: Any
    ) -> list[Conclusion]:
        rows = await self.rows(graph, order, limit, **parameters)
        return [Conclusion(**row["item"]) for row in rows]

    async def dated(
        self, graph: Graph, order: str, limit: int, **parameters: Any
    ) -> list[DatedBelief]:
        return [
            DatedBelief(
                Conclusion(**row["item"]),
                row["first_day"],
                row["last_day"],
                {it["id"]: it["name"] for it in row.get("subjects", [])},
            )
            for row in await self.rows(graph, order, limit, **parameters)
        ]

    async def _read(self, graph: Graph, text: str, limit: int, parameters: Json) -> list[Row]:
        given = parameters | asdict(self.lens) | self.values | {"about": self.about, "limit": limit}
        return await graph.reading(lambda tx: tx.run_text(text, given))


async def for_briefing(
    graph: Graph, lens: Lens, exclude: Collection[str], **wanted: object
) -> list[Row]:
    given = {"code": [], "exclude": list(exclude), "limit": _MOST_FOR_A_BRIEFING} | wanted
    return await graph.read("briefing.held", **given, **asdict(lens))

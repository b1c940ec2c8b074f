"""Who observes whom and since when, and how two peers' beliefs differ."""

import asyncio
from dataclasses import asdict, dataclass, replace
from datetime import datetime

from graphmem.records import Conclusion, Lens
from graphmem.store.graph import Graph, Row

MOST_COMPARED, MOST_PAIRS, MOST_MOMENTS = 10_000, 1_000, 200


@dataclass(frozen=True)
class Difference:
    """Newest first. `shared` has the first peer's, and each pair in `conflicting` one of each."""

    only_a: list[Conclusion]
    only_b: list[Conclusion]
    shared: list[Conclusion]
    conflicting: list[tuple[Conclusion, Conclusion]]


@dataclass(frozen=True)
class _Held:
    node: str
    item: Conclusion
    conflicts: list[str]

    @property
    def saying(self) -> tuple[str, str]:
        """What a client states for two observers is two observations, and one belief."""
        return self.item.observed, self.item.content


async def pairs(graph: Graph, lens: Lens) -> list[Row]:
    return await graph.read("perspectives.pairs", limit=MOST_PAIRS, **asdict(lens))


async def moments(graph: Graph, lens: Lens, about: str | None) -> list[datetime]:
    seen = asdict(replace(lens, with_ended=True))
    [row] = await graph.read("perspectives.moments", about=about, limit=MOST_MOMENTS, **seen)
    return list(row["moments"])


async def diff(graph: Graph, lens: Lens, a: str, b: str, about: str | None) -> Difference:
    first, second = await asyncio.gather(*(_view(graph, lens, peer, about) for peer in (a, b)))
    both = {it.saying for it in first} & {it.saying for it in second}
    of_second = {it.node: it for it in second}
    return Difference(
        only_a=[it.item for it in first if it.saying not in both],
        only_b=[it.item for it in second if it.saying not in both],
        shared=[it.item for it in first if it.saying in both],
        conflicting=[
            (own.item, other.item)
            for own in first
            for other in (of_second.get(node) for node in dict.fromkeys(own.conflicts))
            if other and not {own.saying, other.saying} <= both
        ],
    )


async def _view(graph: Graph, lens: Lens, peer: str, about: str | None) -> list[_Held]:
    seen = asdict(replace(lens, reader=peer))
    rows = await graph.read("perspectives.view", about=about, limit=MOST_COMPARED, **seen)
    return [_Held(row["node"], Conclusion(**row["item"]), row["conflicts"]) for row in rows]

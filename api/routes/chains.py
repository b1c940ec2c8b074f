"""The chain that proves a conclusion."""

from typing import Annotated, Literal, Self

from litestar import Router, get
from litestar.params import FromPath, FromQuery, QueryParameter
from pydantic import BaseModel

from graphmem.records import Workspace
from graphmem.store import chains, conclusions
from graphmem.store.chains import Chain, Direction
from graphmem.store.conclusions import Source

from ..dependencies import TheGraph, TheWorkspace
from ..fields import omitted_when_none
from ..paths import WORKSPACE
from ..reach import Reach, reads
from ..selecting import VIEWPOINT, TheViewpoint
from ..shapes import ConclusionNode, MessageNode


class Edge(BaseModel):
    """`source` rests on `target`. An edge to a message quotes its characters `start` to `end`."""

    source: str
    target: str
    type: Literal["DERIVED_FROM"] = "DERIVED_FROM"
    quote: str | None = omitted_when_none()
    start: int | None = omitted_when_none()
    end: int | None = omitted_when_none()
    context: bool | None = omitted_when_none()

    @classmethod
    def quoting(cls, span: Source) -> Self:
        return cls(
            source=span.conclusion,
            target=span.message.id,
            quote=span.quote,
            start=span.start,
            end=span.end,
            context=span.context,
        )


class ChainOut(BaseModel):
    """The first node is the conclusion that was asked for."""

    nodes: list[ConclusionNode | MessageNode]
    edges: list[Edge]

    @classmethod
    def of(cls, workspace: Workspace, chain: Chain) -> Self:
        quoted = {span.message.id: span.message for span in chain.sources}
        return cls(
            nodes=[
                *map(ConclusionNode.of, chain.conclusions.values()),
                *(MessageNode.of(workspace, message) for message in quoted.values()),
            ],
            edges=[
                *(Edge(source=conclusion, target=premise) for conclusion, premise in chain.links),
                *map(Edge.quoting, chain.sources),
            ],
        )


@get("/{conclusion_id:str}/chain", opt=reads(Reach.WORKSPACE), dependencies=VIEWPOINT)
async def get_chain(
    graph: TheGraph,
    named: TheWorkspace,
    conclusion_id: FromPath[str],
    viewpoint: TheViewpoint,
    direction: FromQuery[Direction] = "sources",
    depth: Annotated[int, QueryParameter(ge=1, le=100)] = 10,
) -> ChainOut:
    """What a conclusion rests on, or what rests on it, as its own observer knows them."""
    workspace = await named.existing()
    lens = viewpoint.applied(conclusions.whole(workspace))
    chain = await chains.chain(graph, workspace, conclusion_id, direction, depth, lens)
    return ChainOut.of(workspace, chain)


router = Router(f"{WORKSPACE}/conclusions", route_handlers=[get_chain], tags=["conclusions"])

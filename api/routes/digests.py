"""A peer's digest. The peer in the path is the observer, and `target` defaults to it."""

from datetime import date
from typing import Self

from litestar import Router, get
from litestar.params import FromPath
from pydantic import BaseModel

from graphmem.context.digest import digest
from graphmem.domain.digests import DatedBelief, Digest, NamedList, Timeline, Total
from graphmem.store.tenancy import peers

from ..http.dependencies import TheGraph, TheWorkspace
from ..http.fields import IdInQuery
from ..http.paths import PEER
from ..http.reach import Reach, reads
from ..schemas.representations import VIEWPOINT, TheViewpoint


class EntryOut(BaseModel):
    """Its days are those that it speaks of, or else the day on which it was learned."""

    conclusion_id: str
    content: str
    first_day: date
    last_day: date

    @classmethod
    def of(cls, belief: DatedBelief) -> Self:
        return cls(
            conclusion_id=belief.conclusion.id,
            content=belief.conclusion.content,
            first_day=belief.day,
            last_day=belief.last_day or belief.day,
        )


class ListItemOut(BaseModel):
    name: str
    conclusion_id: str


class ListOut(BaseModel):
    relation: str
    items: list[ListItemOut]

    @classmethod
    def of(cls, named: NamedList) -> Self:
        items = [ListItemOut(name=name, conclusion_id=it.id) for name, it in named.items.items()]
        return cls(relation=named.relation, items=items)


class TimelineOut(BaseModel):
    """That of a habit has the pattern's `conclusion_id`, and `totals` over all its entries."""

    subject: str
    conclusion_id: str | None
    entries: list[EntryOut]
    totals: list[Total]

    @classmethod
    def of(cls, timeline: Timeline) -> Self:
        return cls(
            subject=timeline.subject,
            conclusion_id=timeline.pattern.id if timeline.pattern else None,
            entries=[*map(EntryOut.of, timeline.entries)],
            totals=timeline.totals,
        )


class DigestOut(BaseModel):
    upcoming: list[EntryOut]
    lists: list[ListOut]
    timelines: list[TimelineOut]

    @classmethod
    def of(cls, found: Digest) -> Self:
        return cls(
            upcoming=[*map(EntryOut.of, found.upcoming)],
            lists=[*map(ListOut.of, found.lists)],
            timelines=[*map(TimelineOut.of, found.timelines)],
        )


@get(opt=reads(Reach.PEER), dependencies=VIEWPOINT)
async def get_digest(
    graph: TheGraph,
    named: TheWorkspace,
    peer_id: FromPath[str],
    viewpoint: TheViewpoint,
    target: IdInQuery = None,
) -> DigestOut:
    """What is coming up, and lists, timelines and totals. No model is called."""
    workspace = await named.existing()
    await peers.get(graph, workspace, peer_id)
    lens = viewpoint.applied(workspace.lens(peer_id))
    return DigestOut.of(await digest(graph, lens, target or peer_id))


router = Router(f"{PEER}/digest", route_handlers=[get_digest], tags=["context"])

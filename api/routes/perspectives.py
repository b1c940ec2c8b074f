"""Who observes whom, how two peers' beliefs differ, and who knows of something."""

from datetime import datetime
from typing import Annotated, Self

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel, Field

from graphmem.answer import witnesses
from graphmem.domain.answers import Citation
from graphmem.domain.ids import Id
from graphmem.store.beliefs import perspectives
from graphmem.store.beliefs.perspectives import MOST_COMPARED, Difference
from graphmem.store.tenancy import peers

from ..http.dependencies import TheEngine, TheGraph, TheWorkspace
from ..http.fields import WITHOUT_NUL, Body
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads
from ..schemas.lens import LensOptions, Narrowed
from ..schemas.objects import ConclusionOut


class DiffIn(Narrowed):
    """`limit` is for each of the four lists."""

    a: Id
    b: Id
    target: Id | None = None
    limit: Annotated[int, Field(ge=1, le=MOST_COMPARED)] = 1000


class Conflict(BaseModel):
    a: ConclusionOut
    b: ConclusionOut


class DiffOut(BaseModel):
    """Newest first. `shared` has the conclusions of `a`. `totals` are before the limit."""

    only_a: list[ConclusionOut]
    only_b: list[ConclusionOut]
    shared: list[ConclusionOut]
    conflicting: list[Conflict]
    totals: dict[str, int]

    @classmethod
    def of(cls, found: Difference, limit: int) -> Self:
        pairs = (map(ConclusionOut.of, pair) for pair in found.conflicting[:limit])
        return cls(
            only_a=[*map(ConclusionOut.of, found.only_a[:limit])],
            only_b=[*map(ConclusionOut.of, found.only_b[:limit])],
            shared=[*map(ConclusionOut.of, found.shared[:limit])],
            conflicting=[Conflict(a=a, b=b) for a, b in pairs],
            totals={name: len(items) for name, items in vars(found).items()},
        )


class WhoKnowsIn(Narrowed):
    query: Annotated[str, Field(min_length=1, max_length=10_000), WITHOUT_NUL]


class KnowerOut(BaseModel):
    peer_id: str
    since: datetime
    evidence: list[Citation]


class WhoKnowsOut(BaseModel):
    peers: list[KnowerOut]


class PairOut(BaseModel):
    observer_id: str
    observed_id: str
    conclusions: int


class PairsOut(BaseModel):
    pairs: list[PairOut]


class MomentsIn(Body):
    observer: Id | None = None
    target: Id | None = None


class MomentsOut(BaseModel):
    moments: list[datetime]


@post("/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_perspectives(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[LensOptions]
) -> PairsOut:
    """How many beliefs each peer holds about each: the 1,000 richest pairs, the richest first."""
    lens = data.applied((await named.existing()).lens(private="all"))
    return PairsOut(pairs=[PairOut(**row) for row in await perspectives.pairs(graph, lens)])


@post("/moments", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_moments(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[MomentsIn]
) -> MomentsOut:
    """The times at which beliefs began or ended, to give as `as_of`. At most 10,000."""
    lens = (await named.existing()).lens(data.observer, private="all")
    return MomentsOut(moments=await perspectives.moments(graph, lens, data.target))


@post("/diff", status_code=200, opt=reads(Reach.WORKSPACE))
async def diff_perspectives(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[DiffIn]
) -> DiffOut:
    """What `a` and `b` believe about `target`, or about anyone."""
    workspace = await named.existing()
    await peers.require_all(graph, workspace, filter(None, (data.a, data.b, data.target)))
    lens = await data.allowlisted(graph, named.caller, workspace, None)
    return DiffOut.of(await perspectives.diff(graph, lens, data.a, data.b, data.target), data.limit)


@post("/who-knows", status_code=200, opt=reads(Reach.WORKSPACE))
async def who_knows(
    engine: TheEngine, named: TheWorkspace, data: JSONBody[WhoKnowsIn]
) -> WhoKnowsOut:
    """Those who heard it or believe it, the earliest first. Private messages do not count."""
    lens = await data.allowlisted(engine.graph, named.caller, await named.existing(), None)
    found = await witnesses.who_knows(engine, lens, data.query)
    return WhoKnowsOut(
        peers=[
            KnowerOut(peer_id=it.person.id, since=it.since, evidence=it.evidence) for it in found
        ]
    )


router = Router(
    f"{WORKSPACE}/perspectives",
    route_handlers=[list_perspectives, list_moments, diff_perspectives, who_knows],
    tags=["perspectives"],
)

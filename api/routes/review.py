"""The review lane: what untrusted keys wrote."""

from datetime import datetime
from typing import Annotated, Literal, Self

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel, Field

from graphmem.domain.ids import Id
from graphmem.domain.messages import NewMessage
from graphmem.domain.rules import Kind
from graphmem.domain.types import Json
from graphmem.domain.venues import as_fields
from graphmem.store.beliefs import reviews
from graphmem.store.messages import review_lane
from graphmem.store.messages.review_lane import HeldWrite

from ..http.dependencies import TheEngine, TheGraph, ThePaging, TheWorkspace
from ..http.fields import ExactBody, Filtered, PageOut, paged
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes


class HeldOut(BaseModel):
    """`peer_id` is a message's author, or a conclusion's observer. It was held at `created_at`."""

    id: str
    type: Literal["message", "conclusion"]
    content: str
    peer_id: str
    observed_id: str | None
    session_id: str | None
    metadata: Json
    private: bool
    said_at: datetime | None = None
    configuration: Json = {}
    kind: Kind | None = None
    venue: dict[str, str] | None = None
    key_id: str | None
    key_name: str | None
    created_at: datetime

    @classmethod
    def of(cls, held: HeldWrite) -> Self:
        write = held.write
        own: Json = vars(write) | {"observed_id": None}
        if isinstance(write, NewMessage):
            own |= {"peer_id": write.peer, "said_at": write.created_at}
        else:
            own |= {"peer_id": write.observer, "observed_id": write.observed, "metadata": {}}
            own["venue"] = as_fields(write.venue) if write.venue else None
        shared = {"content": write.content, "session_id": held.session}
        return cls.model_validate({"private": False} | own | vars(held) | shared)


class Chosen(ExactBody):
    ids: Annotated[list[Id], Field(min_length=1, max_length=100)]


@post("/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_held_writes(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[HeldOut]:
    """Oldest first. An untrusted key sees only its own."""
    filters, caller = data.filters, named.caller
    if caller.untrusted:
        filters = {"AND": [filters or {}], "key_id": caller.key_id}
    return paged(await review_lane.page(graph, await named.or_empty(), filters, paging), HeldOut.of)


@post("/approve", status_code=200, opt=writes(Reach.WORKSPACE))
async def approve_held_writes(
    engine: TheEngine, named: TheWorkspace, data: JSONBody[Chosen]
) -> dict[str, int]:
    """All or none. A message joins the end of its session, and its members of now learn from it."""
    approved = await reviews.approve(engine.graph, await named.existing(), data.ids)
    engine.announce_jobs()
    return {"approved": approved}


@post("/reject", status_code=200, opt=writes(Reach.WORKSPACE))
async def reject_held_writes(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[Chosen]
) -> dict[str, int]:
    return {"rejected": await reviews.reject(graph, await named.existing(), data.ids)}


router = Router(
    f"{WORKSPACE}/review",
    route_handlers=[list_held_writes, approve_held_writes, reject_held_writes],
    tags=["policy"],
)

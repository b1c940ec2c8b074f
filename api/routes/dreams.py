"""Asking for a dream, and the record of those that ran."""

from datetime import datetime
from typing import Literal, Self

from litestar import Router, get, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel

from graphmem.domain.dreams import Attempt, Dream
from graphmem.domain.ids import Id
from graphmem.dream import requests
from graphmem.store.beliefs import dreams

from ..http.dependencies import TheEngine, TheGraph, ThePaging, TheWorkspace
from ..http.fields import Body, Filtered, PageOut, paged
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes


class DreamIn(Body):
    observer: Id
    observed: Id | None = None
    dream_type: Literal["omni", "card_refresh"]
    session_id: Id | None = None
    rebuild: bool = False


class DreamOut(BaseModel):
    """It `read` so many beliefs, of which so many were `new`."""

    id: str
    observer_id: str
    observed_id: str
    started_at: datetime
    finished_at: datetime | None
    read: int
    new: int
    method: str | None
    made: list[Attempt]
    rejected: list[Attempt]

    @classmethod
    def of(cls, dream: Dream) -> Self:
        return cls(
            observer_id=dream.observer,
            observed_id=dream.observed,
            made=[attempt for attempt in dream.attempts if attempt.conclusion],
            rejected=[attempt for attempt in dream.attempts if not attempt.conclusion],
            **vars(dream),
        )


@post("/schedule_dream", status_code=204, opt=writes(Reach.WORKSPACE))
async def schedule_dream(engine: TheEngine, named: TheWorkspace, data: JSONBody[DreamIn]) -> None:
    """Unless the same one is waiting or running. A `card_refresh` only labels the pair's card."""
    workspace, observed = await named.ensured(), data.observed or data.observer
    only_card = data.dream_type == "card_refresh"
    await requests.schedule(
        engine.graph, workspace, data.observer, observed, data.session_id, only_card
    )
    engine.announce_jobs()


@post("/dreams/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_dreams(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[DreamOut]:
    """Newest first."""
    return paged(
        await dreams.page(graph, await named.or_empty(), data.filters, paging), DreamOut.of
    )


@get("/dreams/{dream_id:str}", opt=reads(Reach.WORKSPACE))
async def get_dream(graph: TheGraph, named: TheWorkspace, dream_id: FromPath[str]) -> DreamOut:
    return DreamOut.of(await dreams.get(graph, await named.existing(), dream_id))


router = Router(WORKSPACE, route_handlers=[schedule_dream, list_dreams, get_dream], tags=["dreams"])

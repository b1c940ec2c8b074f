"""Conclusions: what each observer believes."""

from functools import partial
from typing import Annotated

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from pydantic import AliasChoices, Field

from graphmem.recall import nearest
from graphmem.records import Json, NewConclusion
from graphmem.store import conclusions, stating

from ..dependencies import TheEngine, TheGraph, TheOnce, ThePaging, TheWorkspace
from ..fields import WITHOUT_NUL, Body, Filtered, Id, PageOut, SearchText, at_most_tokens, paged
from ..narrowing import LensOptions
from ..paths import WORKSPACE
from ..reach import Reach, reads, writes
from ..shapes import ConclusionOut


class ConclusionIn(Body):
    content: Annotated[
        str, Field(min_length=1, max_length=65_535), WITHOUT_NUL, at_most_tokens(8_192)
    ]
    observer_id: Id
    observed_id: Id
    session_id: Id | None = None

    def record(self) -> NewConclusion:
        return NewConclusion(self.content, self.observer_id, self.observed_id, self.session_id)


class ConclusionBatch(Body):
    conclusions: list[ConclusionIn] = Field(
        min_length=1, max_length=100, validation_alias=AliasChoices("conclusions", "observations")
    )


class ConclusionQuery(LensOptions):
    query: SearchText
    top_k: Annotated[int, Field(ge=1, le=100)] = 10
    distance: Annotated[float, Field(ge=0, le=1)] | None = None
    filters: Json | None = None


@post(opt=writes(Reach.WORKSPACE))
async def create_conclusions(
    engine: TheEngine, once: TheOnce, named: TheWorkspace, data: JSONBody[ConclusionBatch]
) -> list[ConclusionOut]:
    """Stored as given, with the attribution `stated`. A retry gets the first reply again."""
    workspace, batch = await named.existing(), [item.record() for item in data.conclusions]
    writing = partial(stating.state, engine.graph, workspace, batch)
    stated = await once.write(stating.batch_fingerprint(workspace, batch), writing)
    engine.announce_jobs()
    return [ConclusionOut.of(conclusion) for conclusion in stated]


@post("/query", status_code=200, opt=reads(Reach.WORKSPACE))
async def query_conclusions(
    engine: TheEngine, named: TheWorkspace, data: JSONBody[ConclusionQuery]
) -> list[ConclusionOut]:
    """Nearest first. `filters` must name the observer and the observed peer."""
    workspace = await named.or_empty()
    found = await nearest.query(
        engine, workspace, data.filters or {}, data.query, data.top_k, data.distance, data.project
    )
    return [ConclusionOut.of(conclusion) for conclusion in found]


@post("/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_conclusions(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[ConclusionOut]:
    """Newest first."""
    page = await conclusions.page(graph, await named.or_empty(), data.filters, paging)
    return paged(page, ConclusionOut.of)


@get("/{conclusion_id:str}", opt=reads(Reach.WORKSPACE))
async def get_conclusion(
    graph: TheGraph, named: TheWorkspace, conclusion_id: FromPath[str]
) -> ConclusionOut:
    return ConclusionOut.of(await conclusions.get(graph, await named.existing(), conclusion_id))


@delete("/{conclusion_id:str}", opt=writes(Reach.WORKSPACE))
async def delete_conclusion(
    graph: TheGraph, named: TheWorkspace, conclusion_id: FromPath[str]
) -> None:
    """Other observers who hold the same belief keep it."""
    await conclusions.delete(graph, await named.existing(), conclusion_id)


router = Router(
    f"{WORKSPACE}/conclusions",
    route_handlers=[
        create_conclusions,
        query_conclusions,
        list_conclusions,
        get_conclusion,
        delete_conclusion,
    ],
    tags=["conclusions"],
)

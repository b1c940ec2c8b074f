"""Conclusions: what each observer believes."""

from dataclasses import replace
from functools import partial
from typing import Annotated, Any

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from pydantic import AliasChoices, Field, field_validator, model_validator

from graphmem.domain.beliefs import NewConclusion
from graphmem.domain.ids import Id
from graphmem.domain.metadata_keys import marked_private
from graphmem.domain.rules import Kind
from graphmem.domain.types import Json
from graphmem.recall import nearest
from graphmem.store.beliefs import conclusions
from graphmem.store.beliefs.stated import batch_fingerprint, state

from ..http.dependencies import TheEngine, TheGraph, TheOnce, ThePaging, TheWorkspace
from ..http.fields import (
    WITHOUT_NUL,
    Body,
    Metadata,
    PageOut,
    SearchText,
    at_most_tokens,
    omitted_when_none,
    paged,
)
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes
from ..schemas.lens import LensFiltered
from ..schemas.objects import ConclusionOut
from ..schemas.representations import VIEWPOINT, TheViewpoint
from ..schemas.venues import Venue

Content = Annotated[str, Field(min_length=1, max_length=65_535), WITHOUT_NUL, at_most_tokens(8_192)]


class ConclusionIn(Body):
    content: Content
    observer_id: Id
    observed_id: Id
    session_id: Id | None = None
    kind: Kind | None = None
    venue: Venue | None = None
    metadata: Metadata | None = None

    @field_validator("metadata")
    @classmethod
    def _is_not_private(cls, metadata: Json | None) -> Json | None:
        if marked_private(metadata or {}):
            raise ValueError("a conclusion cannot be private. Post a private message instead")
        return metadata

    def record(self) -> NewConclusion:
        whose = self.observer_id, self.observed_id, self.session_id
        venue = self.venue.parts if self.venue else None
        return NewConclusion(self.content, *whose, self.kind, venue, self.metadata)


class ConclusionBatch(Body):
    conclusions: list[ConclusionIn] = Field(
        min_length=1, max_length=100, validation_alias=AliasChoices("conclusions", "observations")
    )


class ConclusionQuery(LensFiltered):
    query: SearchText
    top_k: Annotated[int, Field(ge=1, le=100)] = 10
    distance: Annotated[float, Field(ge=0, le=1)] | None = None
    explain: bool = False


class NearConclusion(ConclusionOut):
    """It has a `distance` with `explain`, unless shared words had to decide."""

    distance: float | None = omitted_when_none()


class ConclusionSelection(LensFiltered):
    """`include_ended` may also stand among `filters`."""

    include_ended: bool = False

    @model_validator(mode="before")
    @classmethod
    def _lifted(cls, given: Any) -> Any:
        filters = given.get("filters") if isinstance(given, dict) else None
        if not isinstance(filters, dict) or "include_ended" not in filters:
            return given
        rest = {name: value for name, value in filters.items() if name != "include_ended"}
        return given | {"include_ended": filters["include_ended"], "filters": rest}


@post(opt=writes(Reach.WORKSPACE, takes_untrusted=True))
async def create_conclusions(
    engine: TheEngine, once: TheOnce, named: TheWorkspace, data: JSONBody[ConclusionBatch]
) -> list[ConclusionOut]:
    """Stored as given, with the attribution `stated`. A retry gets the first reply again."""
    workspace, batch = await named.existing(), [item.record() for item in data.conclusions]
    trusted = not named.caller.untrusted
    writing = partial(state, engine.graph, workspace, batch, trusted=trusted)
    stated = await once.write(batch_fingerprint(workspace, batch), writing)
    engine.announce_jobs()
    return [ConclusionOut.of(conclusion) for conclusion in stated]


@post("/query", status_code=200, opt=reads(Reach.WORKSPACE))
async def query_conclusions(
    engine: TheEngine, named: TheWorkspace, data: JSONBody[ConclusionQuery]
) -> list[NearConclusion]:
    """Nearest first. `filters` must name the observer and the observed peer."""
    workspace = await named.or_empty()
    lens = data.applied(workspace.lens())
    found = await nearest.query(
        engine,
        workspace,
        data.conditions,
        data.query,
        data.top_k,
        data.distance,
        lens.project,
        lens,
    )
    return [
        NearConclusion.of(item).model_copy(update={"distance": far if data.explain else None})
        for item, far in found
    ]


@post("/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_conclusions(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[ConclusionSelection]
) -> PageOut[ConclusionOut]:
    """Newest first. Only those that still hold, unless `include_ended`."""
    workspace = await named.or_empty()
    lens = replace(data.applied(conclusions.whole(workspace)), with_ended=data.include_ended)
    page = await conclusions.page(graph, workspace, data.conditions, paging, lens)
    return paged(page, ConclusionOut.of)


@get("/{conclusion_id:str}", opt=reads(Reach.WORKSPACE), dependencies=VIEWPOINT)
async def get_conclusion(
    graph: TheGraph, named: TheWorkspace, conclusion_id: FromPath[str], viewpoint: TheViewpoint
) -> ConclusionOut:
    """Whether or not it has ended."""
    workspace = await named.existing()
    lens = viewpoint.applied(conclusions.whole(workspace))
    return ConclusionOut.of(await conclusions.get(graph, workspace, conclusion_id, lens))


@delete("/{conclusion_id:str}", opt=writes(Reach.WORKSPACE))
async def delete_conclusion(
    graph: TheGraph, named: TheWorkspace, conclusion_id: FromPath[str]
) -> None:
    """What rested only on it goes too. Other observers who hold the same belief keep it."""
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

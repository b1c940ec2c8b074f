"""A workspace's rules, its venues, its canon candidates and its audit trail."""

from typing import Annotated

from litestar import Response, Router, get, post
from litestar.params import FromQuery, JSONBody, QueryParameter
from pydantic import BaseModel

from graphmem.domain.rules import USUAL_DAYS
from graphmem.domain.types import Json
from graphmem.store.beliefs import canon, promotions
from graphmem.store.tenancy import audit
from graphmem.store.tenancy.audit import AuditEntry

from ..http.dependencies import TheGraph, ThePaging, TheWorkspace
from ..http.fields import Filtered, PageOut, paged
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads
from ..schemas.lens import LensFiltered, LensOptions
from ..schemas.objects import ConclusionOut
from ..schemas.venues import Venue

_MOST_VENUES = 200


class VenueOut(BaseModel):
    venue: dict[str, str]
    observations: int


class VenuesOut(BaseModel):
    venues: list[VenueOut]


@get("/policy", opt=reads(Reach.WORKSPACE))
async def get_policy(named: TheWorkspace) -> Json:
    """The `memory_policy` in force, and the lifetimes that apply where it names none."""
    rules = (await named.existing()).rules
    return {"policy": rules.model_dump(exclude_none=True), "usual_lifetimes": USUAL_DAYS}


@get("/venues", opt=reads(Reach.WORKSPACE))
async def list_venues(graph: TheGraph, named: TheWorkspace) -> VenuesOut:
    """The 200 that the most observations are bound to."""
    workspace = await named.or_empty()
    found = await promotions.venues_in_use(graph, workspace, _MOST_VENUES)
    return VenuesOut(venues=[*map(VenueOut.model_validate, found)])


@post("/canon/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_canon_candidates(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[LensFiltered]
) -> PageOut[ConclusionOut]:
    """Each once, oldest first. None is from a private message."""
    workspace = await named.or_empty()
    lens = data.applied(workspace.lens(private="none"))
    page = await canon.page(graph, workspace, lens, data.conditions, paging)
    return paged(page, ConclusionOut.of)


@get("/canon/export", opt=reads(Reach.WORKSPACE), media_type="text/markdown")
async def export_canon_candidates(
    graph: TheGraph,
    named: TheWorkspace,
    repo: Annotated[str | None, QueryParameter(min_length=1, max_length=2_000)] = None,
    approved: FromQuery[bool] = False,
) -> Response[str]:
    """Lines for an AGENTS.md. With `approved`, only those that were."""
    workspace = await named.existing()
    lens = LensOptions(venue=Venue(repo=repo)).applied(workspace.lens(private="none"))
    text = await canon.markdown(graph, workspace, lens, approved)
    return Response(text, media_type="text/markdown", headers={"X-Content-Type-Options": "nosniff"})


@post("/audit/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_acts(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[AuditEntry]:
    """Newest first."""
    page = await audit.page(graph, await named.or_empty(), data.filters, paging)
    return paged(page, lambda act: act)


router = Router(
    WORKSPACE,
    route_handlers=[
        get_policy,
        list_venues,
        list_canon_candidates,
        export_canon_candidates,
        list_acts,
    ],
    tags=["policy"],
)

"""Scopes: named groups of sessions."""

from datetime import datetime
from functools import partial
from typing import Annotated, Literal

from litestar import Response, Router, delete, get, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel, Field

from graphmem.domain.ids import Id
from graphmem.domain.tenancy import Scope
from graphmem.domain.types import Json
from graphmem.store.tenancy import scopes

from ..http.dependencies import TheGraph, ThePaging, TheWorkspace
from ..http.fields import Body, Filtered, Metadata, PageOut, ScopeId, paged
from ..http.paths import SCOPE, WORKSPACE
from ..http.reach import Reach, reads, writes
from ..schemas.objects import SessionOut


class ScopeIn(Body):
    id: ScopeId
    metadata: JSONBody[Metadata] | None = None


class SessionIds(Body):
    session_ids: Annotated[list[Id], Field(min_length=1, max_length=100)]


class ScopeOut(BaseModel):
    id: str
    metadata: Json
    created_at: datetime


def _shown(scope: Scope) -> ScopeOut:
    return ScopeOut(**vars(scope))


class Backfill(BaseModel):
    state: Literal["completed"] = "completed"
    updated_at: datetime
    docs_copied: int


class ScopeStatus(BaseModel):
    backfill_status: dict[str, Backfill]


@post(f"{WORKSPACE}/scopes", opt=reads(Reach.WORKSPACE))
async def get_or_create_scope(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[ScopeIn]
) -> Response[ScopeOut]:
    """201 if it was made. Otherwise 200, and `metadata` replaces its own."""
    workspace = await named.ensured()
    if named.caller.read_only:
        if data.metadata is not None:
            raise named.caller.refusal("change a scope")
        return Response(_shown(await scopes.get(graph, workspace, data.id)), status_code=200)
    scope, created = await scopes.save(graph, workspace, data.id, data.metadata)
    return Response(_shown(scope), status_code=201 if created else 200)


@post(f"{WORKSPACE}/scopes/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_scopes(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[ScopeOut]:
    return paged(await scopes.page(graph, await named.or_empty(), data.filters, paging), _shown)


@get(SCOPE, opt=reads(Reach.WORKSPACE))
async def get_scope(graph: TheGraph, named: TheWorkspace, scope_id: FromPath[str]) -> ScopeOut:
    return _shown(await scopes.get(graph, await named.existing(), scope_id))


@post(f"{SCOPE}/sessions", status_code=204, opt=writes(Reach.WORKSPACE))
async def add_sessions_to_scope(
    graph: TheGraph, named: TheWorkspace, scope_id: FromPath[str], data: JSONBody[SessionIds]
) -> None:
    """What they hold already is in the scope at once."""
    await scopes.add_sessions(graph, await named.existing(), scope_id, data.session_ids)


@delete(f"{SCOPE}/sessions/{{session_id:str}}", opt=writes(Reach.WORKSPACE))
async def remove_session_from_scope(
    graph: TheGraph, named: TheWorkspace, scope_id: FromPath[str], session_id: FromPath[str]
) -> None:
    await scopes.remove_session(graph, await named.existing(), scope_id, session_id)


@post(f"{SCOPE}/sessions/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_sessions_of_scope(
    graph: TheGraph, named: TheWorkspace, scope_id: FromPath[str], paging: ThePaging
) -> PageOut[SessionOut]:
    """In the order in which they were added."""
    workspace = await named.existing()
    page = await scopes.page_of_sessions(graph, workspace, scope_id, paging)
    return paged(page, partial(SessionOut.of, workspace))


@get(f"{SCOPE}/status", opt=reads(Reach.WORKSPACE))
async def get_scope_status(
    graph: TheGraph, named: TheWorkspace, scope_id: FromPath[str]
) -> ScopeStatus:
    """For each session that was added with messages, how many observations they gave."""
    history = await scopes.history(graph, await named.existing(), scope_id)
    done = {
        it.session: Backfill(updated_at=it.added_at, docs_copied=it.observations) for it in history
    }
    return ScopeStatus(backfill_status=done)


router = Router(
    "/",
    route_handlers=[
        get_or_create_scope,
        list_scopes,
        get_scope,
        add_sessions_to_scope,
        remove_session_from_scope,
        list_sessions_of_scope,
        get_scope_status,
    ],
    tags=["scopes"],
)

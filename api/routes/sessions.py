"""Sessions."""

from functools import partial
from typing import Annotated

from litestar import Response, Router, delete, post, put
from litestar.params import FromPath, FromQuery, JSONBody
from pydantic import Field

from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.store.deletion import impact, requests
from graphmem.store.messages import clones, sessions

from ..http.dependencies import TheCaller, TheGraph, TheOnce, ThePaging, TheWorkspace
from ..http.fields import Accepted, Body, Filtered, Metadata, PageOut, ScopeId, paged
from ..http.paths import SESSION, WORKSPACE
from ..http.reach import Reach, is_member, reads, writes
from ..http.untrusted import refuse_changes, refuse_silencing
from ..schemas.configuration import Configuration, stored
from ..schemas.dry_run import DRY_RUN, IsDryRun
from ..schemas.objects import SessionOut
from .members import PeerMap


class SessionChange(Body):
    metadata: JSONBody[Metadata] | None = None
    configuration: Configuration | None = None


class SessionIn(SessionChange):
    id: Id
    peers: PeerMap | None = None
    scopes: Annotated[list[ScopeId], Field(max_length=100)] | None = None


@post(f"{WORKSPACE}/sessions", opt=reads(Reach.NAMED_IN_BODY))
async def get_or_create_session(
    graph: TheGraph, caller: TheCaller, named: TheWorkspace, data: JSONBody[SessionIn]
) -> Response[SessionOut]:
    """201 if it was made. Otherwise 200, and it is updated and `peers` and `scopes` are added."""
    stranger = caller.peer and not await is_member(graph, caller, caller.peer, [data.id])
    if stranger or caller.session not in (None, data.id):
        raise caller.refusal("reach this session")
    if (caller.is_narrow or caller.untrusted) and data.scopes:
        raise caller.refusal("use a scope")
    workspace = await named.ensured()
    if caller.read_only or caller.peer:
        if data.model_fields_set - {"id"}:
            raise caller.refusal("change a session")
        return Response(
            SessionOut.of(workspace, await sessions.get(graph, workspace, data.id)), status_code=200
        )
    if caller.untrusted:
        existing = await sessions.find(graph, workspace, data.id)
        refuse_changes(caller, existing, data.metadata, stored(data.configuration))
    joining = data.peers.settings() if data.peers else None
    refuse_silencing(caller, joining)
    session, created = await sessions.save(
        graph,
        workspace,
        data.id,
        data.metadata,
        stored(data.configuration),
        joining,
        data.scopes or (),
    )
    return Response(SessionOut.of(workspace, session), status_code=201 if created else 200)


@post(f"{WORKSPACE}/sessions/list", status_code=200, opt=reads(Reach.WORKSPACE))
async def list_sessions(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[SessionOut]:
    workspace = await named.or_empty()
    page = await sessions.page(graph, workspace, data.filters, paging)
    return paged(page, partial(SessionOut.of, workspace))


@put(SESSION, opt=writes(Reach.SESSION))
async def update_session(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], data: JSONBody[SessionChange]
) -> SessionOut:
    """Metadata is replaced. Configuration is merged by top-level key."""
    workspace = await named.ensured()
    session, _ = await sessions.save(
        graph, workspace, session_id, data.metadata, stored(data.configuration)
    )
    return SessionOut.of(workspace, session)


@post(f"{SESSION}/clone", opt=writes(Reach.SESSION))
async def clone_session(
    graph: TheGraph,
    once: TheOnce,
    named: TheWorkspace,
    session_id: FromPath[str],
    message_id: FromQuery[str | None] = None,
) -> SessionOut:
    """Up to and including `message_id`. Nothing is learned from the copy."""
    workspace = await named.existing()
    fingerprint = clones.request_fingerprint(workspace, session_id, message_id)
    copying = partial(clones.clone, graph, workspace, session_id, message_id)
    return SessionOut.of(workspace, await once.write(fingerprint, copying))


@post(f"{SESSION}/close", status_code=204, opt=writes(Reach.SESSION))
async def close_session(graph: TheGraph, named: TheWorkspace, session_id: FromPath[str]) -> None:
    """The instructions that were given for it alone expire. It can still be read and posted to."""
    await sessions.close(graph, await named.existing(), session_id)


@delete(SESSION, status_code=202, opt=writes(Reach.SESSION), dependencies=DRY_RUN)
async def delete_session(
    graph: TheGraph,
    caller: TheCaller,
    named: TheWorkspace,
    session_id: FromPath[str],
    is_dry_run: IsDryRun,
) -> Response[Accepted | Forgotten]:
    """No read sees it from now on. What was learned from it alone is erased with it."""
    workspace = await named.existing()
    if is_dry_run:
        prospect = await impact.of_session(graph, workspace, session_id)
        return Response(prospect.counts, status_code=200)
    await requests.delete_session(graph, workspace, session_id, caller.key_id)
    return Response(Accepted(message="The session is deleted. Its contents are being erased."))


router = Router(
    "/",
    route_handlers=[
        delete_session,
        get_or_create_session,
        list_sessions,
        update_session,
        clone_session,
        close_session,
    ],
    tags=["sessions"],
)

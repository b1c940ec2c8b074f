"""Searching messages: in a workspace, in a session, or those that one peer wrote."""

from typing import Annotated

from litestar import Router, post
from litestar.params import FromPath, JSONBody
from pydantic import Field

from graphmem.domain.ids import Id
from graphmem.domain.types import Privacy
from graphmem.engine import Engine
from graphmem.errors import InvalidInputError
from graphmem.recall.search import search_messages
from graphmem.store.tenancy import scopes

from ..http.dependencies import NamedWorkspace, TheEngine, TheWorkspace
from ..http.disconnects import while_client_waits
from ..http.errors import AnyRequest, validated
from ..http.fields import Body, ScopeId, SearchText
from ..http.paths import PEER, SESSION, WORKSPACE
from ..http.reach import Reach, reads
from ..schemas.explanations import Explainable, Explained
from ..schemas.lens import LensFiltered
from ..schemas.objects import MessageOut


class SearchIn(LensFiltered, Explainable):
    """`filters` also takes `peer_perspective`, for the messages that a peer witnessed."""

    query: SearchText
    limit: Annotated[int, Field(ge=1, le=100)] = 10


class WorkspaceSearchIn(SearchIn):
    scope: ScopeId | None = None


class Found(Explained, MessageOut):
    pass


class _Perspective(Body):
    peer_perspective: Id | None = None


class _WithPerspective(Body):
    filters: _Perspective


async def _search(
    request: AnyRequest,
    engine: Engine,
    named: NamedWorkspace,
    data: SearchIn,
    sessions: tuple[str, ...] | None = None,
    private: Privacy = "own",
    **from_path: str,
) -> list[Found]:
    workspace, filters = await named.or_empty(), data.conditions
    whose = {"peer_perspective": filters.pop("peer_perspective", None)}
    perspective = validated(_WithPerspective, "body", {"filters": whose}).filters.peer_perspective
    reader = perspective or from_path.get("peer_id")
    lens = data.applied(named.caller.narrowed(workspace.lens(reader, sessions, private=private)))
    searching = search_messages(
        engine, workspace, lens, data.query, filters | from_path, data.limit, data.without
    )
    found = await while_client_waits(request, searching)
    shown = [Found.of(workspace, message) for message, _ in found]
    if data.explain:
        for item, (_, hit) in zip(shown, found, strict=True):
            item.explain(hit)
    return shown


@post(f"{WORKSPACE}/search", status_code=200, opt=reads(Reach.WORKSPACE))
async def search_workspace(
    request: AnyRequest, engine: TheEngine, named: TheWorkspace, data: JSONBody[WorkspaceSearchIn]
) -> list[Found]:
    """Best first."""
    if not data.scope:
        return await _search(request, engine, named, data)
    if "session_id" in (data.filters or {}):
        raise InvalidInputError("scope excludes filters.session_id.")
    sessions = await scopes.sessions_in(engine.graph, await named.existing(), [data.scope])
    return await _search(request, engine, named, data, sessions, private="none")


@post(f"{PEER}/search", status_code=200, opt=reads(Reach.PEER))
async def search_peer(
    request: AnyRequest,
    engine: TheEngine,
    named: TheWorkspace,
    peer_id: FromPath[str],
    data: JSONBody[SearchIn],
) -> list[Found]:
    """Among the messages that the peer wrote."""
    return await _search(request, engine, named, data, peer_id=peer_id)


@post(f"{SESSION}/search", status_code=200, opt=reads(Reach.MEMBER))
async def search_session(
    request: AnyRequest,
    engine: TheEngine,
    named: TheWorkspace,
    session_id: FromPath[str],
    data: JSONBody[SearchIn],
) -> list[Found]:
    return await _search(request, engine, named, data, (session_id,), session_id=session_id)


router = Router(
    "/", route_handlers=[search_workspace, search_peer, search_session], tags=["search"]
)

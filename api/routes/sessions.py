"""Sessions."""

from functools import partial

from litestar import Response, Router, post, put
from litestar.params import FromPath, JSONBody
from pydantic import field_validator

from graphmem.store import sessions

from ..configuration import Configuration, stored
from ..dependencies import TheGraph, ThePaging, TheWorkspace
from ..fields import Body, Filtered, Id, Metadata, PageOut, paged
from ..paths import SESSION, WORKSPACE
from ..shapes import SessionOut
from .members import PeerMap


class SessionChange(Body):
    metadata: JSONBody[Metadata] | None = None
    configuration: Configuration | None = None


class SessionIn(SessionChange):
    id: Id
    peers: PeerMap | None = None
    scopes: list[Id] | None = None

    @field_validator("scopes")
    @classmethod
    def _supported(cls, scopes: list[str]) -> list[str]:
        if scopes:
            raise ValueError("`scopes` is not supported yet")
        return scopes


@post(f"{WORKSPACE}/sessions")
async def get_or_create_session(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[SessionIn]
) -> Response[SessionOut]:
    """201 if it was made. Otherwise 200, and it is updated and `peers` are added."""
    workspace = await named.ensured()
    joining = data.peers.settings() if data.peers else None
    session, created = await sessions.save(
        graph, workspace, data.id, data.metadata, stored(data.configuration), joining
    )
    return Response(SessionOut.of(workspace, session), status_code=201 if created else 200)


@post(f"{WORKSPACE}/sessions/list", status_code=200)
async def list_sessions(
    graph: TheGraph, named: TheWorkspace, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[SessionOut]:
    workspace = await named.or_empty()
    page = await sessions.page(graph, workspace, data.filters, paging)
    return paged(page, partial(SessionOut.of, workspace))


@put(SESSION)
async def update_session(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], data: JSONBody[SessionChange]
) -> SessionOut:
    """Metadata is replaced. Configuration is merged by top-level key."""
    workspace = await named.ensured()
    session, _ = await sessions.save(
        graph, workspace, session_id, data.metadata, stored(data.configuration)
    )
    return SessionOut.of(workspace, session)


router = Router(
    "/", route_handlers=[get_or_create_session, list_sessions, update_session], tags=["sessions"]
)

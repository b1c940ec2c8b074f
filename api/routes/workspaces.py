"""Workspaces."""

from litestar import Response, Router, post, put
from litestar.params import JSONBody

from graphmem.store import workspaces

from ..configuration import Configuration, stored
from ..dependencies import TheGraph, TheOrganization, ThePaging, TheWorkspace
from ..fields import Body, Filtered, Id, Metadata, PageOut, paged
from ..paths import WORKSPACE, WORKSPACES
from ..shapes import WorkspaceOut


class WorkspaceChange(Body):
    metadata: JSONBody[Metadata] | None = None
    configuration: Configuration | None = None


class WorkspaceIn(WorkspaceChange):
    id: Id


@post(WORKSPACES)
async def get_or_create_workspace(
    graph: TheGraph, organization: TheOrganization, data: JSONBody[WorkspaceIn]
) -> Response[WorkspaceOut]:
    """201 if it was made. Otherwise 200, and it is left as it is."""
    workspace, created = await workspaces.ensure(
        graph, organization, data.id, data.metadata, stored(data.configuration)
    )
    return Response(WorkspaceOut.of(workspace), status_code=201 if created else 200)


@post(f"{WORKSPACES}/list", status_code=200)
async def list_workspaces(
    graph: TheGraph, organization: TheOrganization, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[WorkspaceOut]:
    return paged(await workspaces.page(graph, organization, data.filters, paging), WorkspaceOut.of)


@put(WORKSPACE)
async def update_workspace(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[WorkspaceChange]
) -> WorkspaceOut:
    """Metadata is replaced. Configuration is merged by top-level key."""
    workspace = await named.ensured()
    return WorkspaceOut.of(
        await workspaces.update(graph, workspace, data.metadata, stored(data.configuration))
    )


router = Router(
    "/",
    route_handlers=[get_or_create_workspace, list_workspaces, update_workspace],
    tags=["workspaces"],
)

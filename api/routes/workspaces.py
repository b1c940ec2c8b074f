"""Workspaces."""

from typing import Self

from litestar import Response, Router, delete, post, put
from litestar.params import JSONBody
from pydantic import ValidationError, model_validator

from graphmem.domain import rules
from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.domain.rules import Rules
from graphmem.store.deletion import impact, requests
from graphmem.store.tenancy import workspaces

from ..http.dependencies import TheCaller, TheGraph, ThePaging, TheWorkspace
from ..http.fields import Accepted, Body, Filtered, Metadata, PageOut, paged
from ..http.paths import WORKSPACE, WORKSPACES
from ..http.reach import Reach, reads, writes
from ..schemas.configuration import Configuration, stored
from ..schemas.dry_run import DRY_RUN, IsDryRun
from ..schemas.objects import WorkspaceOut


class WorkspaceChange(Body):
    metadata: JSONBody[Metadata] | None = None
    configuration: Configuration | None = None

    @model_validator(mode="after")
    def _has_a_sound_policy(self) -> Self:
        for given in (self.metadata, stored(self.configuration)):
            try:
                Rules.model_validate((given or {}).get(rules.KEY) or {})
            except ValidationError as error:
                problem = error.errors()[-1]
                place = ".".join(map(str, (rules.KEY, *problem["loc"][:2])))
                raise ValueError(f"{place}: {problem['msg']}") from None
        return self


class WorkspaceIn(WorkspaceChange):
    id: Id


@post(WORKSPACES, opt=reads(Reach.NAMED_IN_BODY))
async def get_or_create_workspace(
    graph: TheGraph, caller: TheCaller, data: JSONBody[WorkspaceIn]
) -> Response[WorkspaceOut]:
    """201 if it was made. Otherwise 200, and it is left as it is."""
    if caller.workspace not in (None, data.id):
        raise caller.refusal("reach another workspace")
    if caller.read_only or caller.untrusted:
        return Response(
            WorkspaceOut.of(await workspaces.get(graph, caller.organization, data.id)),
            status_code=200,
        )
    contents = (None, None) if caller.is_narrow else (data.metadata, stored(data.configuration))
    workspace, created = await workspaces.ensure(graph, caller.organization, data.id, *contents)
    return Response(WorkspaceOut.of(workspace), status_code=201 if created else 200)


@post(f"{WORKSPACES}/list", status_code=200, opt=reads(Reach.ORGANIZATION))
async def list_workspaces(
    graph: TheGraph, caller: TheCaller, paging: ThePaging, data: JSONBody[Filtered]
) -> PageOut[WorkspaceOut]:
    return paged(
        await workspaces.page(graph, caller.organization, data.filters, paging), WorkspaceOut.of
    )


@put(WORKSPACE, opt=writes(Reach.WORKSPACE))
async def update_workspace(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[WorkspaceChange]
) -> WorkspaceOut:
    """Metadata is replaced. Configuration is merged by top-level key."""
    workspace = await named.ensured()
    return WorkspaceOut.of(
        await workspaces.update(graph, workspace, data.metadata, stored(data.configuration))
    )


@delete(WORKSPACE, status_code=202, opt=writes(Reach.WORKSPACE), dependencies=DRY_RUN)
async def delete_workspace(
    graph: TheGraph, caller: TheCaller, named: TheWorkspace, is_dry_run: IsDryRun
) -> Response[Accepted | Forgotten]:
    """409 while it has active sessions. Its other keys are revoked."""
    workspace = await named.existing()
    if is_dry_run:
        return Response(await impact.of_workspace(graph, workspace), status_code=200)
    await requests.delete_workspace(graph, workspace, caller.key_id)
    return Response(Accepted(message="The workspace is deleted. Its contents are being erased."))


router = Router(
    "/",
    route_handlers=[delete_workspace, get_or_create_workspace, list_workspaces, update_workspace],
    tags=["workspaces"],
)

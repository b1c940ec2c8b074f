"""Workspaces: the hard wall around everything else."""

from graphmem.errors import NotFoundError
from graphmem.ids import new_workspace_uid
from graphmem.records import Json, Page, Paging, Workspace
from graphmem.store.graph import Graph, Transaction
from graphmem.store.listing import NAMED_FIELDS, Listing
from graphmem.store.metadata import decoded, properties

_ALL = Listing("workspaces.matching", NAMED_FIELDS, Workspace)


async def find(graph: Graph, organization: str, name: str) -> Workspace | None:
    rows = await graph.read("workspaces.get", organization=organization, id=name)
    return Workspace(**decoded(rows[0]["item"])) if rows else None


async def get(graph: Graph, organization: str, name: str) -> Workspace:
    if workspace := await find(graph, organization, name):
        return workspace
    raise NotFoundError(f"There is no workspace {name!r}.")


async def ensure(
    graph: Graph,
    organization: str,
    name: str,
    metadata: Json | None = None,
    configuration: Json | None = None,
) -> tuple[Workspace, bool]:
    """The workspace, and whether this call made it. An existing one is left as it is."""
    if existing := await find(graph, organization, name):
        return existing, False
    [row] = await graph.write(
        "workspaces.ensure",
        organization=organization,
        id=name,
        uid=new_workspace_uid(),
        properties=properties(metadata or {}, configuration or {}),
    )
    return Workspace(**decoded(row["item"])), row["created"]


async def update(
    graph: Graph, workspace: Workspace, metadata: Json | None, configuration: Json | None
) -> Workspace:
    """Metadata is replaced; configuration is merged by top-level key."""

    async def work(tx: Transaction) -> Workspace:
        [row] = await tx.run("workspaces.update", uid=workspace.uid, properties={})
        merged = decoded(row["item"])["configuration"] | (configuration or {})
        changes = properties(metadata, merged)
        [row] = await tx.run("workspaces.update", uid=workspace.uid, properties=changes)
        return Workspace(**decoded(row["item"]))

    return await graph.writing(work)


async def page(
    graph: Graph, organization: str, filters: Json | None, paging: Paging
) -> Page[Workspace]:
    return await _ALL.page(graph, filters, paging, organization=organization)

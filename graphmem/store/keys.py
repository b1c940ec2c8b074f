"""Keys, which are stored only as hashes."""

from dataclasses import asdict

from graphmem.access.grants import Grant, Key
from graphmem.errors import NotFoundError
from graphmem.ids import new_id
from graphmem.records import Page, Paging, Workspace
from graphmem.store.graph import Graph, Transaction
from graphmem.store.listing import Listing

_ALL = Listing("keys.matching", {}, Key)


async def look_up(graph: Graph, digest: str) -> tuple[bool, Key | None]:
    """Whether any key was ever made, and the one with this hash."""
    [row] = await graph.read("keys.present", digest=digest)
    return row["required"], Key(**row["item"]) if row["item"] else None


async def add(graph: Graph, digest: str, grant: Grant, name: str | None) -> Key:
    fields = asdict(grant) | {"id": new_id(), "name": name}
    [row] = await graph.write("keys.add", digest=digest, fields=fields)
    return Key(**row["item"])


async def revoke(graph: Graph, organization: str | None, key: str) -> Key:
    """Among the keys of `organization`, or among all if that is None."""
    if rows := await graph.write("keys.revoke", id=key, organization=organization):
        return Key(**rows[0]["item"])
    raise NotFoundError("There is no key with that id. `graphmem keys list` shows the ids.")


async def revoke_inside(
    tx: Transaction, workspace: Workspace, session: str | None, spared: str | None
) -> None:
    """So that they do not open whatever takes the deleted thing's name next."""
    await tx.run(
        "keys.revoke_inside",
        organization=workspace.organization,
        workspace=workspace.id,
        session=session,
        spared=spared,
    )


async def revoke_of_peer(tx: Transaction, workspace: Workspace, peer: str) -> None:
    names = {"organization": workspace.organization, "workspace": workspace.id}
    await tx.run("keys.revoke_of_peer", peer=peer, **names)


async def page(graph: Graph, organization: str | None, paging: Paging) -> Page[Key]:
    return await _ALL.page(graph, None, paging, organization=organization)

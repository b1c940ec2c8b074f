"""Entities: what messages and observations mention, and which of those are one."""

from collections.abc import Iterable, Mapping, Sequence

from graphmem.db.filters import Field
from graphmem.db.graph import Graph, Transaction
from graphmem.db.lists import CREATED_AT, Listing
from graphmem.db.queries import query
from graphmem.domain.beliefs import Entity
from graphmem.domain.ids import fingerprint
from graphmem.domain.pages import Page, Paging
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.errors import ConflictError, NotFoundError
from graphmem.store.tenancy import ledger
from graphmem.text.mentions import Mention, of_peer

_FIELDS = {
    "id": Field("n.uid"),
    "name": Field("n.name"),
    "kind": Field("n.kind"),
    "peer_id": Field(query("entities.peer_of")),
    "created_at": CREATED_AT,
}
_ALL = Listing("entities.matching", _FIELDS, Entity)


async def mention(
    tx: Transaction, workspace: str, label: str, mentioned: Mapping[str, Sequence[Mention]]
) -> None:
    def fields(it: Mention) -> Json:
        return {"id": it.id, "uid": fingerprint(workspace, it.id), "name": it.name, "kind": it.kind}

    pairs = [(source, it) for source, its in mentioned.items() for it in its]
    mentions = [
        {"source": source, "entity": fields(it)}
        | ({"peer": it.peer.id, "root": fields(of_peer(it.peer))} if it.peer else {})
        for source, it in sorted(pairs, key=lambda pair: pair[1].id)
    ]
    if mentions:
        given = {"workspace": workspace, "mentions": mentions}
        await tx.run_text(query("entities.link", label=label), given)


async def drop_unmentioned(tx: Transaction, workspace: str, ids: Iterable[str]) -> None:
    """Those of `ids` that nothing mentions any more."""
    keys = sorted(set(ids))
    rows = await tx.run("entities.unmentioned", workspace=workspace, ids=keys) if keys else []
    # One at a time, since each may hand its aliases to the next.
    merged = [row["id"] for row in rows if row["is_merged"]]
    while merged:
        dropped = await tx.run("entities.drop_one", workspace=workspace, id=merged.pop())
        merged += [row["parent"] for row in dropped if row["parent"]]


async def get(graph: Graph, workspace: Workspace, entity: str) -> Entity:
    return await graph.reading(lambda tx: _get(tx, workspace, entity))


async def page(
    graph: Graph, workspace: Workspace, filters: Json | None, paging: Paging
) -> Page[Entity]:
    """An alias is listed only under what it is merged into."""
    return await _ALL.page(graph, filters, paging, workspace=workspace.uid)


async def merge(graph: Graph, workspace: Workspace, entity: str, into: str) -> Entity:
    """Make `entity` an alias of `into`, and return that."""

    async def work(tx: Transaction) -> Entity:
        await ledger.lock(tx, workspace.uid)
        alias, other = await _get(tx, workspace, entity), await _get(tx, workspace, into)
        if alias.merged_into != into:
            _check_merge(alias, other)
            await tx.run("entities.merge", workspace=workspace.uid, id=entity, into=into)
        return await _get(tx, workspace, into)

    return await graph.writing(work)


async def unmerge(graph: Graph, workspace: Workspace, entity: str) -> Entity:
    async def work(tx: Transaction) -> Entity:
        await ledger.lock(tx, workspace.uid)
        rows = await tx.run("entities.unmerge", workspace=workspace.uid, id=entity)
        await drop_unmentioned(tx, workspace.uid, [row["id"] for row in rows])
        return await _get(tx, workspace, entity)

    return await graph.writing(work)


def _check_merge(alias: Entity, other: Entity) -> None:
    if alias.merged_into:
        raise ConflictError(f"{alias.name!r} is already merged into another. Undo that first.")
    if other.id in (alias.id, *(it["id"] for it in alias.aliases)):
        raise ConflictError(f"{other.name!r} is {alias.name!r} already, or an alias of it.")
    if alias.peer:
        cure = "Two peers stay two." if other.peer else "Merge the other into it instead."
        raise ConflictError(f"{alias.name!r} is the peer {alias.peer!r}. {cure}")


async def _get(tx: Transaction, workspace: Workspace, entity: str) -> Entity:
    if rows := await tx.run("entities.get", workspace=workspace.uid, id=entity):
        return Entity(**rows[0]["item"])
    raise NotFoundError(f"There is no entity {entity!r} in the workspace {workspace.id!r}.")

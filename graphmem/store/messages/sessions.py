"""Sessions: conversations, with the lock that orders everything inside one."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict

from graphmem.db.filters import Field
from graphmem.db.graph import Graph, Transaction
from graphmem.db.lists import NAMED_FIELDS, WORKSPACE_ID, Listing
from graphmem.db.metadata import BLANK, decoded, properties
from graphmem.domain import venues
from graphmem.domain.ids import new_id
from graphmem.domain.messages import MemberSettings, Session
from graphmem.domain.metadata_keys import OF_A_SESSION, marked_closed, replaced
from graphmem.domain.pages import Page, Paging
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.errors import NotFoundError
from graphmem.store.messages.roster import Roster
from graphmem.store.tenancy import audit, scopes

_FIELDS = NAMED_FIELDS | {
    "workspace_id": WORKSPACE_ID,
    "is_active": Field("n.is_active", "boolean"),
}
_ALL = Listing("sessions.matching", _FIELDS, Session)
_OF_PEER = Listing("sessions.of_peer", _FIELDS, Session)


def _missing(workspace: Workspace, session: str) -> NotFoundError:
    return NotFoundError(f"There is no session {session!r} in the workspace {workspace.id!r}.")


async def find(graph: Graph, workspace: Workspace, session: str) -> Session | None:
    rows = await graph.read("sessions.get", workspace=workspace.uid, id=session)
    return Session(**decoded(rows[0]["item"])) if rows else None


async def get(graph: Graph, workspace: Workspace, session: str) -> Session:
    if found := await find(graph, workspace, session):
        return found
    raise _missing(workspace, session)


async def lock(tx: Transaction, workspace: Workspace, session: str) -> tuple[Session, bool]:
    """The session, held until `tx` ends, and whether this call made it."""
    [row] = await tx.run(
        "sessions.lock", workspace=workspace.uid, id=session, uid=new_id(), blank=BLANK
    )
    if row["created"] and not await tx.run("workspaces.hold", uid=workspace.uid):
        raise NotFoundError(f"The workspace {workspace.id!r} was deleted.")
    if not row["item"]["is_active"]:
        raise NotFoundError(
            f"The session {session!r} was deleted. Its id is free once it is erased."
        )
    return Session(**decoded(row["item"])), row["created"]


async def lock_existing(tx: Transaction, workspace: Workspace, session: str) -> Session:
    locked, created = await lock(tx, workspace, session)
    if created:
        raise _missing(workspace, session)  # Raising rolls the new session back.
    return locked


async def save(
    graph: Graph,
    workspace: Workspace,
    session: str,
    metadata: Json | None = None,
    configuration: Json | None = None,
    members: Mapping[str, MemberSettings] | None = None,
    in_scopes: Iterable[str] = (),
) -> tuple[Session, bool]:
    """Replace its metadata, merge its configuration by top-level key, and add the rest."""

    async def work(tx: Transaction) -> tuple[Session, bool]:
        stored, created = await lock(tx, workspace, session)
        if members:
            await (await Roster.load(tx, workspace, session)).add(members)
        for scope in sorted(set(in_scopes)):
            await scopes.admit(tx, workspace, scope, session)
        if metadata is None and not configuration:
            return stored, created
        if marked_closed(metadata or {}) and not marked_closed(stored.metadata):
            await _expire_instructions(tx, workspace, session, stored.uid)
        merged = stored.configuration | (configuration or {})
        whole = None if metadata is None else replaced(stored.metadata, metadata, OF_A_SESSION)
        return await update(tx, workspace, session, whole, merged), created

    return await graph.writing(work)


async def close(graph: Graph, workspace: Workspace, session: str) -> None:
    async def work(tx: Transaction) -> None:
        locked = await lock_existing(tx, workspace, session)
        await _expire_instructions(tx, workspace, session, locked.uid)

    await graph.writing(work)


async def page(
    graph: Graph,
    workspace: Workspace,
    filters: Json | None,
    paging: Paging,
    peer: str | None = None,
) -> Page[Session]:
    """All active sessions, or those that `peer` is or was in."""
    return await (_OF_PEER if peer else _ALL).page(
        graph, filters, paging, workspace=workspace.uid, workspace_id=workspace.id, peer=peer
    )


async def _expire_instructions(
    tx: Transaction, workspace: Workspace, session: str, uid: str
) -> None:
    """Its own instructions expire now."""
    spot = venues.spot(venues.thread(session))
    await tx.run("policy.close", spot=spot, session=session, **asdict(workspace.lens()))
    await audit.record(tx, workspace.uid, "closed", "session", uid)


async def update(
    tx: Transaction,
    workspace: Workspace,
    session: str,
    metadata: Json | None,
    configuration: Json | None = None,
) -> Session:
    """Replaces whichever is given. The caller holds the session's lock."""
    changes = properties(metadata, configuration)
    [row] = await tx.run("sessions.update", workspace=workspace.uid, id=session, properties=changes)
    return Session(**decoded(row["item"]))

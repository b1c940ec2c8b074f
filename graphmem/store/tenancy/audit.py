"""Who did what to memory. Each entry is written in the transaction that does it."""

import json
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from graphmem.db.filters import Field
from graphmem.db.graph import Graph, Transaction
from graphmem.db.lists import CREATED_AT, Listing
from graphmem.domain.grants import Grant
from graphmem.domain.ids import new_id
from graphmem.domain.pages import Page, Paging
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.store.tenancy import tombstones
from graphmem.store.tenancy.tombstones import Audited

Action = Literal[
    "widened",
    "pinned",
    "unpinned",
    "approved",
    "unapproved",
    "confirmed",
    "edited",
    "rejected",
    "forgot",
    "closed",
    "set_consent",
    "set_policy",
]

# The key of the request that is being served.
actor: ContextVar[Grant | None] = ContextVar("actor", default=None)


@dataclass(frozen=True)
class AuditEntry:
    """A peer or a session is named by its `uid`. `peer` is the id of one that still exists.

    `content` is how a message that still exists begins.
    """

    id: str
    action: Action
    subject: Audited
    subject_id: str
    details: Json
    key_id: str | None
    key_kind: str | None
    key_name: str | None
    content: str | None
    peer: str | None
    created_at: datetime


def _as_entry(details: str, **stored: Any) -> AuditEntry:
    return AuditEntry(details=json.loads(details), **stored)


_FIELDS = {name: Field(f"n.{name}") for name in ("action", "subject", "subject_id", "key_id")}
_ALL = Listing("audit.matching", _FIELDS | {"created_at": CREATED_AT}, _as_entry, newest_first=True)


async def record(
    tx: Transaction, workspace: str, action: Action, subject: Audited, key: str, **details: Any
) -> None:
    grant = actor.get()
    fields = {"id": new_id(), "action": action, "subject": subject, "subject_id": key}
    who = {"key_id": grant.key_id, "key_kind": grant.kind} if grant else {}
    fields |= {"details": json.dumps(details)}
    await tx.run("audit.add", workspace=workspace, fields=fields | who)
    if action == "forgot":
        await tombstones.add(tx, workspace, subject, key, by=who.get("key_id"))
    elif action == "set_consent":
        await tombstones.add(tx, workspace, "consent", key, **details)


async def page(
    graph: Graph, workspace: Workspace, filters: Json | None, paging: Paging
) -> Page[AuditEntry]:
    hidden = list(workspace.erasing)
    return await _ALL.page(graph, filters, paging, workspace=workspace.uid, hidden=hidden)

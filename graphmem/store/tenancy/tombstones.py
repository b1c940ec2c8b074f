"""The record of what was deleted or revoked, which a restored graph is made to follow."""

import json
import time
from collections.abc import Sequence
from contextvars import ContextVar
from dataclasses import asdict, dataclass
from typing import Any, Literal

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.ids import new_id

# What the audit trail names too.
Audited = Literal[
    "conclusion", "message", "session", "peer", "workspace", "event", "skill", "import"
]
Subject = Literal[Audited, "consent", "webhook", "key", "words"]

# A deletion that is carried out again already has its tombstone.
is_replaying = ContextVar("is_replaying", default=False)


@dataclass(frozen=True)
class Tombstone:
    """It is `inside` a workspace's uid, or a key's organization. `at` is in milliseconds."""

    id: str
    subject: Subject
    subject_id: str
    inside: str
    details: str
    at: int


async def add(tx: Transaction, inside: str, subject: Subject, key: str, **details: Any) -> None:
    if subject != "key" and details.get("consent") != "inferred":
        await note_remains(tx)
    if not is_replaying.get():
        now = time.time_ns() // 10**6
        await put(tx, Tombstone(new_id(), subject, key, inside, json.dumps(details), now))


async def put(tx: Transaction, tombstone: Tombstone) -> None:
    await tx.run("tombstones.add", fields=asdict(tombstone))


async def note_remains(tx: Transaction) -> None:
    """This transaction deletes something, which then has to be wiped from Neo4j's files."""
    await tx.run("wipes.note")


async def listed(graph: Graph, only_new: bool) -> list[Tombstone]:
    """Oldest first. One is new until it has been copied to a home's journal."""
    rows = await graph.read("tombstones.new" if only_new else "tombstones.all")
    return [Tombstone(**row["item"]) for row in rows]


async def mark_copied(graph: Graph, copied: Sequence[Tombstone]) -> None:
    await graph.write("tombstones.mark_copied", ids=[it.id for it in copied])


async def peers_with(graph: Graph, workspace: str, uid: str) -> list[str]:
    return [it["id"] for it in await graph.read("tombstones.peer", workspace=workspace, uid=uid)]


async def sessions_with(graph: Graph, workspace: str, uid: str | None) -> list[str]:
    """With no `uid`, all of them."""
    rows = await graph.read("tombstones.sessions", workspace=workspace, uid=uid)
    return [it["id"] for it in rows]

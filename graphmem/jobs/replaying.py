"""Deleting again what a restored graph has brought back."""

import json
from collections.abc import Iterable
from contextlib import suppress
from functools import partial

from graphmem.errors import NotFoundError
from graphmem.importing import undoing
from graphmem.records import Json, Workspace
from graphmem.store import (
    conclusions,
    consent,
    deleting,
    events,
    forgetting,
    keys,
    messages,
    peers,
    tombstones,
    webhooks,
    workspaces,
)
from graphmem.store.graph import Graph
from graphmem.store.tombstones import Tombstone


async def replay(graph: Graph, missing: Iterable[Tombstone]) -> None:
    """It can stop anywhere and run again."""
    token = tombstones.is_replaying.set(True)
    try:
        for it in sorted(missing, key=lambda it: it.at):
            if it.subject == "key":
                await keys.revoke_digest(graph, it.inside, it.subject_id)
            elif workspace := await workspaces.by_uid(graph, it.inside):
                with suppress(NotFoundError):  # It came after the backup.
                    await _delete(graph, workspace, it, json.loads(it.details))
            await graph.writing(partial(tombstones.put, tombstone=it))
    finally:
        tombstones.is_replaying.reset(token)


async def _delete(graph: Graph, workspace: Workspace, it: Tombstone, details: Json) -> None:
    key, uid = it.subject_id, workspace.uid
    match it.subject:
        case "message":
            await graph.write("holding.drop", workspace=uid, id=key)
            ids = await messages.with_copies(graph, uid, key)
            await graph.writing(partial(forgetting.erase_messages, workspace=uid, ids=ids))
        case "conclusion":
            await graph.write("holding.drop", workspace=uid, id=key)
            await conclusions.delete(graph, workspace, key)
        case "words":
            await graph.write("rederiving.note", workspace=uid, copied=messages.COPIED, **details)
        case "event":
            await graph.writing(partial(events.erase, workspace=uid, ids=[key]))
        case "import":
            await undoing.request(graph, workspace, key, dry_run=False)
            await undoing.roll_back(graph, uid, key)
        case "webhook":
            await webhooks.delete(graph, workspace, key)
        case "peer":
            for row in await graph.read("tombstones.peer", workspace=uid, uid=key):
                await forgetting.forget_peer(graph, workspace, row["id"])
        case "consent":
            for row in await graph.read("tombstones.peer", workspace=uid, uid=key):
                peer = await peers.get(graph, workspace, row["id"])
                await consent.give(graph, workspace, peer, details["consent"])
        case "session" | "workspace":
            one = key if it.subject == "session" else None
            for row in await graph.read("tombstones.sessions", workspace=uid, uid=one):
                await deleting.delete_session(graph, workspace, row["id"], details.get("by"))
            if it.subject == "workspace":
                await deleting.delete_workspace(graph, workspace, details.get("by"))
        case other:
            raise ValueError(f"A tombstone of the kind {other!r} cannot be replayed.")

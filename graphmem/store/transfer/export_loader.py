"""Importing an export, a batch of lines at a time.

The workspace records how far it has come in the transaction of each batch, so none is taken twice.
"""

import asyncio
import json
from collections import defaultdict
from dataclasses import dataclass

from neo4j.exceptions import Neo4jError

from graphmem.db import metadata
from graphmem.db.graph import Graph, Transaction
from graphmem.db.queries import query
from graphmem.domain import graph_schema
from graphmem.domain.export_lines import End, ExportBatch, ExportEdge, ExportNode, Header
from graphmem.domain.ids import fingerprint
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.errors import ConflictError, InvalidInputError, NotFoundError
from graphmem.queue import jobs as queue
from graphmem.queue.derivations import job_for
from graphmem.store.transfer.redaction import cleaned

# Setting a policy or taking an export makes these, in a workspace that holds no memory.
_BOOKKEEPING = ("Act", "Ledger")
_PATIENCE_SECONDS = 24 * 3600


@dataclass(frozen=True)
class LoadProgress:
    """`position` is that of the line to send next, and None once all are in."""

    position: int | None
    queued: int = 0


async def load(graph: Graph, workspace: Workspace, batch: ExportBatch) -> LoadProgress:
    """A batch that is not the next one changes nothing, and is told which is."""
    nodes, edges = await asyncio.to_thread(_rows, workspace, batch)
    place, first, last = {"workspace": workspace.uid}, batch.lines[0], batch.lines[-1]

    async def work(tx: Transaction) -> LoadProgress:
        if not await tx.run("workspaces.hold", uid=workspace.uid):
            raise NotFoundError(f"There is no workspace {workspace.id!r}.")
        [stored] = await tx.run("exports.progress", **place)
        if stored["digest"] == batch.digest:
            if stored["position"] != batch.position:
                return LoadProgress(stored["position"])
        elif isinstance(first, Header):
            await _begin(tx, workspace, batch.digest, first, stored["position"] is not None)
        else:
            return LoadProgress(0)
        await _add_nodes(tx, workspace, nodes)
        await _add_edges(tx, workspace, edges)
        position = batch.position + len(batch.lines)
        progress = (
            await _finish(tx, workspace, last, position)
            if isinstance(last, End)
            else LoadProgress(position)
        )
        await tx.run("exports.advance", position=progress.position, **place)
        return progress

    try:
        return await graph.writing(work)
    except Neo4jError as error:
        raise InvalidInputError(
            f"Neo4j refused one of the lines {batch.position + 1} to "
            f"{batch.position + len(batch.lines)} of the export: {error.message}"
        ) from error


def _rows(
    workspace: Workspace, batch: ExportBatch
) -> tuple[list[Json], dict[tuple[str, str], list[Json]]]:
    """The nodes, and the edges by the labels of their ends."""
    nodes, edges = [], defaultdict(list)
    for at, line in enumerate(batch.lines, batch.position):
        if isinstance(line, ExportNode):
            nodes.append(_node_row(workspace, line))
        elif isinstance(line, ExportEdge):
            row = {"at": at, "source": line.source.id, "target": line.target.id, "type": line.type}
            row["is_premise"] = line.shape == ("Observation", "DERIVED_FROM", "Observation")
            row["fields"] = cleaned(line.type, line.properties)
            edges[line.source.label, line.target.label].append(row)
    return nodes, edges


def _node_row(workspace: Workspace, node: ExportNode) -> Json:
    (label, key), labels = node.key, [node.key.label]
    fields: Json = cleaned(label, node.properties) | {"id": key}
    as_json = {name: fields[name] for name, it in graph_schema.NODES[label].items() if it is dict}
    fields |= metadata.properties(**as_json)
    if label == "Observation":
        labels.append(graph_schema.LEVELS[fields["level"]])
    if label == "Entity" and "kind" in fields:
        fields["uid"] = fingerprint(workspace.uid, key)
    return {"labels": labels, "fields": fields}


async def _begin(
    tx: Transaction, workspace: Workspace, digest: str, header: Header, is_importing: bool
) -> None:
    place = {"workspace": workspace.uid}
    for label in (it for it in graph_schema.NODES if it not in _BOOKKEEPING):
        if await tx.run_text(query("exports.holds_any", label=label), place):
            holds = "holds part of another export" if is_importing else "is not empty"
            raise ConflictError(
                f"The workspace {workspace.id!r} {holds}. An export goes only into a new or "
                "empty one: name another, or delete this one first."
            )
    given = header.properties
    merged = metadata.properties(
        workspace.metadata | given["metadata"], workspace.configuration | given["configuration"]
    )
    await tx.run("exports.begin", digest=digest, properties=given | merged, **place)


async def _add_nodes(tx: Transaction, workspace: Workspace, rows: list[Json]) -> None:
    place = {"workspace": workspace.uid}
    for ledger in (row["fields"] for row in rows if row["labels"] == ["Ledger"]):
        await tx.run("exports.set_ledger", id=ledger["id"], fields=ledger, **place)
    if others := [row for row in rows if row["labels"] != ["Ledger"]]:
        await tx.run("exports.add_nodes", rows=others, **place)


async def _add_edges(
    tx: Transaction, workspace: Workspace, edges: dict[tuple[str, str], list[Json]]
) -> None:
    for (source, target), rows in edges.items():
        text = query("exports.add_edges", source=source, label=target)
        [result] = await tx.run_text(text, {"workspace": workspace.uid, "rows": rows})
        if missed := {row["at"] for row in rows}.difference(result["added"]):
            raise InvalidInputError(
                f"Line {min(missed) + 1} of the export: An end of this edge does not exist, or is "
                "a premise whose depth is not less than its conclusion's."
            )
    if beliefs := edges.get(("Peer", "Observation")):
        held = sorted({row["target"] for row in beliefs})
        await tx.run("belief_index.put_named", workspace=workspace.uid, ids=held)


async def _finish(tx: Transaction, workspace: Workspace, end: End, lines: int) -> LoadProgress:
    if (between := lines - 2) != end.nodes + end.edges:
        raise InvalidInputError(f"The closing line counts {end}, and follows {between:,} of them.")
    rows = await tx.run("exports.underived", workspace=workspace.uid)
    indexing = queue.new("reembed", workspace.uid)
    jobs = [_derivation(workspace, **row) for row in rows]
    await queue.add(tx, [indexing, *jobs])
    waiting = [job["id"] for job in jobs if not job["error"]]
    patience = _PATIENCE_SECONDS * 1000
    await tx.run("exports.wait_for_vectors", first=indexing["id"], ids=waiting, patience=patience)
    await tx.run("exports.keep_failed", ids=[job["id"] for job in jobs if job["error"]])
    return LoadProgress(None, len(waiting))


def _derivation(workspace: Workspace, message: Json, **session: str) -> Json:
    """One that had failed comes back as failed, so that it can be retried."""
    layers = json.loads(session["configuration"]), workspace.configuration
    error = (message["outcome_reason"] or "It failed.") if message["outcome"] == "failed" else None
    return job_for(workspace.uid, message, *layers) | {"error": error}

"""The observations that a new one is compared with, and what the comparison found."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.types import Json
from graphmem.policy.statements import Statement
from graphmem.text.names import Person, display_name
from graphmem.truth.subgraph import ConflictKind

_CANDIDATES, _BATCH = 30, 50


@dataclass(frozen=True)
class Relation:
    later: str
    earlier: str
    kind: ConflictKind


@dataclass(frozen=True)
class Comparison:
    """`slot` is the statement's own. `findings` go both ways, as it may be heard first or last."""

    id: str
    slot: str | None
    findings: list[Relation]


async def record(
    tx: Transaction, workspace: str, comparisons: Sequence[Comparison], complete: bool = True
) -> None:
    """The caller holds the ledger's lock. What is not `complete` is left to a `revise` job."""
    marks = [{"id": it.id, "slot": it.slot, "compared": complete or None} for it in comparisons]
    await tx.run("observations.set", workspace=workspace, nodes=marks)
    if findings := [asdict(finding) for it in comparisons for finding in it.findings]:
        await tx.run("revision.add_conflicts", workspace=workspace, conflicts=findings)


def _statement(item: Json) -> Statement:
    about = Person(item["about"], display_name(item["about"], item["name"]))
    manner = bool(item["corrects"]), item["stated"], item["kind"], tuple(item["said_at"])
    period = item["first_day"] and (item["first_day"], item["last_day"])
    return Statement(item["id"], item["content"], about, *manner, period)


async def candidates(
    graph: Graph, workspace: str, statement: Statement, model: str, vector: list[float]
) -> list[tuple[Statement, float | None]]:
    """Those that are nearest in meaning, with their cosines, or that fill the same slot."""
    wanted = {"id": statement.id, "slot": statement.slot, "about": statement.about.id}
    nearest = {"model": model, "vector": vector, "limit": _CANDIDATES}
    rows = await graph.read("revision.candidates", workspace=workspace, **wanted, **nearest)
    return [(_statement(row["item"]), row["cosine"]) for row in rows]


async def uncompared(
    graph: Graph, workspace: str, messages: list[str], model: str, after: str
) -> list[tuple[Statement, list[float]]]:
    """Those that `messages` gave, or with none, those of the whole workspace.

    So too once the messages are deleted, since what they gave may have other sources.
    """
    if messages and not await graph.read(
        "revision.stored_messages", workspace=workspace, messages=messages
    ):
        messages = []
    name = "revision.uncompared_of_messages" if messages else "revision.uncompared"
    wanted = {"messages": messages, "model": model, "after": after, "limit": _BATCH}
    rows = await graph.read(name, workspace=workspace, **wanted)
    return [(_statement(row["item"]), row["vector"]) for row in rows]

"""Relations between entities: writing those of an observation, and reading them through a lens."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict

from graphmem.db.graph import Graph, Transaction
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.lens import Lens
from graphmem.domain.premises import HeldBelief
from graphmem.domain.relations import (
    OF_A_PERSON,
    TYPES,
    EntityRelation,
    Link,
    RelatedEntity,
    with_relatives_named,
)
from graphmem.domain.types import Json
from graphmem.store.messages import entities
from graphmem.store.tenancy import ledger
from graphmem.text.mentions import of_peer
from graphmem.text.names import Person

MOST_READ = 1000


async def unread(graph: Graph, workspace: str, ids: Sequence[str]) -> dict[str, dict[str, str]]:
    """By observation, the ids of its entities by their names."""
    rows = await graph.read("relations.unread", workspace=workspace, ids=ids)
    return {row["id"]: {it["name"]: it["id"] for it in row["names"]} for row in rows}


async def add(
    tx: Transaction,
    workspace: str,
    belief: HeldBelief,
    subject: Person,
    links: Sequence[Link],
    ids: Mapping[str, str],
) -> None:
    """Unless the observation has gone or been reworded meanwhile."""
    await ledger.lock(tx, workspace)
    place = {"workspace": workspace, "id": belief.id}
    if not await tx.run("relations.mark", content=belief.content, **place) or not links:
        return
    ends: dict[str, Json] = defaultdict(lambda: {"kind": None, "relations": defaultdict(list)})
    for link in links:
        source, target = ends[ids[link.source]], ends[ids[link.target]]
        parts = {"relations": link.type, "targets": ids[link.target], "roles": link.role}
        for name, value in parts.items():
            source["relations"][name].append(value)
        if link.type in OF_A_PERSON:
            source["kind"] = source["kind"] or "person"
        if TYPES[link.type] != "thing":  # That says less than what may be known already.
            target["kind"] = TYPES[link.type]
    if of_peer(subject).id in ends:
        await entities.mention(tx, workspace, "Observation", {belief.id: [of_peer(subject)]})
    given = [it | {"id": key, "relations": dict(it["relations"])} for key, it in ends.items()]
    await tx.run("relations.add", entities=given, **place)


async def held(
    graph: Graph, lens: Lens, of: Sequence[str] | None = None, entities: Sequence[str] = ()
) -> list[EntityRelation]:
    """The reader's newest. With `of`, only those that start from these peers or the `entities`."""
    name = "relations.held" if of is None else "relations.held_from"
    sources = [*(f"@{it}" for it in of or ()), *entities]

    async def work(tx: Transaction) -> list[EntityRelation]:
        rows = await tx.run(name, sources=sources, limit=MOST_READ, **asdict(lens))
        ids = sorted({row["belief"] for row in rows})
        read = await tx.run("conclusions.get_all", ids=ids, **asdict(lens)) if ids else []
        beliefs = {it["item"]["id"]: Conclusion(**it["item"]) for it in read}
        found = []
        for row in (it for it in rows if it["belief"] in beliefs):
            belief, written = beliefs[row["belief"]], [it.pop("as_written") for it in row["ends"]]
            source, target = (RelatedEntity(**it) for it in row["ends"])
            # A reader who heard the fact in other words may not have been told the name.
            names = (
                name for name, it in zip(written, (source, target), strict=True) if not it.peer_id
            )
            if all(it.casefold() in belief.content.casefold() for it in names):
                role = row["role"] if row["role"] in belief.content else None
                found.append(EntityRelation(source, row["type"], role or None, target, belief))
        return found

    return with_relatives_named(await graph.reading(work))

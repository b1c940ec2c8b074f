"""Between the rows of the graph and the records of a subgraph."""

import json
from collections.abc import Iterable
from dataclasses import fields, replace
from datetime import datetime
from typing import Any

from graphmem.db.graph import Row, Transaction
from graphmem.domain.types import Json
from graphmem.text.names import display_name
from graphmem.truth.subgraph import Assertion, Belief, ConflictEdge, Ground, Node, Premise, Subgraph

_SEEDS_AT_ONCE = 500
_BELIEF_FIELDS = [it.name for it in fields(Belief)]


async def load(tx: Transaction, workspace: str, seeds: Iterable[str]) -> Subgraph:
    ids, subgraph = sorted(set(seeds)), Subgraph({}, set())
    for start in range(0, len(ids), _SEEDS_AT_ONCE):
        some = ids[start : start + _SEEDS_AT_ONCE]
        for row in await tx.run("settlement.subgraph", workspace=workspace, ids=some):
            node = _node(row)
            subgraph.nodes[node.id] = node
            subgraph.reach |= {node.id} if row["in_reach"] else set()
    return subgraph


def properties_of(belief: Belief) -> Json:
    stored = {name: getattr(belief, name) for name in _BELIEF_FIELDS if name != "observer"}
    return stored | {"grounds": as_text(belief.grounds) if belief.grounds else None}


def as_text(grounds: tuple[Ground, ...]) -> str:
    return json.dumps([[(it.node, it.at.isoformat()) for it in ground] for ground in grounds])


def _node(row: Row) -> Node:
    beliefs = sorted(row["beliefs"], key=lambda it: (it["since"], it["recorded_at"], it["id"]))
    return Node(
        **_given(row["node"]),
        assertions=_assertions(row["sources"]),
        beliefs=[_belief(stored) for stored in beliefs],
        conflicts=[
            ConflictEdge(**_given(it)) for it in sorted(row["conflicts"], key=lambda it: it["by"])
        ],
    )


def _belief(stored: Json) -> Belief:
    given = _given({name: stored.get(name) for name in _BELIEF_FIELDS})
    grounds: list[Ground] = [
        tuple(Premise(node, datetime.fromisoformat(at)) for node, at in ground)
        for ground in json.loads(stored.get("grounds", "[]"))
    ]
    return replace(Belief(**given), grounds=tuple(grounds))


def _assertions(sources: list[Json]) -> list[Assertion]:
    found = []
    spoken = [source for source in sources if not source["context"]]
    for source in spoken:
        said = source["message"]
        context = [it for it in sources if it["context"] and _explains(it, spoken) == said["id"]]
        assertion = Assertion(
            message=said["id"],
            session=said["session"],
            moment=(said["created_at"], said["received_at"], said["seq"], source["start"]),
            observers=tuple(source["observers"]),
            speaker=display_name(said["peer"], source["name"]),
            project=said["project"],
            off_card=bool(said["off_card"]),
            corrects="corrects" in source,
            wording=source.get("wording"),
            quote=source["quote"],
            leans_on=tuple(it["message"]["id"] for it in context),
            ended_in=tuple(source.get("ended_in", ())),
            retracted_in=tuple(source.get("retracted_in", ())),
            edges=(source["edge"], *(it["edge"] for it in context)),
            lapses_at=source.get("lapses_at"),
            venue=tuple(said["venue"] or ()),
        )
        found.append(assertion)
    return sorted(found, key=lambda it: it.moment)


def _explains(context: Json, spoken: list[Json]) -> str | None:
    """The message that it is context for. If it does not say, that is its own or else the next."""
    at = context["message"]
    same = (it["message"] for it in spoken if it["message"]["session"] == at["session"])
    after = (it for it in same if it["seq"] >= at["seq"])
    nearest = min(after, key=lambda it: it["seq"], default=None)
    return context.get("said") or (nearest["id"] if nearest else None)


def _given(stored: Json) -> dict[str, Any]:
    known = {name: value for name, value in stored.items() if value is not None}
    return {name: tuple(it) if isinstance(it, list) else it for name, it in known.items()}

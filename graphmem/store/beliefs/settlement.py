"""Bringing beliefs into line with their evidence. The caller holds the ledger's lock."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from graphmem.db.graph import Transaction
from graphmem.domain.types import Json
from graphmem.policy.card_labels import card_fields
from graphmem.queue import jobs
from graphmem.store.beliefs import subgraphs
from graphmem.store.messages import entities, messages, summaries
from graphmem.store.tenancy import webhook_events
from graphmem.truth.settlement import settled
from graphmem.truth.subgraph import Belief, Loss, Node, Subgraph

_NO_LOSS = Loss()


@dataclass
class BeliefChange:
    before: Subgraph
    after: Subgraph

    @cached_property
    def gone(self) -> list[Node]:
        return [
            self.before.nodes[key] for key in sorted(self.before.reach - self.after.nodes.keys())
        ]

    @cached_property
    def kept(self) -> list[tuple[Node | None, Node]]:
        """Each node within reach as it was, if it was, and as it is."""
        keys = sorted(self.after.reach & self.after.nodes.keys())
        return [(self.before.nodes.get(key), self.after.nodes[key]) for key in keys]

    @cached_property
    def reworded(self) -> list[Node]:
        """As they were."""
        pairs = ((old, new) for old, new in self.kept if old)
        return [old for old, new in pairs if (old.content, old.about) != (new.content, new.about)]

    @cached_property
    def unworded(self) -> list[Node]:
        """Those gone or reworded, with the sources that have no words for them but the former."""
        shared = ((it, [h for h in it.assertions if h.wording is None]) for it in self.reworded)
        return self.gone + [replace(node, assertions=assertions) for node, assertions in shared]

    @cached_property
    def lost(self) -> list[Belief]:
        left = {belief.id for _, node in self.kept for belief in node.beliefs}
        stored = (self.before.nodes[key].beliefs for key in sorted(self.before.reach))
        return [belief for its in stored for belief in its if belief.id not in left]

    @cached_property
    def begun(self) -> list[str]:
        """The ids of the beliefs that are new, or hold again."""
        return [new.id for old, new in self._beliefs if not old or (old.until and not new.until)]

    @cached_property
    def ended(self) -> list[str]:
        return [new.id for old, new in self._beliefs if new.until and not (old and old.until)]

    @cached_property
    def _beliefs(self) -> list[tuple[Belief | None, Belief]]:
        stored = {it.id: it for old, _ in self.kept if old for it in old.beliefs}
        return [(stored.get(it.id), it) for _, new in self.kept for it in new.beliefs]

    @cached_property
    def unsaid(self) -> list[str]:
        """The ids of the beliefs that are lost or have other words."""
        return [it.id for it in self.lost] + [b.id for it in self.reworded for b in it.beliefs]

    @cached_property
    def restored(self) -> list[tuple[Node, list[str]]]:
        """Each observation with the observers who hold it again, after it had ended for them."""

        def holders(node: Node) -> set[str]:
            return {belief.observer for belief in node.beliefs if belief.until is None}

        pairs = ((old, new) for old, new in self.kept if old)
        again = ((new, (holders(new) & set(old.observers)) - holders(old)) for old, new in pairs)
        return [(node, sorted(observers)) for node, observers in again if observers]


async def foresee(
    tx: Transaction, workspace: str, seeds: Iterable[str], loss: Loss
) -> BeliefChange:
    """What `settle` would do. This needs no lock."""
    before = await subgraphs.load(tx, workspace, seeds)
    return BeliefChange(before, await asyncio.to_thread(settled, before, loss))


async def settle(
    tx: Transaction, workspace: str, seeds: Iterable[str], loss: Loss = _NO_LOSS
) -> BeliefChange:
    """`seeds` are the observations whose sources, conflicts or beliefs changed, or are to go."""
    change = await foresee(tx, workspace, seeds, loss)
    await write(tx, workspace, change)
    if spans := unlearned(change, loss):
        await tx.run("rederivation.note", workspace=workspace, spans=spans, copied=messages.COPIED)
    return change


def unlearned(change: BeliefChange, loss: Loss) -> list[Json]:
    """The words behind what was deleted, which must be neither quoted nor derived again."""
    spans = set()
    for node in change.before.nodes.values():
        deleted = [it for it in node.beliefs if node.id in loss.nodes or it.id in loss.beliefs]
        for assertion in node.assertions if deleted else ():
            start = assertion.moment[3]
            spans.add((assertion.message, start, start + len(assertion.quote)))
        spans |= {(said, 0, messages.WHOLE_MESSAGE) for it in deleted for said in it.rests_on or ()}
    return [{"message": said, "start": start, "end": end} for said, start, end in sorted(spans)]


async def write(tx: Transaction, workspace: str, change: BeliefChange) -> None:
    async def run(name: str, **given: list[Json] | list[str]) -> list[Json]:
        wanted = all(given.values())
        return await tx.run(f"settlement.{name}", workspace=workspace, **given) if wanted else []

    unsaid = [*change.gone, *change.reworded]
    mentioned = await run("unlink", ids=[node.id for node in unsaid])
    await summaries.drop_lines(tx, workspace, nodes=change.unworded)
    if lost := [belief.id for belief in change.lost]:
        await run("drop_beliefs", ids=lost)
        await tx.run("imports.unplace", workspace=workspace, ids=lost)
    await run("drop_nodes", ids=[node.id for node in change.gone])
    await entities.drop_unmentioned(tx, workspace, [row["id"] for row in mentioned])
    made = [new for old, new in change.kept if old is None]
    reworded = [change.after.nodes[node.id] for node in change.reworded]
    await run("add_contradictions", nodes=[_fields(node) for node in made])
    await run("reword", nodes=[_fields(node) for node in reworded])
    await run("set_beliefs", beliefs=[it for pair in change.kept for it in _beliefs(change, *pair)])
    heard = [new for old, new in change.kept if old and old.assertions != new.assertions]
    await run("set_sources", nodes=[_sources(node) for node in heard])
    linked = [new for old, new in change.kept if _is_relinked(old, new)]
    await run("set_links", nodes=[{"id": node.id, "links": _links(node)} for node in linked])
    if unindexed := [node.id for node in made + reworded]:
        await jobs.add(tx, [jobs.new("embed", workspace, observations=unindexed)])
    await webhook_events.announce(tx, workspace, "conclusion.created", change.begun)
    await webhook_events.announce(tx, workspace, "conclusion.ended", change.ended)
    await webhook_events.announce(tx, workspace, "conclusion.deleted", lost)


def _fields(node: Node) -> Json:
    own = {name: getattr(node, name) for name in ("id", "content", "about", "stated_by", "level")}
    own |= {"attribution": node.attribution, "depth": node.depth or None}
    own |= {"kind": node.kind, "placed": node.placed or None}
    return own | card_fields(node.content, node.attribution, node.first_day is not None, node.kind)


def _beliefs(change: BeliefChange, old: Node | None, new: Node) -> list[Json]:
    stored = {belief.id: belief for belief in old.beliefs} if old else {}
    return [
        {
            "node": new.id,
            "observer": belief.observer,
            "is_new": belief.id not in stored,
            "fields": subgraphs.properties_of(belief) | {"replaced_by": _successor(change, belief)},
        }
        for belief in new.beliefs
        if belief != stored.get(belief.id)
    ]


def _successor(change: BeliefChange, belief: Belief) -> str | None:
    opposite = change.after.nodes.get(belief.ended_by or "")
    held = opposite.held_by(belief.observer) if opposite else []
    return next((it.id for it in reversed(held) if belief.until and it.since <= belief.until), None)


def _sources(node: Node) -> Json:
    sources = {
        edge: {
            "observers": assertion.observers,
            "ended_in": assertion.ended_in or None,
            "retracted_in": assertion.retracted_in or None,
        }
        for assertion in node.assertions
        for edge in assertion.edges
    }
    return {"id": node.id, "ended_in": node.ended_in or None, "sources": sources}


def _is_relinked(old: Node | None, new: Node) -> bool:
    if old is None or new.depth:
        return old is None or old.beliefs != new.beliefs
    return _links(old) != _links(new)


def _links(node: Node) -> list[Json]:
    found: dict[tuple[str, bool], set[str]] = defaultdict(set)
    for belief in node.beliefs:
        for premise in (it for ground in belief.grounds for it in ground):
            found[premise.node, True].add(belief.observer)
        if belief.ended_by:
            found[belief.ended_by, False].add(belief.observer)
    return [
        {"id": other, "is_premise": is_premise, "observers": sorted(observers)}
        for (other, is_premise), observers in sorted(found.items())
    ]

"""What a user can say of a conclusion: that it is right, that it is wrong, or what it should be."""

from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from typing import Literal

from graphmem.db.graph import Graph, Transaction
from graphmem.domain import venues
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.ids import new_id
from graphmem.domain.tenancy import Workspace
from graphmem.errors import ConflictError, NotFoundError
from graphmem.policy.card_labels import card_fields
from graphmem.queue import jobs
from graphmem.store.beliefs import conclusions, settlement, subgraphs
from graphmem.store.tenancy import audit, ledger, webhook_events
from graphmem.store.tenancy.audit import Action
from graphmem.text.credentials import redacted
from graphmem.text.words import terms
from graphmem.truth import contradictions
from graphmem.truth.subgraph import Belief, Node, Premise, Subgraph

_KEPT_BY_EDITS = (
    "kind",
    "said_in",
    "profiles",
    "placed",
    "carries",
    "clock",
    "pinned",
    "ages_from",
    "ends_at",
    "category",
)


class _Subject:
    """One conclusion with its subgraph, under the ledger's lock."""

    def __init__(
        self, tx: Transaction, workspace: str, subgraph: Subgraph, node: str, belief: str
    ) -> None:
        self.tx, self.workspace, self.subgraph = tx, workspace, subgraph
        self.node = subgraph.nodes[node]
        self.belief = next(it for it in self.node.beliefs if it.id == belief)
        self.now = datetime.now(UTC)
        self.changed = {node}

    def with_others(self, everyone: bool) -> list[Belief]:
        others = (it for it in self.node.beliefs if it.until is None and it != self.belief)
        return [self.belief, *(others if everyone else ())]

    async def set(self, node: Node, belief: Belief, **fields: object) -> None:
        given = {"id": belief.id, **fields}
        entry = {"node": node.id, "observer": belief.observer, "is_new": False, "fields": given}
        await self.tx.run("settlement.set_beliefs", workspace=self.workspace, beliefs=[entry])
        self.changed.add(node.id)

    async def revoke(
        self,
        node: Node,
        belief: Belief,
        how: Literal["rejected", "edited"],
        into: str | None = None,
    ) -> None:
        if belief.revoked_at is None:
            heard = belief.heard_in or [it.message for it in node.heard_by(belief.observer)] or None
            marks = {"revoked_at": self.now, "revoked_as": how, "edited_into": into}
            await self.set(node, belief, heard_in=heard, **marks)

    async def amend(self, held: list[Belief], content: str) -> list[str]:
        """The user's words, resting on the original so that they share its reach and its fate."""
        old, ids = self.node, [new_id() for _ in held]
        original = self.subgraph.nodes.get(old.amends or "") or old
        is_stated = original.attribution == "stated"
        grounds = () if is_stated else ((Premise(original.id, self.now),),)
        fields = {
            "id": new_id(),
            "content": content,
            "about": old.about,
            "stated_by": self.belief.observer,
            "level": old.level,
            "project": old.project,
            "session": self.belief.session if is_stated else None,
            "amends": None if is_stated else original.id,
            "depth": None if is_stated else original.depth + 1,
            "borrowed": None
            if is_stated
            else sorted({*terms(content)} & {*terms(original.content)}),
        } | card_fields(content, "stated", kind=old.kind)
        fields |= venues.stored(old.venue) | {name: getattr(old, name) for name in _KEPT_BY_EDITS}
        beliefs = [
            {
                "observer": it.observer,
                "fields": subgraphs.properties_of(replace(new, lapses=it.lapses)),
            }
            for key, it in zip(ids, held, strict=True)
            for new in [Belief(key, it.observer, self.now, session=it.session, grounds=grounds)]
        ]
        place = {"workspace": self.workspace, "premises": [] if is_stated else [original.id]}
        label = old.level.title()
        await self.tx.run("conclusions.infer", fields=fields, beliefs=beliefs, label=label, **place)
        await jobs.add(self.tx, [jobs.new("embed", self.workspace, observations=[fields["id"]])])
        await self._hand_on_conflicts(str(fields["id"]))
        await webhook_events.announce(self.tx, self.workspace, "conclusion.created", ids)
        self.changed.add(str(fields["id"]))
        return ids

    async def _hand_on_conflicts(self, heir: str) -> None:
        """But not those that had no effect, such as that of a memory with the present."""
        observer = self.belief.observer
        opposites = contradictions.opposites(self.subgraph, self.node, observer)
        spared = [
            it.id
            for it in self.subgraph.nodes.values()
            if it.held_by(observer) and it not in opposites
        ]
        nodes = {"old": self.node.id, "new": heir, "spared": spared}
        await self.tx.run("revision.inherit", workspace=self.workspace, **nodes)

    async def settled(self, shown: str, workspace: Workspace, action: Action) -> Conclusion:
        await settlement.settle(self.tx, self.workspace, self.changed)
        await audit.record(self.tx, self.workspace, action, "conclusion", self.belief.id)
        return await conclusions.as_it_stands(self.tx, workspace, shown)


async def confirm(graph: Graph, workspace: Workspace, conclusion: str) -> Conclusion:
    """Whatever contradicts it is rejected. One that has ended is stated anew, and that returned."""

    async def work(tx: Transaction) -> Conclusion:
        it = await _opened(tx, workspace, conclusion, "confirmed")
        if it.belief.until is None:
            await it.set(it.node, it.belief, confirmed_at=it.belief.confirmed_at or it.now)
            for node, belief in _other_sides(it):
                await it.revoke(node, belief, "rejected")
            return await it.settled(conclusion, workspace, "confirmed")
        if it.belief.ended_because == "edited":
            await _reject_its_edit(tx, workspace, conclusion)
            it = await _opened(tx, workspace, conclusion)
        while opposites := _held_opposites(it):
            for node, belief in opposites:
                await it.revoke(node, belief, "rejected")
            # What these had ended now holds again, and may be an opposite too.
            await settlement.settle(tx, workspace.uid, it.changed)
            it = await _opened(tx, workspace, conclusion)
        shown = _restatement(it) or (await it.amend([it.belief], it.node.content))[0]
        return await it.settled(shown, workspace, "confirmed")

    return await graph.writing(work)


async def reject(
    graph: Graph, workspace: Workspace, conclusion: str, everyone: bool = False
) -> Conclusion:
    """It stays in history, which is what keeps it from being derived again."""

    async def work(tx: Transaction) -> Conclusion:
        it = await _opened(tx, workspace, conclusion)
        for belief in it.with_others(everyone):
            await it.revoke(it.node, belief, "rejected")
        return await it.settled(conclusion, workspace, "rejected")

    return await graph.writing(work)


async def edit(
    graph: Graph, workspace: Workspace, conclusion: str, content: str, everyone: bool = False
) -> Conclusion:
    """Returns the conclusion that takes its place."""

    async def work(tx: Transaction) -> Conclusion:
        it = await _opened(tx, workspace, conclusion, "edited")
        if it.belief.until:
            raise ConflictError(
                f"The conclusion has ended ({it.belief.ended_because}). Edit the one that replaced "
                "it, or confirm it first."
            )
        held = it.with_others(everyone)
        ids = await it.amend(held, redacted(content))
        for belief, successor in zip(held, ids, strict=True):
            await it.revoke(it.node, belief, "edited", successor)
        return await it.settled(ids[0], workspace, "edited")

    return await graph.writing(work)


async def _opened(
    tx: Transaction, workspace: Workspace, conclusion: str, done: str | None = None
) -> _Subject:
    await ledger.lock(tx, workspace.uid)
    node = await conclusions.node_of(tx, workspace, conclusion)
    it = _Subject(
        tx, workspace.uid, await subgraphs.load(tx, workspace.uid, [node]), node, conclusion
    )
    if done and it.node.level == "contradiction":
        raise ConflictError(
            f"A contradiction cannot be {done}. Confirm or reject one of its sides, or reject it."
        )
    return it


def _other_sides(it: _Subject) -> list[tuple[Node, Belief]]:
    observer, nodes = it.belief.observer, it.subgraph.nodes.values()
    disputes = (one for node in nodes if node.level == "contradiction" for one in node.beliefs)
    sides = {
        side
        for dispute in disputes
        if dispute.until is None and it.belief.id in (dispute.premises or ())
        for side in dispute.premises or ()
    } - {it.belief.id}
    return [(node, one) for node in nodes for one in node.held_by(observer) if one.id in sides]


async def _reject_its_edit(tx: Transaction, workspace: Workspace, conclusion: str) -> None:
    """The one that holds, which may be an edit of an edit. It may also have been deleted."""
    with suppress(NotFoundError):
        found = await conclusions.as_it_stands(tx, workspace, conclusion)
        while found.ended_because == "edited" and found.ended_by:
            found = await conclusions.as_it_stands(tx, workspace, found.ended_by)
        if found.until is None:
            it = await _opened(tx, workspace, found.id)
            await it.revoke(it.node, it.belief, "rejected")
            await settlement.settle(tx, workspace.uid, it.changed)


def _held_opposites(it: _Subject) -> list[tuple[Node, Belief]]:
    observer = it.belief.observer
    nodes = contradictions.opposites(it.subgraph, it.node, observer)
    return [(node, one) for node in nodes for one in node.held_by(observer) if one.until is None]


def _restatement(it: _Subject) -> str | None:
    """The belief in the same words that its observer holds now, as after an earlier request."""
    same = (node for node in it.subgraph.nodes.values() if node.content == it.node.content)
    held = (one for node in same for one in node.held_by(it.belief.observer))
    return next((belief.id for belief in held if belief.until is None), None)

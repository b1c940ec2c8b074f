"""Conclusions: what each observer believes."""

from dataclasses import asdict, dataclass, replace

from graphmem.db.filters import Field
from graphmem.db.graph import Graph, Transaction
from graphmem.db.lists import WORKSPACE_ID, Listing
from graphmem.db.queries import query
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.lens import Lens
from graphmem.domain.messages import Message
from graphmem.domain.pages import Page, Paging
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.errors import NotFoundError
from graphmem.store.beliefs import settlement
from graphmem.store.messages.messages import as_message
from graphmem.store.tenancy import audit, ledger, tombstones
from graphmem.truth.subgraph import Loss

FIELDS = {
    "id": Field("b.id"),
    "content": Field("o.content"),
    "words": Field("o.content", "words"),
    "level": Field("o.level", "level"),
    "times_derived": Field("b.times_derived", "number"),
    "created_at": Field("b.since", "time"),
    "workspace_id": WORKSPACE_ID,
    "source_ids": Field(query("records.source_ids"), "ids"),
    "entity_ids": Field(query("entities.of_observation"), "ids"),
    "attribution": Field("o.attribution"),
    "ended_because": Field(query("records.ended_because")),
    "kind": Field(query("records.kind")),
    "category": Field("o.category"),
    "layer": Field(query("records.layer")),
    "expires_at": Field(query("policy.expiry"), "time"),
    "pinned": Field("coalesce(o.pinned, false)", "boolean"),
    "approved": Field("coalesce(o.approved, false)", "boolean"),
    "suggested": Field("(o.suggested IS NOT NULL)", "boolean"),
    **dict.fromkeys(["session_id", "session_name"], Field("b.session")),
    **dict.fromkeys(["observer_id", "observer"], Field("observer.id")),
    **dict.fromkeys(["observed_id", "observed"], Field("o.about")),
}
_ALL = Listing(
    "conclusions.matching", FIELDS, Conclusion, newest_first=True, by_ids="conclusions.get_all"
)


@dataclass(frozen=True)
class Source:
    """The words of a message that a conclusion rests on."""

    conclusion: str
    message: Message
    start: int
    end: int
    context: bool

    @property
    def quote(self) -> str:
        return self.message.content[self.start : self.end]


def whole(workspace: Workspace) -> Lens:
    """The lens of one who owns the data: all of it, ended or not."""
    return replace(workspace.lens(private="all"), with_ended=True)


async def get(
    graph: Graph, workspace: Workspace, conclusion: str, lens: Lens | None = None
) -> Conclusion:
    return await graph.reading(lambda tx: as_it_stands(tx, workspace, conclusion, lens))


async def as_it_stands(
    tx: Transaction, workspace: Workspace, conclusion: str, lens: Lens | None = None
) -> Conclusion:
    seen = asdict(lens or whole(workspace))
    if rows := await tx.run("conclusions.get_all", ids=[conclusion], **seen):
        return Conclusion(**rows[0]["item"])
    raise _missing(workspace, conclusion)


async def node_of(tx: Transaction, workspace: Workspace, conclusion: str) -> str:
    """The id of its observation."""
    if rows := await tx.run("conclusions.node_of", id=conclusion, **asdict(whole(workspace))):
        return str(rows[0]["id"])
    raise _missing(workspace, conclusion)


async def delete(graph: Graph, workspace: Workspace, conclusion: str) -> None:
    """As if its observer had never learned it. The observation goes with the last who holds it."""

    async def work(tx: Transaction) -> None:
        await ledger.lock(tx, workspace.uid)
        node = await node_of(tx, workspace, conclusion)
        await tx.run("revision.dismiss", workspace=workspace.uid, id=conclusion)
        loss = Loss(beliefs=frozenset([conclusion]))
        change = await settlement.settle(tx, workspace.uid, [node], loss)
        # A backup may have the message, and not yet the belief.
        spans = settlement.unlearned(change, loss)
        await tombstones.add(tx, workspace.uid, "words", conclusion, spans=spans)
        lost = [belief.id for belief in change.lost]
        await tx.run("traces.drop_those_that_read", workspace=workspace.uid, ids=lost)
        await audit.record(
            tx, workspace.uid, "forgot", "conclusion", conclusion, conclusions=len(lost)
        )

    await graph.writing(work)


def _missing(workspace: Workspace, conclusion: str) -> NotFoundError:
    return NotFoundError(
        f"There is no conclusion {conclusion!r} in the workspace {workspace.id!r}."
    )


async def page(
    graph: Graph,
    workspace: Workspace,
    filters: Json | None,
    paging: Paging,
    lens: Lens | None = None,
) -> Page[Conclusion]:
    seen = asdict(lens or workspace.lens(private="all"))
    return await _ALL.page(graph, filters, paging, workspace_id=workspace.id, **seen)


async def sources(graph: Graph, lens: Lens, ids: list[str]) -> list[Source]:
    """Only those that each conclusion's own observer witnessed."""
    rows = await graph.read("conclusions.source_messages", ids=ids, **asdict(lens))
    return [Source(message=as_message(row.pop("message")), **row) for row in rows]

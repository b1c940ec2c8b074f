"""A look at all that a deletion would take."""

from typing import Self

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel, model_validator

from graphmem.records import Forgotten, Workspace
from graphmem.store import peers, previews, reach
from graphmem.store.graph import Graph

from ..dependencies import TheGraph, TheWorkspace
from ..fields import Body, Id
from ..paths import WORKSPACE
from ..reach import Reach, reads
from ..shapes import MessageOut


class Doomed(Body):
    """A peer, a session, or a message with its session."""

    peer_id: Id | None = None
    session_id: Id | None = None
    message_id: Id | None = None

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        if bool(self.peer_id) == bool(self.session_id) or (self.peer_id and self.message_id):
            raise ValueError("give peer_id, or session_id, or session_id and message_id")
        return self

    async def prospect(self, graph: Graph, workspace: Workspace) -> reach.Prospect:
        if self.peer_id:
            peer = await peers.get(graph, workspace, self.peer_id)
            return await graph.reading(
                lambda tx: reach.of_peer(tx, workspace.uid, peer.id, peer.uid)
            )
        if self.message_id:
            lens = workspace.lens(private="all")
            return await reach.of_message(graph, lens, str(self.session_id), self.message_id)
        return await reach.of_session(graph, workspace, str(self.session_id))


class PreviewOut(BaseModel):
    """Each list is cut at 200, and `totals` has its whole length."""

    counts: Forgotten
    messages: list[MessageOut]
    lost: list[previews.Affected]
    restored: list[previews.Affected]
    totals: dict[str, int]


@post("/forgetting/preview", status_code=200, opt=reads(Reach.WORKSPACE))
async def preview_forgetting(
    graph: TheGraph, named: TheWorkspace, data: JSONBody[Doomed]
) -> PreviewOut:
    """The counts of a `dry_run`, with the messages and beliefs behind them. Nothing changes."""
    workspace = await named.existing()
    found = await previews.of(graph, workspace, await data.prospect(graph, workspace))
    messages = [MessageOut.of(workspace, message) for message in found.messages]
    return PreviewOut.model_validate(vars(found) | {"messages": messages})


router = Router(WORKSPACE, route_handlers=[preview_forgetting], tags=["forgetting"])

"""A look at all that a deletion would take, and forgetting what such a look has listed."""

from typing import Annotated, Self

from litestar import Router, post
from litestar.params import FromQuery, JSONBody
from pydantic import BaseModel, Field, model_validator

from graphmem.db.graph import Graph
from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.domain.tenancy import Workspace
from graphmem.engine import Engine
from graphmem.forget import topics
from graphmem.store.deletion import impact, previews, selections
from graphmem.store.tenancy import peers

from ..http.dependencies import TheEngine, TheGraph, TheWorkspace
from ..http.disconnects import while_client_waits
from ..http.errors import AnyRequest
from ..http.fields import WITHOUT_NUL, ExactBody, omitted_when_none
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes
from ..schemas.objects import MessageOut


class Doomed(ExactBody):
    """A peer, a session, a message with its session, or a topic and perhaps whose it is."""

    peer_id: Id | None = None
    session_id: Id | None = None
    message_id: Id | None = None
    query: Annotated[str, Field(max_length=200, pattern=r"\S"), WITHOUT_NUL] | None = None
    seconds: float = Field(default=45, gt=0, le=600)

    @model_validator(mode="after")
    def _is_one_thing(self) -> Self:
        is_whole = bool(self.peer_id or self.query)
        if is_whole == bool(self.session_id) or (is_whole and self.message_id):
            raise ValueError("give peer_id or query or both, or session_id and perhaps message_id")
        return self

    async def prospect(self, graph: Graph, workspace: Workspace) -> impact.Impact:
        if self.peer_id:
            peer = await peers.get(graph, workspace, self.peer_id)
            return await graph.reading(
                lambda tx: impact.of_peer(tx, workspace.uid, peer.id, peer.uid)
            )
        if self.message_id:
            lens = workspace.lens(private="all")
            return await impact.of_message(graph, lens, str(self.session_id), self.message_id)
        return await impact.of_session(graph, workspace, str(self.session_id))


class Selection(ExactBody):
    message_ids: list[Id] = Field(default=[], max_length=10_000)
    conclusion_ids: list[Id] = Field(default=[], max_length=10_000)


class Forgetting(Selection):
    dry_run: bool = False


class PreviewOut(BaseModel):
    """Each list is cut at 200, and `totals` has its whole length."""

    counts: Forgotten
    messages: list[MessageOut]
    lost: list[previews.Affected]
    restored: list[previews.Affected]
    stay: list[MessageOut]
    in_review: int
    totals: dict[str, int]
    selection: Selection | None = omitted_when_none()
    complete: bool | None = omitted_when_none()


@post("/forgetting/preview", status_code=200, opt=reads(Reach.WORKSPACE))
async def preview_forgetting(
    request: AnyRequest, engine: TheEngine, named: TheWorkspace, data: JSONBody[Doomed]
) -> PreviewOut:
    """The counts of a `dry_run`, with the messages and beliefs behind them. Nothing changes.

    With a `query`, the model looks for that topic, and `selection` is the body that forgets it.
    """
    workspace = await named.existing()
    if data.query:
        return await while_client_waits(request, _of_topic(engine, workspace, data))
    prospect = await data.prospect(engine.graph, workspace)
    return await _shown(
        engine.graph, workspace, prospect, None if data.message_id else data.session_id
    )


@post("/forgetting", status_code=200, opt=writes(Reach.WORKSPACE))
async def forget_selection(
    graph: TheGraph,
    named: TheWorkspace,
    data: JSONBody[Forgetting],
    dry_run: FromQuery[bool] = False,
) -> Forgotten:
    """The messages and conclusions, with all that rests only on them."""
    workspace = await named.existing()
    found = await selections.prospect(graph, workspace, data.message_ids, data.conclusion_ids)
    if not (dry_run or data.dry_run):
        await selections.forget(graph, workspace, found.loss)
    return found.counts


async def _of_topic(engine: Engine, workspace: Workspace, data: Doomed) -> PreviewOut:
    if data.peer_id:
        await peers.get(engine.graph, workspace, data.peer_id)
    found = await topics.find(
        engine, workspace, str(data.query).strip(), data.peer_id, data.seconds
    )
    ids = sorted(found.messages), sorted(found.conclusions)
    prospect = await selections.prospect(engine.graph, workspace, *ids)
    selection = Selection(message_ids=ids[0], conclusion_ids=ids[1])
    shown = await _shown(engine.graph, workspace, prospect)
    return shown.model_copy(update={"selection": selection, "complete": found.is_complete})


async def _shown(
    graph: Graph, workspace: Workspace, prospect: impact.Impact, session: str | None = None
) -> PreviewOut:
    found = vars(await previews.of(graph, workspace, prospect, session))
    said = {
        name: [MessageOut.of(workspace, it) for it in found[name]] for name in ("messages", "stay")
    }
    return PreviewOut.model_validate(found | said)


router = Router(
    WORKSPACE, route_handlers=[preview_forgetting, forget_selection], tags=["forgetting"]
)

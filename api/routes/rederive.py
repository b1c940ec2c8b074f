"""Deriving messages again, as after a change of model."""

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel

from graphmem.domain.ids import Id
from graphmem.store.beliefs import rederivation
from graphmem.store.messages import sessions
from graphmem.store.tenancy import peers

from ..http.dependencies import TheEngine, TheWorkspace
from ..http.fields import ExactBody
from ..http.paths import WORKSPACE
from ..http.reach import Reach, writes
from ..schemas.dry_run import DRY_RUN, IsDryRun


class Redone(ExactBody):
    """Only the messages of that session, and by that peer."""

    session_id: Id | None = None
    peer_id: Id | None = None
    dry_run: bool = False


class Queued(BaseModel):
    messages: int


@post(f"{WORKSPACE}/rederive", status_code=200, opt=writes(Reach.WORKSPACE), dependencies=DRY_RUN)
async def rederive(
    engine: TheEngine, named: TheWorkspace, is_dry_run: IsDryRun, data: JSONBody[Redone]
) -> Queued:
    """Each message keeps its beliefs until its turn comes. Corrections and deletions stay."""
    graph, workspace = engine.graph, await named.existing()
    if data.session_id:
        await sessions.get(graph, workspace, data.session_id)
    if data.peer_id:
        await peers.get(graph, workspace, data.peer_id)
    queued = await rederivation.schedule(
        graph, workspace, data.session_id, data.peer_id, is_dry_run
    )
    engine.announce_jobs()
    return Queued(messages=queued)


router = Router("/", route_handlers=[rederive], tags=["queue"])

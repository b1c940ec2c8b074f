"""Deriving messages again, as after a change of model."""

from litestar import Router, post
from litestar.params import JSONBody
from pydantic import BaseModel

from graphmem.derive import redoing
from graphmem.store import peers, sessions

from ..dependencies import TheEngine, TheWorkspace
from ..fields import ExactBody, Id
from ..paths import WORKSPACE
from ..reach import Reach, writes
from ..rehearsing import REHEARSAL, TheRehearsal


class Redone(ExactBody):
    """Only the messages of that session, and by that peer."""

    session_id: Id | None = None
    peer_id: Id | None = None
    dry_run: bool = False


class Queued(BaseModel):
    messages: int


@post(f"{WORKSPACE}/rederive", status_code=200, opt=writes(Reach.WORKSPACE), dependencies=REHEARSAL)
async def rederive(
    engine: TheEngine, named: TheWorkspace, rehearsal: TheRehearsal, data: JSONBody[Redone]
) -> Queued:
    """Each message keeps its beliefs until its turn comes. Corrections and deletions stay."""
    graph, workspace = engine.graph, await named.existing()
    if data.session_id:
        await sessions.get(graph, workspace, data.session_id)
    if data.peer_id:
        await peers.get(graph, workspace, data.peer_id)
    queued = await redoing.schedule(graph, workspace, data.session_id, data.peer_id, rehearsal)
    engine.announce_jobs()
    return Queued(messages=queued)


router = Router("/", route_handlers=[rederive], tags=["queue"])

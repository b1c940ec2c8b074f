"""Background work: how far it is, waiting for it, and what failed."""

from datetime import datetime
from typing import Annotated, Self

from litestar import Router, get, post
from litestar.params import JSONBody, QueryParameter
from pydantic import BaseModel, Field

from graphmem.domain.ids import MAX_ID_LENGTH
from graphmem.domain.jobs import FailedJob, JobCounts, QueueStatus
from graphmem.queue import jobs, status

from ..http.dependencies import TheEngine, TheGraph, TheWorkspace
from ..http.disconnects import while_client_waits
from ..http.errors import AnyRequest
from ..http.fields import Body
from ..http.paths import WORKSPACE
from ..http.reach import Reach, reads, writes

DEFAULT_WAIT_SECONDS = 30
MAX_WAIT_SECONDS = 3600

IdFilter = Annotated[str | None, QueryParameter(max_length=MAX_ID_LENGTH)]


class Patience(Body):
    timeout: Annotated[float, Field(ge=0, le=MAX_WAIT_SECONDS)] | None = None


class WorkUnits(BaseModel):
    total_work_units: int
    completed_work_units: int
    in_progress_work_units: int
    pending_work_units: int
    failed_work_units: int


def _units(counts: JobCounts) -> dict[str, int]:
    return {
        name: getattr(counts, name.removesuffix("_work_units")) for name in WorkUnits.model_fields
    }


class SessionWorkUnits(WorkUnits):
    session_id: str


class StatusOut(WorkUnits):
    sessions: dict[str, SessionWorkUnits] | None
    drained: bool

    @classmethod
    def of(cls, found: QueueStatus, by_session: bool = True) -> Self:
        sessions = {
            session: SessionWorkUnits(session_id=session, **_units(counts))
            for session, counts in found.sessions.items()
        }
        shown = sessions if sessions and by_session else None
        return cls(sessions=shown, drained=found.drained, **_units(found.counts))


class FailureOut(BaseModel):
    id: str
    kind: str
    session_id: str | None
    message_id: str | None
    attempts: int
    error: str
    failed_at: datetime

    @classmethod
    def of(cls, job: FailedJob) -> Self:
        return cls(session_id=job.session, message_id=job.message, **vars(job))


class Retried(BaseModel):
    retried: int


@get("/queue/status", opt=reads(Reach.WORKSPACE))
async def get_queue_status(
    graph: TheGraph,
    named: TheWorkspace,
    observer_id: IdFilter = None,
    sender_id: IdFilter = None,
    session_id: IdFilter = None,
) -> StatusOut:
    """The two peer filters are ORed."""
    found = await status.status(graph, await named.or_empty(), observer_id, sender_id, session_id)
    return StatusOut.of(found, by_session=session_id is None)


@post("/queue/wait", status_code=200, opt=reads(Reach.WORKSPACE))
async def wait_for_queue(
    request: AnyRequest,
    graph: TheGraph,
    named: TheWorkspace,
    data: JSONBody[Patience],
    timeout: Annotated[float, QueryParameter(ge=0, le=MAX_WAIT_SECONDS)] = DEFAULT_WAIT_SECONDS,
) -> StatusOut:
    """Replies once no work is left, embedding included, or after `timeout` seconds."""
    seconds = timeout if data.timeout is None else data.timeout
    workspace = await named.existing()
    return StatusOut.of(await while_client_waits(request, status.wait(graph, workspace, seconds)))


@get("/queue/failed", opt=reads(Reach.WORKSPACE))
async def list_failed_jobs(graph: TheGraph, named: TheWorkspace) -> list[FailureOut]:
    return [FailureOut.of(job) for job in await status.failures(graph, await named.existing())]


@post("/queue/retry", status_code=200, opt=writes(Reach.WORKSPACE))
async def retry_failed_jobs(engine: TheEngine, named: TheWorkspace) -> Retried:
    retried = await jobs.retry_failed(engine.graph, await named.existing())
    engine.announce_jobs()
    return Retried(retried=retried)


router = Router(
    WORKSPACE,
    route_handlers=[
        get_queue_status,
        wait_for_queue,
        list_failed_jobs,
        retry_failed_jobs,
    ],
    tags=["queue"],
)

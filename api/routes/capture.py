"""What a coding assistant's hooks send, and who captures a session."""

from typing import Annotated, Self

from litestar import Router, delete, get, post
from litestar.params import FromPath, JSONBody
from pydantic import Field, model_validator

from graphmem.coding.capture import CaptureSession, Recorded, record
from graphmem.domain.capture import Captured, Happening, ToolCall, ToolKind
from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.store.messages import capture_claims, tool_calls
from graphmem.store.messages.capture_claims import CaptureClaim, Holder

from ..http.capture_path import CapturePath
from ..http.dependencies import TheEngine, TheGraph, ThePaging, TheWorkspace
from ..http.fields import WITHOUT_NUL, Body, LocalTime, PageOut, paged
from ..http.paths import SESSION
from ..http.reach import Reach, reads, writes
from ..schemas.dry_run import DRY_RUN, IsDryRun
from ..schemas.lens import LensFiltered
from ..schemas.objects import EventOut
from ..schemas.venues import Venue
from .code import FilePath
from .messages import MAX_CHARACTERS


class ToolIn(Body):
    """`files` are relative to the repository."""

    name: Annotated[str, Field(min_length=1, max_length=200), WITHOUT_NUL]
    kind: ToolKind = "other"
    command: Annotated[str, Field(max_length=4_000), WITHOUT_NUL] | None = None
    files: list[FilePath] = Field(default_factory=list, max_length=50)
    ok: bool | None = None
    output: Annotated[str, Field(max_length=2_000), WITHOUT_NUL] | None = None


class EventIn(Body):
    """An `id` that the session has seen is passed over. An `end` gives up the claim."""

    id: Annotated[str, Field(min_length=1, max_length=512)]
    type: Happening
    created_at: LocalTime | None = None
    content: Annotated[str, Field(max_length=MAX_CHARACTERS), WITHOUT_NUL] = ""
    tool: ToolIn | None = None

    @model_validator(mode="after")
    def _fits_its_type(self) -> Self:
        if (self.type == "tool") != (self.tool is not None):
            raise ValueError("an event has a `tool` if, and only if, its type is tool")
        return self

    def record(self) -> Captured:
        tool = ToolCall(**self.tool.model_dump()) if self.tool else None
        return Captured(self.id, self.type, self.created_at, self.content, tool)


class CaptureIn(Body):
    """`peer_id` writes the prompts. `agent_id` replies, and calls the tools."""

    capture_path: CapturePath
    peer_id: Id
    agent_id: Id
    venue: Venue = Venue()
    events: Annotated[list[EventIn], Field(min_length=1, max_length=100)]

    @model_validator(mode="after")
    def _has_two_peers(self) -> Self:
        if self.peer_id == self.agent_id:
            raise ValueError("peer_id and agent_id must differ")
        return self


@post("/capture", opt=writes(Reach.SESSION))
async def capture(
    engine: TheEngine, named: TheWorkspace, session_id: FromPath[str], data: JSONBody[CaptureIn]
) -> Recorded:
    """Prompts and replies become messages. Tool calls become events, which give no facts."""
    claim = CaptureClaim(data.capture_path, engine.settings.claim_minutes)
    who, is_confined = (data.peer_id, data.agent_id), named.caller.is_narrow
    setup = CaptureSession(session_id, *who, data.venue.place, claim, is_confined)
    captured = [event.record() for event in data.events]
    recorded = await record(engine.graph, await named.ensured(), setup, captured)
    engine.announce_jobs()
    return recorded


@get("/claim", opt=reads(Reach.SESSION))
async def get_claim(graph: TheGraph, named: TheWorkspace, session_id: FromPath[str]) -> Holder:
    """Both fields are null if any capture path may write."""
    return await capture_claims.holder(graph, await named.existing(), session_id)


@delete("/claim", opt=writes(Reach.SESSION))
async def release_claim(graph: TheGraph, named: TheWorkspace, session_id: FromPath[str]) -> None:
    await capture_claims.release(graph, await named.existing(), session_id)


@post("/events/list", status_code=200, opt=reads(Reach.MEMBER))
async def list_events(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    paging: ThePaging,
    data: JSONBody[LensFiltered],
) -> PageOut[EventOut]:
    """The tool calls, in the order of their capture."""
    lens = data.applied(named.caller.lens_on_records(await named.or_empty()))
    return paged(
        await tool_calls.page(graph, lens, session_id, data.conditions, paging), EventOut.of
    )


@delete("/events/{event_id:str}", status_code=200, opt=writes(Reach.SESSION), dependencies=DRY_RUN)
async def delete_event(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    event_id: FromPath[str],
    is_dry_run: IsDryRun,
) -> Forgotten:
    """A skill that it was a step of no longer rests on this session."""
    lens = named.caller.lens_on_records(await named.existing())
    return await tool_calls.forget(graph, lens, session_id, event_id, is_dry_run)


router = Router(
    SESSION,
    route_handlers=[capture, get_claim, release_claim, list_events, delete_event],
    tags=["assistants"],
)

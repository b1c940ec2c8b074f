"""A session's context and summaries. No generating model is called."""

from dataclasses import replace
from datetime import datetime
from typing import Annotated, Self

from litestar import Router, get
from litestar.params import FromPath, FromQuery, QueryParameter
from pydantic import BaseModel, Field, model_validator

from graphmem.context.portrait import Subject
from graphmem.context.session import both_summaries, context
from graphmem.db.graph import Graph, without_replanning
from graphmem.domain import configuration
from graphmem.domain.grants import Grant
from graphmem.domain.ids import Id
from graphmem.domain.summaries import Summary
from graphmem.domain.tenancy import Workspace
from graphmem.store.messages import sessions
from graphmem.store.tenancy import peers
from graphmem.text.tokens import count_tokens

from ..http.dependencies import TheEngine, TheGraph, TheWorkspace
from ..http.errors import validated
from ..http.fields import IdInQuery
from ..http.paths import SESSION
from ..http.reach import Reach, reads
from ..schemas.lens import MAX_SESSIONS, Allowlist
from ..schemas.objects import MessageOut
from ..schemas.representations import (
    MAX_TOKENS,
    OPTIONS,
    VIEWPOINT,
    RepresentationIn,
    TheOptions,
    TheViewpoint,
)
from .cards import CardOut


class ContextIn(RepresentationIn):
    """`target` is the query's `peer_target`."""

    session: Id
    peer_perspective: Id | None = None
    allowed: Annotated[list[Id], Field(max_length=MAX_SESSIONS)] | None = Field(
        None, alias="sessions"
    )
    limit_to_session: bool = False

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        if not self.target and (self.peer_perspective or self.scope or self.allowed):
            raise ValueError("peer_perspective, scope and sessions each need a peer_target")
        if self.scope and (self.peer_perspective or self.allowed):
            raise ValueError("scope excludes peer_perspective and sessions")
        if self.allowed and (self.limit_to_session or self.session not in self.allowed):
            raise ValueError("sessions excludes limit_to_session, and must contain this session")
        if self.allowed:
            self.filters = Allowlist(session_id=self.allowed)
        return self

    async def subject(self, graph: Graph, caller: Grant, workspace: Workspace) -> Subject | None:
        if self.target is None:
            return None
        lens = await self.lens(graph, caller, workspace, self.peer_perspective or self.target)
        if lens.reader:
            await peers.get(graph, workspace, lens.reader)
        if not (self.peer_perspective or caller.peer):
            lens = replace(lens, private="none")  # The prompt may be for the whole group.
        if self.limit_to_session:
            lens = lens.held_to(self.session)
        held = await sessions.find(graph, workspace, self.session)
        lens = lens.in_session(self.session, held.metadata if held else {})
        layers = held.configuration if held else {}, workspace.configuration
        # A card draws on every session, so a reader who is held to some of them gets none.
        narrowed = self.allowed or self.limit_to_session or caller.session
        with_card = configuration.resolve("peer_card", "use", True, *layers) and not narrowed
        return Subject(lens, self.target, self.selection(usual_limit=100), with_card)


class SummaryOut(BaseModel):
    """`sources` has, for each line of `content`, the messages that it rests on."""

    content: str
    message_id: str
    summary_type: str
    created_at: datetime
    token_count: int
    sources: list[list[str]]

    @classmethod
    def of(cls, summary: Summary | None) -> Self | None:
        if summary is None:
            return None
        return cls(
            content=summary.content,
            message_id=summary.message,
            summary_type=f"honcho_chat_summary_{summary.kind}",
            created_at=summary.created_at,
            token_count=count_tokens(summary.content),
            sources=[line.messages for line in summary.lines],
        )


class SummariesOut(BaseModel):
    id: str
    short_summary: SummaryOut | None
    long_summary: SummaryOut | None


class ContextOut(CardOut):
    id: str
    messages: list[MessageOut]
    summary: SummaryOut | None
    peer_representation: str | None


@get("/context", opt=reads(Reach.MEMBER), dependencies=OPTIONS)
async def get_session_context(
    engine: TheEngine,
    named: TheWorkspace,
    session_id: FromPath[str],
    options: TheOptions,
    summary: FromQuery[bool] = True,
    peer_target: IdInQuery = None,
    peer_perspective: IdInQuery = None,
    scope_name: Annotated[str | None, QueryParameter(name="scope")] = None,
    allowed: Annotated[list[str] | None, QueryParameter(name="sessions")] = None,
    limit_to_session: FromQuery[bool] = False,
) -> ContextOut:
    """`tokens` is a hard limit on all its text. A perspective sees only what it witnessed."""
    whose = {"target": peer_target, "peer_perspective": peer_perspective, "scope": scope_name}
    where = {"session": session_id, "sessions": allowed, "limit_to_session": limit_to_session}
    wanted, workspace = (
        validated(ContextIn, "query", options | whose | where),
        await named.or_empty(),
    )
    subject = await wanted.subject(engine.graph, named.caller, workspace)
    lens = wanted.applied(named.caller.narrowed(workspace.lens(peer_perspective)))
    tokens = MAX_TOKENS if wanted.tokens is None else wanted.tokens
    with without_replanning():
        found = await context(engine, lens, session_id, tokens, summary, subject)
    return ContextOut(
        id=session_id,
        messages=[MessageOut.of(workspace, message) for message in found.messages],
        summary=SummaryOut.of(found.summary),
        peer_representation=found.portrait.representation.text if found.portrait else None,
        **vars(CardOut.of(found.portrait.card if found.portrait else None)),
    )


@get("/summaries", opt=reads(Reach.MEMBER), dependencies=VIEWPOINT)
async def get_summaries(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    viewpoint: TheViewpoint,
    peer_perspective: IdInQuery = None,
) -> SummariesOut:
    """With a perspective, only the lines whose messages that peer witnessed."""
    lens = named.caller.narrowed((await named.or_empty()).lens(peer_perspective))
    short, long = await both_summaries(graph, viewpoint.applied(lens), session_id)
    return SummariesOut(
        id=session_id, short_summary=SummaryOut.of(short), long_summary=SummaryOut.of(long)
    )


router = Router(SESSION, route_handlers=[get_session_context, get_summaries], tags=["context"])

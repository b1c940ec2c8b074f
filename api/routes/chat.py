"""Chat: a peer's memory answers a question, and cites what it used."""

from collections.abc import Callable
from datetime import datetime
from typing import Annotated, Self

from litestar import Response, Router, get, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel, Field

from graphmem.answer import chat, formats
from graphmem.db.graph import Graph
from graphmem.domain import configuration
from graphmem.domain.answers import (
    Answer,
    AnswerStatus,
    Budget,
    Citation,
    Question,
    ReasoningLevel,
    Trace,
)
from graphmem.domain.beliefs import Conclusion
from graphmem.domain.ids import Id
from graphmem.domain.messages import Message
from graphmem.domain.types import Json
from graphmem.engine import Engine
from graphmem.settings import Seconds, Tokens
from graphmem.store.messages import sessions
from graphmem.store.reports import traces
from graphmem.store.tenancy import peers

from ..http.dependencies import NamedWorkspace, TheEngine, TheWorkspace
from ..http.disconnects import while_client_waits
from ..http.errors import AnyRequest
from ..http.fields import WITHOUT_NUL, Body, omitted_when_none
from ..http.paths import PEER, WORKSPACE
from ..http.reach import Reach, reads
from ..http.streams import streamed
from ..schemas.explanations import Explainable
from ..schemas.lens import Narrowed
from ..schemas.objects import ConclusionOut


class BudgetIn(Body):
    seconds: Seconds | None = None
    tokens: Tokens | None = None


class ChatIn(Narrowed, Explainable):
    """With `response_format`, a JSON Schema, `content` is JSON text that fits it.

    `brief` asks for a phrase in place of sentences, and `explain` for the trace.
    """

    query: Annotated[str, Field(min_length=1, max_length=10_000), WITHOUT_NUL]
    target: Id | None = None
    reasoning_level: ReasoningLevel = "low"
    budget: BudgetIn | None = None
    brief: bool | None = None
    response_format: Json | None = None
    stream: bool = False
    include_evidence: bool = False


class MessageRead(BaseModel):
    id: str
    session_id: str
    peer_id: str
    created_at: datetime

    @classmethod
    def of(cls, message: Message) -> Self:
        return cls(session_id=message.session, peer_id=message.peer, **vars(message))


class Evidence(BaseModel):
    """All that was read, which may be more than was cited."""

    conclusions: list[ConclusionOut]
    messages: list[MessageRead]
    tool_calls: list[Json] = []
    reasoning_trace_id: str | None = None

    @classmethod
    def of(cls, answer: Answer) -> Self:
        read, steps = answer.read, answer.trace.steps if answer.trace else []
        return cls(
            tool_calls=[
                {"tool_name": step.name, "tool_input": step.given}
                for step in steps
                if "query" in step.given
            ],
            reasoning_trace_id=answer.trace.id if answer.trace else None,
            conclusions=[ConclusionOut.of(item) for item in read if isinstance(item, Conclusion)],
            messages=[MessageRead.of(item) for item in read if isinstance(item, Message)],
        )


class ChatOut(BaseModel):
    """With the `status` `inconclusive` or `unknown` there is no answer, and so no citation."""

    content: str | None
    status: AnswerStatus
    citations: list[Citation]
    related: list[Citation]
    evidence: Evidence | None = omitted_when_none()
    trace: Trace | None = omitted_when_none()

    @classmethod
    def of(cls, answer: Answer, asked: ChatIn) -> Self:
        return cls(
            content=answer.content,
            status=answer.status,
            citations=answer.citations,
            related=answer.related,
            evidence=Evidence.of(answer) if asked.include_evidence else None,
            trace=answer.trace if asked.explain else None,
        )


@post(f"{PEER}/chat", status_code=200, opt=reads(Reach.PEER))
async def chat_with_peer(
    request: AnyRequest,
    engine: TheEngine,
    named: TheWorkspace,
    peer_id: FromPath[str],
    data: JSONBody[ChatIn],
) -> Response[ChatOut]:
    """With `stream`, the reply is `text/event-stream`."""
    return await _answer(request, engine, named, data, peer_id)


@post(f"{WORKSPACE}/chat", status_code=200, opt=reads(Reach.WORKSPACE))
async def chat_with_workspace(
    request: AnyRequest, engine: TheEngine, named: TheWorkspace, data: JSONBody[ChatIn]
) -> Response[ChatOut]:
    """From what any peer believes, private messages aside."""
    return await _answer(request, engine, named, data, None)


@get(f"{WORKSPACE}/traces/{{trace_id:str}}", opt=reads(Reach.WORKSPACE))
async def get_trace(engine: TheEngine, named: TheWorkspace, trace_id: FromPath[str]) -> Trace:
    """The steps behind the answer whose evidence has this `reasoning_trace_id`."""
    return await traces.get(engine.graph, await named.existing(), trace_id)


async def _answer(
    request: AnyRequest, engine: Engine, named: NamedWorkspace, data: ChatIn, asker: str | None
) -> Response[ChatOut]:
    question = await _question(engine.graph, named, data, asker)

    async def reply(send: Callable[[str], None] | None = None) -> ChatOut:
        return ChatOut.of(await chat.ask(engine, question, send), data)

    if data.stream:
        return await streamed(request, reply)
    return Response(await while_client_waits(request, reply()))


async def _question(
    graph: Graph, named: NamedWorkspace, data: ChatIn, asker: str | None
) -> Question:
    schema = None if data.response_format is None else formats.simplified(data.response_format)
    workspace = await named.ensured()
    lens = await data.lens(graph, named.caller, workspace, asker)
    if data.target and data.target != asker:
        await peers.get(graph, workspace, data.target)
    session = await sessions.get(graph, workspace, data.session_id) if data.session_id else None
    if asker and not named.caller.read_only:
        await peers.save(graph, workspace, asker)
    layers = session.configuration if session else {}, workspace.configuration
    # Where a scope takes the observer's place, the peer in the path is the one asked about.
    target = data.target or (None if lens.reader else asker)
    instructions = configuration.instructions("dialectic", *layers)
    budget = Budget(**data.budget.model_dump()) if data.budget else Budget()
    manner = data.reasoning_level, budget, data.brief, frozenset(data.without)
    return Question(data.query, lens, target, data.session_id, schema, instructions, *manner)


router = Router("/", route_handlers=[chat_with_peer, chat_with_workspace, get_trace], tags=["chat"])

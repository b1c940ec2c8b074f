"""Chat: a peer's memory answers a question, and cites what it used."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from litestar import Response, Router, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel, Field

from graphmem import configuration
from graphmem.answer import chat, formats
from graphmem.engine import Engine
from graphmem.records import Answer, Citation, Conclusion, Json, Message, Question
from graphmem.store import peers, sessions
from graphmem.store.graph import Graph

from ..dependencies import NamedWorkspace, TheEngine, TheWorkspace
from ..disconnects import while_client_waits
from ..errors import AnyRequest
from ..fields import WITHOUT_NUL, Id, omitted_when_none
from ..narrowing import Narrowed
from ..paths import PEER, WORKSPACE
from ..reach import Reach, reads
from ..shapes import ConclusionOut


class ChatIn(Narrowed):
    """With `response_format`, a JSON Schema, `content` is JSON text that fits it."""

    query: Annotated[str, Field(min_length=1, max_length=10_000), WITHOUT_NUL]
    target: Id | None = None
    reasoning_level: Literal["minimal", "low", "medium", "high", "max"] = "low"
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
    def of(cls, read: list[Conclusion | Message]) -> Self:
        return cls(
            conclusions=[ConclusionOut.of(item) for item in read if isinstance(item, Conclusion)],
            messages=[MessageRead.of(item) for item in read if isinstance(item, Message)],
        )


class ChatOut(BaseModel):
    content: str
    citations: list[Citation]
    evidence: Evidence | None = omitted_when_none()

    @classmethod
    def of(cls, answer: Answer, with_evidence: bool) -> Self:
        evidence = Evidence.of(answer.read) if with_evidence else None
        return cls(content=answer.content, citations=answer.citations, evidence=evidence)


def _as_event_stream(reply: ChatOut) -> Response[Any]:
    """The protocol has no error frame, so the answer is complete before anything is sent."""
    frames = [
        {"delta": {"content": reply.content}, "done": False},
        {"done": True, **reply.model_dump(mode="json", exclude={"content"})},
    ]
    # Escaped to ASCII, since clients also split lines at U+2028 and its kin.
    events = "".join(f"data: {json.dumps(frame, ensure_ascii=True)}\n\n" for frame in frames)
    return Response(events, media_type="text/event-stream")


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


async def _answer(
    request: AnyRequest, engine: Engine, named: NamedWorkspace, data: ChatIn, asker: str | None
) -> Response[ChatOut]:
    question = await _question(engine.graph, named, data, asker)
    answer = await while_client_waits(request, chat.ask(engine, question))
    reply = ChatOut.of(answer, data.include_evidence)
    return _as_event_stream(reply) if data.stream else Response(reply)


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
    return Question(data.query, lens, target, data.session_id, schema, instructions)


router = Router("/", route_handlers=[chat_with_peer, chat_with_workspace], tags=["chat"])

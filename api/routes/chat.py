"""Chat: a peer's memory answers a question, and cites what it used."""

import json
from datetime import datetime
from typing import Annotated, Any, Literal, Self

from litestar import Response, Router, post
from litestar.params import FromPath, JSONBody
from pydantic import BaseModel, Field, model_validator

from graphmem.answer import chat
from graphmem.records import Answer, Citation, Conclusion, Json, Message, Question
from graphmem.store import peers, sessions

from ..dependencies import TheEngine, TheWorkspace
from ..disconnects import while_client_waits
from ..errors import AnyRequest
from ..fields import WITHOUT_NUL, Id, omitted_when_none, refuse_unsupported
from ..narrowing import Narrowed
from ..paths import PEER
from ..shapes import ConclusionOut


class ChatIn(Narrowed):
    query: Annotated[str, Field(min_length=1, max_length=10_000), WITHOUT_NUL]
    target: Id | None = None
    session_id: Id | None = None
    reasoning_level: Literal["minimal", "low", "medium", "high", "max"] = "low"
    stream: bool = False
    include_evidence: bool = False

    @model_validator(mode="before")
    @classmethod
    def _plain_text_only(cls, given: Any) -> Any:
        if isinstance(given, dict):
            refuse_unsupported(given, ["response_format"])
        return given

    @model_validator(mode="after")
    def _session_is_allowed(self) -> Self:
        if self.session_id and self.sessions is not None and self.session_id not in self.sessions:
            raise ValueError("filters.session_id must include session_id")
        return self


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


@post(f"{PEER}/chat", status_code=200)
async def chat_with_peer(
    request: AnyRequest,
    engine: TheEngine,
    named: TheWorkspace,
    peer_id: FromPath[str],
    data: JSONBody[ChatIn],
) -> Response[ChatOut]:
    """With `stream`, the reply is `text/event-stream`."""
    workspace = await named.ensured()
    if data.target and data.target != peer_id:
        await peers.get(engine.graph, workspace, data.target)
    if data.session_id:
        await sessions.get(engine.graph, workspace, data.session_id)
    await peers.save(engine.graph, workspace, peer_id)
    question = Question(data.query, peer_id, data.target, data.sessions)
    answer = await while_client_waits(request, chat.ask(engine, workspace, question))
    reply = ChatOut.of(answer, data.include_evidence)
    return _as_event_stream(reply) if data.stream else Response(reply)


router = Router("/", route_handlers=[chat_with_peer], tags=["chat"])

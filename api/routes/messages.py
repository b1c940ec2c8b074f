"""Messages, and what came of each."""

from functools import partial
from typing import Annotated

from litestar import Router, get, post, put
from litestar.params import FromPath, HeaderParameter, JSONBody
from pydantic import Field

from graphmem.records import Message, NewMessage, Outcome
from graphmem.store import messages, posting

from ..configuration import MessageConfiguration, stored
from ..dependencies import TheEngine, TheGraph, ThePaging, TheParkedKeys, TheWorkspace
from ..errors import AnyRequest
from ..fields import WITHOUT_NUL, Body, Filtered, Id, Metadata, PageOut, Time, paged
from ..paths import SESSION
from ..shapes import MessageOut


class MessageChange(Body):
    metadata: JSONBody[Metadata] | None = None


class MessageIn(MessageChange):
    content: Annotated[str, Field(max_length=25_000), WITHOUT_NUL]
    peer_id: Id
    configuration: MessageConfiguration | None = None
    created_at: Time | None = None

    def record(self) -> NewMessage:
        configuration = stored(self.configuration) or {}
        return NewMessage(
            self.peer_id, self.content, self.metadata or {}, configuration, self.created_at
        )


class Batch(Body):
    messages: Annotated[list[MessageIn], Field(min_length=1, max_length=100)]


@post()
async def post_messages(
    request: AnyRequest,
    engine: TheEngine,
    parked_keys: TheParkedKeys,
    named: TheWorkspace,
    session_id: FromPath[str],
    data: JSONBody[Batch],
    idempotency_key: Annotated[str | None, HeaderParameter(name="Idempotency-Key")] = None,
) -> list[MessageOut]:
    """Replies once the batch and its jobs are committed. A retry gets the first reply again."""
    workspace = await named.ensured()
    batch = [message.record() for message in data.messages]
    fingerprint = posting.batch_fingerprint(workspace, session_id, batch)

    async def write(key: str) -> list[Message]:
        return await posting.post(engine.graph, workspace, session_id, batch, key)

    if idempotency_key:
        posted = await write(f"client:{idempotency_key}")
    elif posting.identifies_itself(batch):
        posted = await write(f"stamped:{fingerprint}")
    else:
        posted = await parked_keys.write_once(request, fingerprint, write)
    engine.announce_jobs()
    return [MessageOut.of(workspace, message) for message in posted]


@post("/list", status_code=200)
async def list_messages(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    paging: ThePaging,
    data: JSONBody[Filtered],
) -> PageOut[MessageOut]:
    """In the order of posting, whatever their `created_at`."""
    workspace = await named.or_empty()
    page = await messages.page(graph, workspace, session_id, data.filters, paging)
    return paged(page, partial(MessageOut.of, workspace))


@get("/{message_id:str}")
async def get_message(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], message_id: FromPath[str]
) -> MessageOut:
    workspace = await named.existing()
    return MessageOut.of(workspace, await messages.get(graph, workspace, session_id, message_id))


@put("/{message_id:str}")
async def update_message(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    message_id: FromPath[str],
    data: JSONBody[MessageChange],
) -> MessageOut:
    workspace = await named.existing()
    message = await messages.update(graph, workspace, session_id, message_id, data.metadata)
    return MessageOut.of(workspace, message)


@get("/{message_id:str}/outcome")
async def get_outcome(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], message_id: FromPath[str]
) -> Outcome:
    """What was learned from a message, or why nothing was."""
    return await messages.outcome(graph, await named.existing(), session_id, message_id)


router = Router(
    f"{SESSION}/messages",
    route_handlers=[post_messages, list_messages, get_message, update_message, get_outcome],
    tags=["messages"],
)

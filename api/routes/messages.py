"""Messages, and what came of each."""

from dataclasses import replace
from functools import partial
from typing import Annotated

from litestar import Router, delete, get, post, put
from litestar.params import FromPath, JSONBody
from pydantic import Field, field_validator

from graphmem.domain.deletions import Forgotten
from graphmem.domain.ids import Id
from graphmem.domain.messages import NewMessage, Outcome
from graphmem.domain.metadata_keys import marked_private
from graphmem.domain.types import Json
from graphmem.engine import Engine
from graphmem.store.deletion import cascade
from graphmem.store.messages import batches, messages
from graphmem.store.messages.append import CONFINED

from ..http.capture_path import CapturePath, claim_of
from ..http.dependencies import (
    NamedWorkspace,
    TheEngine,
    TheGraph,
    TheOnce,
    ThePaging,
    TheWorkspace,
)
from ..http.fields import WITHOUT_NUL, Body, LocalTime, Metadata, PageOut, paged
from ..http.paths import SESSION
from ..http.reach import Reach, reads, writes
from ..http.retries import Once
from ..http.unknown_fields import meant_by
from ..schemas.configuration import MessageConfiguration, stored
from ..schemas.dry_run import DRY_RUN, IsDryRun
from ..schemas.lens import LensFiltered
from ..schemas.objects import MessageOut

MAX_CHARACTERS = 25_000


class MessageChange(Body):
    metadata: JSONBody[Metadata] | None = None


class Envelope(MessageChange):
    """All of a message but its text. `metadata.private` is `private` for the Honcho SDKs."""

    peer_id: Id
    configuration: MessageConfiguration | None = None
    created_at: LocalTime | None = None
    private: bool = False

    @field_validator("metadata")
    @classmethod
    def _is_plainly_marked(cls, metadata: Json | None) -> Json | None:
        """A mark that was not understood would publish the message."""
        for name, mark in (metadata or {}).items():
            is_a_slip = abs(len(name) - len("private")) < 2 and meant_by(name, ["private"])
            if name == "private" and mark is not None and marked_private({name: mark}) is None:
                raise ValueError("private must be true or false")
            if name != "private" and is_a_slip and marked_private({"private": mark}):
                raise ValueError(f"{name!r} would not keep it private. Did you mean 'private'?")
        return metadata

    def around(self, content: str) -> NewMessage:
        metadata, configuration = self.metadata or {}, stored(self.configuration) or {}
        private = self.private or bool(marked_private(metadata))
        return NewMessage(self.peer_id, content, metadata, configuration, self.created_at, private)


class MessageIn(Envelope):
    content: Annotated[str, Field(max_length=MAX_CHARACTERS), WITHOUT_NUL]


class MessageBatch(Body):
    """`capture_path` names the integration that writes, which then has the session to itself."""

    capture_path: CapturePath | None = None
    messages: Annotated[list[MessageIn], Field(min_length=1, max_length=100)]


async def accept(
    engine: Engine,
    once: Once,
    named: NamedWorkspace,
    session: str,
    batch: list[NewMessage],
    capture_path: str | None = None,
) -> list[MessageOut]:
    claim = claim_of(engine, once.request, batch, capture_path)
    workspace = await named.ensured()
    if named.caller.is_narrow:
        batch = [replace(it, configuration=it.configuration | CONFINED) for it in batch]
    store = partial(batches.post, trusted=not named.caller.untrusted)
    posted = await once.write(
        batches.batch_fingerprint(workspace, session, batch),
        partial(store, engine.graph, workspace, session, batch, claim=claim),
        batches.identifies_itself(batch),
    )
    engine.announce_jobs()
    return [MessageOut.of(workspace, message) for message in posted]


@post(opt=writes(Reach.SESSION, takes_untrusted=True))
async def post_messages(
    engine: TheEngine,
    once: TheOnce,
    named: TheWorkspace,
    session_id: FromPath[str],
    data: JSONBody[MessageBatch],
) -> list[MessageOut]:
    """Replies once the batch and its jobs are committed. A retry gets the first reply again."""
    batch = [message.around(message.content) for message in data.messages]
    return await accept(engine, once, named, session_id, batch, data.capture_path)


@post("/list", status_code=200, opt=reads(Reach.MEMBER))
async def list_messages(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    paging: ThePaging,
    data: JSONBody[LensFiltered],
) -> PageOut[MessageOut]:
    """In the order of posting, whatever their `created_at`."""
    workspace = await named.or_empty()
    lens = data.applied(named.caller.lens_on_records(workspace))
    page = await messages.page(graph, workspace, lens, session_id, data.conditions, paging)
    return paged(page, partial(MessageOut.of, workspace))


@get("/{message_id:str}", opt=reads(Reach.MEMBER))
async def get_message(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], message_id: FromPath[str]
) -> MessageOut:
    workspace = await named.existing()
    lens = named.caller.lens_on_records(workspace)
    return MessageOut.of(workspace, await messages.get(graph, lens, session_id, message_id))


@put("/{message_id:str}", opt=writes(Reach.SESSION))
async def update_message(
    graph: TheGraph,
    named: TheWorkspace,
    session_id: FromPath[str],
    message_id: FromPath[str],
    data: JSONBody[MessageChange],
) -> MessageOut:
    workspace = await named.existing()
    lens = named.caller.lens_on_records(workspace)
    message = await messages.update(graph, lens, session_id, message_id, data.metadata)
    return MessageOut.of(workspace, message)


@get("/{message_id:str}/outcome", opt=reads(Reach.SESSION))
async def get_outcome(
    graph: TheGraph, named: TheWorkspace, session_id: FromPath[str], message_id: FromPath[str]
) -> Outcome:
    """What was learned from a message, or why nothing was."""
    lens = named.caller.lens_on_records(await named.existing())
    return await messages.outcome(graph, lens, session_id, message_id)


@delete("/{message_id:str}", status_code=200, opt=writes(Reach.SESSION), dependencies=DRY_RUN)
async def delete_message(
    engine: TheEngine,
    named: TheWorkspace,
    session_id: FromPath[str],
    message_id: FromPath[str],
    is_dry_run: IsDryRun,
) -> Forgotten:
    """With all that rested only on it. A belief that it had ended holds again."""
    lens = named.caller.lens_on_records(await named.existing())
    counts = await cascade.forget_message(engine.graph, lens, session_id, message_id, is_dry_run)
    engine.announce_jobs()
    return counts


router = Router(
    f"{SESSION}/messages",
    route_handlers=[
        delete_message,
        post_messages,
        list_messages,
        get_message,
        update_message,
        get_outcome,
    ],
    tags=["messages"],
)

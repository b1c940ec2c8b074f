"""Storing what a hook captured: prompts and replies as messages, and tool calls as events."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from graphmem.coding.skills import drafts, steps
from graphmem.db.graph import Graph, Transaction
from graphmem.domain import metadata_keys, venues
from graphmem.domain.capture import Captured
from graphmem.domain.ids import fingerprint
from graphmem.domain.memory_block import without_injected
from graphmem.domain.messages import MemberSettings, NewMessage, Session
from graphmem.domain.tenancy import Workspace
from graphmem.domain.types import Json
from graphmem.domain.venues import Venue
from graphmem.policy import noise
from graphmem.store.messages import capture_claims, sessions, tool_calls
from graphmem.store.messages.append import CONFINED, append
from graphmem.store.messages.capture_claims import CaptureClaim
from graphmem.store.messages.roster import Roster
from graphmem.text.credentials import redacted, without_credentials

# An assistant's words hold its guesses, and the memory that it was given.
_UNREASONED = {"reasoning": {"enabled": False}}


@dataclass(frozen=True)
class CaptureSession:
    """The peer `user` prompts, and the peer `agent` replies and calls tools."""

    session: str
    user: str
    agent: str
    venue: Venue
    claim: CaptureClaim
    is_confined: bool = False


@dataclass(frozen=True)
class Recorded:
    """`stored` counts the events that were new, including those with nothing worth keeping."""

    stored: int
    repeated: int


async def record(
    graph: Graph, workspace: Workspace, setup: CaptureSession, captured: Sequence[Captured]
) -> Recorded:
    cleaned = await asyncio.to_thread(lambda: [_cleaned(it) for it in captured])
    setup = replace(setup, venue=venues.of(without_credentials(venues.as_fields(setup.venue))))

    async def work(tx: Transaction) -> Recorded:
        session, _ = await sessions.lock(tx, workspace, setup.session)
        named = {fingerprint(session.uid, it.id): it for it in cleaned}
        unseen = await tool_calls.unseen(tx, workspace.uid, [*named])
        if new := {key: it for key, it in named.items() if key in unseen}:
            await capture_claims.take(tx, workspace, setup.session, setup.claim)
            await _store(tx, workspace, await _set_up(tx, workspace, session, setup), setup, new)
        return Recorded(len(new), len(captured) - len(new))

    return await graph.writing(work)


def _cleaned(captured: Captured) -> Captured:
    tool = captured.tool and replace(
        captured.tool,
        **without_credentials(
            {name: value for name, value in asdict(captured.tool).items() if name != "kind"}
        ),
    )
    if tool and tool.output:
        tool = replace(tool, output=without_injected(tool.output))
    return replace(captured, content=redacted(without_injected(captured.content)), tool=tool)


async def _set_up(
    tx: Transaction, workspace: Workspace, session: Session, setup: CaptureSession
) -> Session:
    roster = await Roster.load(tx, workspace, session.id)
    await roster.add({setup.agent: MemberSettings(observe_me=False), setup.user: MemberSettings()})
    if not setup.venue or "venue" in session.metadata:
        return session
    metadata = session.metadata | {"venue": venues.as_fields(setup.venue)}
    return await sessions.update(tx, workspace, session.id, metadata)


async def _store(
    tx: Transaction,
    workspace: Workspace,
    session: Session,
    setup: CaptureSession,
    new: dict[str, Captured],
) -> None:
    said: dict[str, NewMessage] = {}
    calls: list[Json] = []
    prompt = None
    placed = {"venue": venues.as_fields(setup.venue)} if setup.venue else {}
    for key, it in new.items():
        seq = session.last_seq + len(said)
        if it.tool:
            at = (it.created_at or datetime.now(UTC)).astimezone(UTC)
            when = {"id": key, "created_at": at, "seq": max(seq, 1), "prompt": prompt}
            where = {
                "project": metadata_keys.project_of(placed, session.metadata),
                "asked_by": setup.user,
            }
            calls.append(asdict(it.tool) | when | where)
        elif message := _message(it, setup, placed, workspace):
            said[key] = message
            prompt = seq + 1 if it.type == "prompt" else prompt
    await append(tx, workspace, session, said)
    await tool_calls.add(tx, workspace.uid, session.id, setup.agent, calls)
    if prompt:
        await tool_calls.note_prompt(tx, workspace.uid, session.id, prompt)
    if any(it.tool and steps.of(it.tool) for it in new.values()):
        await drafts.schedule(tx, workspace.uid)
    if [*new.values()][-1].type == "end":
        await capture_claims.end(tx, workspace, session.id)


def _message(
    it: Captured, setup: CaptureSession, placed: Json, workspace: Workspace
) -> NewMessage | None:
    if it.type not in ("prompt", "reply") or not it.content.strip():
        return None
    is_own = it.type == "prompt"
    message = NewMessage(
        peer=setup.user if is_own else setup.agent,
        content=it.content,
        metadata=without_credentials(placed) | {"role": "user" if is_own else "assistant"},
        configuration=({} if is_own else _UNREASONED) | (CONFINED if setup.is_confined else {}),
        created_at=it.created_at,
    )
    return None if noise.rule_against(message, workspace.rules.noise) else message

"""Storing what a hook captured: prompts and replies as messages, and tool calls as events."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime

from graphmem import marks
from graphmem.capture.events import Captured
from graphmem.capture.injected import without_injected
from graphmem.hygiene import noise
from graphmem.hygiene.credentials import redacted, without_credentials
from graphmem.ids import fingerprint, new_id
from graphmem.policy import venues
from graphmem.policy.venues import Venue
from graphmem.records import Json, MemberSettings, NewMessage, Session, Workspace
from graphmem.skills import distilling, steps
from graphmem.store import claims, events, sessions
from graphmem.store.appending import CONFINED, append
from graphmem.store.claims import Claim
from graphmem.store.graph import Graph, Transaction
from graphmem.store.metadata import properties
from graphmem.store.roster import Roster

# An assistant's words hold its guesses, and the memory that it was given.
_UNREASONED = {"reasoning": {"enabled": False}}


@dataclass(frozen=True)
class Scene:
    """The peer `user` prompts, and the peer `agent` replies and calls tools."""

    session: str
    user: str
    agent: str
    venue: Venue
    claim: Claim
    is_confined: bool = False


@dataclass(frozen=True)
class Recorded:
    """`stored` counts the events that were new, including those with nothing worth keeping."""

    stored: int
    repeated: int


async def record(
    graph: Graph, workspace: Workspace, scene: Scene, captured: Sequence[Captured]
) -> Recorded:
    cleaned = await asyncio.to_thread(lambda: [_cleaned(it) for it in captured])
    scene = replace(scene, venue=venues.of(without_credentials(venues.as_fields(scene.venue))))

    async def work(tx: Transaction) -> Recorded:
        session, _ = await sessions.lock(tx, workspace, scene.session)
        named = {fingerprint(session.uid, it.id): it for it in cleaned}
        rows = await tx.run(
            "capture.unseen", workspace=workspace.uid, ids=[*named], request=new_id()
        )
        unseen = {row["id"] for row in rows}
        if new := {key: it for key, it in named.items() if key in unseen}:
            await claims.take(tx, workspace, scene.session, scene.claim)
            await _store(tx, workspace, await _set_up(tx, workspace, session, scene), scene, new)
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


async def _set_up(tx: Transaction, workspace: Workspace, session: Session, scene: Scene) -> Session:
    roster = await Roster.load(tx, workspace, session.id)
    await roster.add({scene.agent: MemberSettings(observe_me=False), scene.user: MemberSettings()})
    if not scene.venue or "venue" in session.metadata:
        return session
    metadata = session.metadata | {"venue": venues.as_fields(scene.venue)}
    place = {"workspace": workspace.uid, "id": session.id}
    await tx.run("sessions.update", properties=properties(metadata), **place)
    return replace(session, metadata=metadata)


async def _store(
    tx: Transaction, workspace: Workspace, session: Session, scene: Scene, new: dict[str, Captured]
) -> None:
    said: dict[str, NewMessage] = {}
    calls: list[Json] = []
    prompt = None
    placed = {"venue": venues.as_fields(scene.venue)} if scene.venue else {}
    for key, it in new.items():
        seq = session.last_seq + len(said)
        if it.tool:
            at = (it.created_at or datetime.now(UTC)).astimezone(UTC)
            when = {"id": key, "created_at": at, "seq": max(seq, 1), "prompt": prompt}
            where = {"project": marks.project_of(placed, session.metadata), "asked_by": scene.user}
            calls.append(asdict(it.tool) | when | where)
        elif message := _message(it, scene, placed, workspace):
            said[key] = message
            prompt = seq + 1 if it.type == "prompt" else prompt
    await append(tx, workspace, session, said)
    await events.add(tx, workspace.uid, session.id, scene.agent, calls)
    place = {"workspace": workspace.uid, "session": session.id}
    if prompt:
        await tx.run("capture.note_prompt", seq=prompt, **place)
    if any(it.tool and steps.of(it.tool) for it in new.values()):
        await distilling.schedule(tx, workspace.uid)
    if [*new.values()][-1].type == "end":
        await tx.run("capture.release", **place)


def _message(it: Captured, scene: Scene, placed: Json, workspace: Workspace) -> NewMessage | None:
    if it.type not in ("prompt", "reply") or not it.content.strip():
        return None
    is_own = it.type == "prompt"
    message = NewMessage(
        peer=scene.user if is_own else scene.agent,
        content=it.content,
        metadata=without_credentials(placed) | {"role": "user" if is_own else "assistant"},
        configuration=({} if is_own else _UNREASONED) | (CONFINED if scene.is_confined else {}),
        created_at=it.created_at,
    )
    return None if noise.rule_against(message, workspace.rules.noise) else message

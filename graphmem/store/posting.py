"""Accepting messages: one transaction holds them, their jobs and their receipt."""

import asyncio
import contextlib
from collections.abc import Awaitable, Callable
from dataclasses import asdict
from datetime import UTC, datetime

from graphmem import configuration, marks
from graphmem.ids import fingerprint, new_id, new_workspace_uid
from graphmem.jobs import queue
from graphmem.language.tokens import count_tokens
from graphmem.records import Json, MemberSettings, Message, NewMessage, Session, Workspace
from graphmem.store import receipts, sessions
from graphmem.store.graph import Graph, Transaction
from graphmem.store.messages import as_message
from graphmem.store.metadata import properties
from graphmem.store.roster import Roster

SUMMARY_INTERVALS = {"short": 20, "long": 60}


def batch_fingerprint(workspace: Workspace, session: str, batch: list[NewMessage]) -> str:
    return fingerprint(workspace.uid, session, [asdict(message) for message in batch])


def identifies_itself(batch: list[NewMessage]) -> bool:
    """Whether the client's own times prove that an identical batch is this one again.

    One message timed to the second proves nothing: a person can say "ok" twice in a second, and
    exported chats often give many messages one time.
    """
    times = [message.created_at for message in batch if message.created_at]
    return len(times) == len(batch) and (len(set(times)) > 1 or times[0].microsecond > 0)


async def post(
    graph: Graph, workspace: Workspace, session: str, batch: list[NewMessage], key: str
) -> list[Message]:
    """Store `batch`, unless a request with this `key` already did."""
    return await graph.writing(await _posting(workspace, session, batch, key))


async def rehearse(graph: Graph) -> None:
    """Post a message and roll it back: a new Neo4j takes seconds to plan these queries."""
    workspace = Workspace("", new_workspace_uid(), "", {}, {}, datetime.now(UTC))
    work = await _posting(workspace, "session", [NewMessage("peer", "text")], new_id())

    async def undone(tx: Transaction) -> None:
        names = {"organization": "", "id": workspace.uid, "uid": workspace.uid}
        await tx.run("workspaces.ensure", properties={}, **names)
        await work(tx)
        raise _RolledBackError

    with contextlib.suppress(_RolledBackError):
        await graph.writing(undone)


class _RolledBackError(Exception):
    pass


async def _posting(
    workspace: Workspace, session: str, batch: list[NewMessage], key: str
) -> Callable[[Transaction], Awaitable[list[Message]]]:
    request = batch_fingerprint(workspace, session, batch)
    ids = [new_id() for _ in batch]
    token_counts = await asyncio.to_thread(lambda: [count_tokens(new.content) for new in batch])
    place = {"workspace": workspace.uid, "session": session}

    async def work(tx: Transaction) -> list[Message]:
        locked, _ = await sessions.lock(tx, workspace, session)
        if earlier := await receipts.claim(tx, workspace.uid, f"{locked.uid}/{key}", request, ids):
            rows = await tx.run("messages.get_all", ids=earlier, **place)
            return [as_message(row["item"]) for row in rows]
        roster = await Roster.load(tx, workspace, session)
        await roster.add({new.peer: MemberSettings() for new in batch})
        now = datetime.now(UTC)
        messages = [
            Message(
                id=ids[index],
                session=session,
                peer=new.peer,
                seq=locked.last_seq + index + 1,
                content=new.content,
                metadata=new.metadata,
                created_at=new.created_at or now,
                token_count=token_counts[index],
                private=new.private or None,
            )
            for index, new in enumerate(batch)
        ]
        nodes = [
            asdict(message) | properties(new.metadata) | _prospects(new, roster, locked, workspace)
            for message, new in zip(messages, batch, strict=True)
        ]
        await tx.run("messages.append", messages=nodes, last_seq=messages[-1].seq, **place)
        derivations = [
            _derivation(node, new, locked, workspace)
            for node, new in zip(nodes, batch, strict=True)
            if node["outcome"] == "pending"
        ]
        await queue.add(tx, [*derivations, queue.new("embed", workspace.uid, session, ids)])
        await queue.add_after_derivation(tx, _summaries_due(messages, locked, workspace))
        return messages

    return work


def _prospects(new: NewMessage, roster: Roster, session: Session, workspace: Workspace) -> Json:
    """Who learns from a message is settled now: later changes to the session do not reach it."""
    layers = new.configuration, session.configuration, workspace.configuration
    observers = [p for p in roster.observers_of(new.peer) if p == new.peer or not new.private]
    reason = None
    if not observers:
        reason = "Its author is not observed (observe_me is false)."
    elif not configuration.resolve("reasoning", "enabled", True, *layers):
        reason = "Reasoning is switched off (reasoning.enabled is false)."
    return {
        "observers": observers,
        "outcome": "skipped" if reason else "pending",
        "outcome_reason": reason,
        "project": marks.project_of(new.metadata, session.metadata),
        "off_card": None if configuration.resolve("peer_card", "create", True, *layers) else True,
    }


def _derivation(node: Json, new: NewMessage, session: Session, workspace: Workspace) -> Json:
    """One job a message, so that one that fails holds up no other."""
    layers = new.configuration, session.configuration, workspace.configuration
    instructions = configuration.instructions("reasoning", *layers)
    job = queue.new("derive", workspace.uid, session.id, [node["id"]], instructions=instructions)
    return job | {"sender": node["peer"], "observers": node["observers"], "seq": node["seq"]}


def _summaries_due(messages: list[Message], session: Session, workspace: Workspace) -> list[Json]:
    layers = session.configuration, workspace.configuration
    if not configuration.resolve("summary", "enabled", True, *layers):
        return []
    return [
        queue.new("summarise", workspace.uid, session.id, length=length, seq=message.seq)
        | {"seq": message.seq}
        for length, usual in SUMMARY_INTERVALS.items()
        for every in [
            configuration.resolve("summary", f"messages_per_{length}_summary", usual, *layers)
        ]
        for message in messages
        if message.seq % every == 0
    ]

"""Adding messages to a session, with who learns from each and the jobs that follow."""

import asyncio
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from graphmem.db.graph import Transaction
from graphmem.db.metadata import properties
from graphmem.domain import configuration, metadata_keys, venues
from graphmem.domain.messages import MemberSettings, Message, NewMessage, Session
from graphmem.domain.rules import NO_CONSENT
from graphmem.domain.tenancy import Workspace
from graphmem.domain.times import in_utc
from graphmem.domain.types import Json
from graphmem.queue import embeddings, jobs
from graphmem.queue.derivations import job_for
from graphmem.store.messages.roster import Roster
from graphmem.text.tokens import count_tokens

SUMMARY_INTERVALS = {"short": 20, "long": 60}
# In the configuration of a message whose sender may see only its session.
CONFINED = {"confined": True}


async def append(
    tx: Transaction,
    workspace: Workspace,
    session: Session,
    batch: Mapping[str, NewMessage],
    token_counts: Mapping[str, int] | None = None,
    is_backlog: bool = False,
) -> dict[str, Message]:
    """With their jobs. `batch` is by the ids to give, and the caller holds the session's lock."""
    if not batch:
        return {}
    roster = await Roster.load(tx, workspace, session.id)
    await roster.add({new.peer: MemberSettings() for new in batch.values()})
    now = datetime.now(UTC)
    messages = [
        replace(
            as_posted(name, session.id, seq, new, now, (token_counts or {}).get(name)),
            utc_offset=roster.offset_of(new.peer, new.created_at or now),
        )
        for seq, (name, new) in enumerate(batch.items(), session.last_seq + 1)
    ]
    described = await asyncio.to_thread(lambda: [properties(it.metadata) for it in messages])
    nodes = [
        vars(message) | metadata | _prospects(new, roster, session, workspace)
        for message, metadata, new in zip(messages, described, batch.values(), strict=True)
    ]
    place = {"workspace": workspace.uid, "session": session.id}
    await tx.run("messages.append", messages=nodes, last_seq=messages[-1].seq, **place)
    layers = session.configuration, workspace.configuration
    derivations = [
        job_for(workspace.uid, node, batch[node["id"]].configuration, *layers)
        for node in nodes
        if node["outcome"] == "pending"
    ]
    lengths = {message.id: len(message.content) for message in messages}
    is_backlog |= embeddings.is_bulk(lengths)
    await jobs.add(tx, derivations, jobs.BACKLOG * is_backlog)
    await embeddings.add(tx, workspace.uid, session.id, lengths, is_backlog)
    await jobs.add_after_derivation(tx, _summaries_due(messages, session, workspace), is_backlog)
    return {message.id: message for message in messages}


def as_posted(
    name: str, session: str, seq: int, new: NewMessage, now: datetime, tokens: int | None = None
) -> Message:
    return Message(
        id=name,
        session=session,
        peer=new.peer,
        seq=seq,
        content=new.content,
        metadata=new.metadata,
        created_at=in_utc(new.created_at or now),
        token_count=count_tokens(new.content) if tokens is None else tokens,
        private=new.private or None,
    )


def _prospects(new: NewMessage, roster: Roster, session: Session, workspace: Workspace) -> Json:
    """Who learns from a message is settled now: later changes to the session do not reach it."""
    layers = new.configuration, session.configuration, workspace.configuration
    observers = [p for p in roster.observers_of(new.peer) if p == new.peer or not new.private]
    reason = None
    if not observers:
        reason = "Its author is not observed (observe_me is false)."
    elif new.peer in roster.unwilling:
        reason = NO_CONSENT
    elif not configuration.resolve("reasoning", "enabled", True, *layers):
        reason = "Reasoning is switched off (reasoning.enabled is false)."
    return {
        "observers": observers,
        "outcome": "skipped" if reason else "pending",
        "outcome_reason": reason,
        "unlearned": [],
        "confined": new.configuration.get("confined"),
        "project": metadata_keys.project_of(new.metadata, session.metadata),
        "venue": venues.in_metadata(new.metadata, session.metadata) or None,
        "off_card": None if configuration.resolve("peer_card", "create", True, *layers) else True,
    }


def _summaries_due(messages: list[Message], session: Session, workspace: Workspace) -> list[Json]:
    layers = session.configuration, workspace.configuration
    if not configuration.resolve("summary", "enabled", True, *layers):
        return []
    return [
        jobs.new("summarise", workspace.uid, session.id, length=length, seq=message.seq)
        | {"seq": message.seq}
        for length, usual in SUMMARY_INTERVALS.items()
        for every in [
            configuration.resolve("summary", f"messages_per_{length}_summary", usual, *layers)
        ]
        for message in messages
        if message.seq % every == 0
    ]
